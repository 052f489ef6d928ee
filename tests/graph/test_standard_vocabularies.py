"""A graph in the manner of schema.org and DCAT, whose terms may be only like a question's words."""

import pyoxigraph
import pytest
from graph_support import PREFIXES, retrieved

from wherefrom import Wherefrom

GRAPH = """
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:JazzClub rdfs:subClassOf :Place . :Concert rdfs:subClassOf :Event .
:cellar a :JazzClub ; rdfs:label "The Cellar" . :loft a :Place ; rdfs:label "The Loft" .
:a a :Concert ; rdfs:label "Blue Hour" ; :location :cellar ; :eventStatus :EventCancelled ; :seatsSold 40 ;
    :offers [ :price 12 ; :availability :InStock ] .
:b a :Concert ; rdfs:label "Red Dawn" ; :location :loft ; :eventStatus :EventScheduled ; :seatsSold 15 ;
    :offers [ :price 30 ; :availability :SoldOut ] .
:harp a :Instrument ; rdfs:label "Harp" ; :weight [ :numericValue 35 ; :unit :KiloGM ] ; :maker :orrin .
:fife a :Instrument ; rdfs:label "Fife" ; :weight [ :numericValue 90 ; :unit :GM ] ; :maker :orrin .
:orrin a :Corporation ; rdfs:label "Orrin" ; :numberOfEmployees [ :value 85 ] ; :parentOrganization :maro .
:maro a :Corporation ; rdfs:label "Maro" ; :numberOfEmployees [ :value 12 ] .
:o1 a :Order ; :orderedItem [ a :OrderItem ; :orderedItem :harp ] .
:c a :Dataset ; rdfs:label "Bookings" ; :personalData true ; :byteSize 900 .
:d a :Dataset ; rdfs:label "Set Lists" ; :personalData false ; :byteSize 100 .
:ann a :Person ; rdfs:label "Ann Reyes" ; :worksFor :orrin .
:bo a :Person ; rdfs:label "Bo Lind" ; :worksFor :orrin .
:ramGB rdfs:label "memory (GB)" . :VirtualMachine skos:altLabel "VM" .
:v1 a :VirtualMachine ; rdfs:label "Alder" ; :ramGB 8 ; :cores 16 .
:v2 a :VirtualMachine ; rdfs:label "Birch" ; :ramGB 64 ; :cores 2 .
:i1 a :Incident ; rdfs:label "Blackout" ; :openedOn "2026-02-20" ; :resolvedBy :ann .
:probe a :Sensor ; rdfs:label "Probe" ; :calibrated "2025-01-05"^^xsd:date .
:m1 a :Observation ; :madeBySensor :probe ; :resultTime "2025-06-03"^^xsd:date .
:m2 a :Observation ; :madeBySensor :probe ; :resultTime "2025-06-04"^^xsd:date .
:c :downloadURL <https://example.org/c.csv>, <https://example.org/c.json> .
:r1 a :Review ; :rating 4 . :r2 a :CriticReview ; :rating 2 .
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    file = tmp_path_factory.mktemp("graph") / "events.ttl"
    file.write_text(PREFIXES + GRAPH, "utf-8")
    with Wherefrom(pyoxigraph.Store()) as opened:
        opened.load(file)
        yield opened


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Which events have been cancelled?", ["Blue Hour"]),
        ("Which events are sold out?", ["Red Dawn"]),
        ("Which datasets have personal data?", ["Bookings"]),
        ("How many jazz clubs are there?", ["1"]),
        ("How many clubs are there?", []),
        ("Which instruments have a weight over 50?", []),
        ("Which dataset is the most popular?", []),
        ("Who works for Orrin?", ["Ann Reyes", "Bo Lind"]),
        ("Who does Ann Reyes work for?", ["Orrin"]),
        ("Who works for Ann Reyes?", []),
        ("How many VMs are there?", ["2"]),
        ("Which VM has the most RAM?", ["Birch"]),
        ("When was Blackout opened?", ["2026-02-20"]),
        ("When was Blackout resolved?", []),
        ("How many critic reviews are there?", ["1"]),
        ("How many reviews are there?", []),
        ("How many observations were made on 3 June 2025?", ["1"]),
        ("How many downloads does Bookings have?", []),
    ],
)
def test_what_is_answered(app, question, values):
    assert retrieved(app, question) == values


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How much is a seat for Blue Hour?", "12"),
        ("Which event has the most expensive seat?", "Red Dawn"),
        ("Which is the heaviest instrument?", "Harp"),
        ("How many employees does Orrin have?", "85"),
        ("Who owns the maker of the Harp?", "Maro"),
        ("Which instruments have never been ordered?", "Fife"),
        ("Who works with Ann Reyes?", "Bo Lind"),
    ],
)
def test_a_plan_that_is_only_like_the_question_is_no_answer(app, question, value):
    assert retrieved(app, question) in ([], [value])


def test_this_dataset_is_still_the_graph_itself(app):
    assert app.ask("What is in this dataset?").computation.reading.startswith("each class")
