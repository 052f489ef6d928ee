"""A graph in the manner of schema.org and DCAT, whose terms may be only like a question's words."""

import pyoxigraph
import pytest
from graph_support import PREFIXES, retrieved

from wherefrom import Wherefrom

GRAPH = """
:JazzClub rdfs:subClassOf :Place . :Concert rdfs:subClassOf :Event .
:cellar a :JazzClub ; rdfs:label "The Cellar" . :loft a :Place ; rdfs:label "The Loft" .
:a a :Concert ; rdfs:label "Blue Hour" ; :location :cellar ; :eventStatus :EventCancelled ; :seatsSold 40 ;
    :offers [ :price 12 ; :availability :InStock ] .
:b a :Concert ; rdfs:label "Red Dawn" ; :location :loft ; :eventStatus :EventScheduled ; :seatsSold 15 ;
    :offers [ :price 30 ; :availability :SoldOut ] .
:c a :Dataset ; rdfs:label "Bookings" ; :personalData true ; :byteSize 900 .
:d a :Dataset ; rdfs:label "Set Lists" ; :personalData false ; :byteSize 100 .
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
        ("Which dataset is the most popular?", []),
    ],
)
def test_what_is_answered(app, question, values):
    assert retrieved(app, question) == values


@pytest.mark.parametrize(
    ("question", "value"),
    [("How much is a seat for Blue Hour?", "12"), ("Which event has the most expensive seat?", "Red Dawn")],
)
def test_a_number_sold_is_not_given_for_a_price(app, question, value):
    assert retrieved(app, question) in ([], [value])


def test_this_dataset_is_still_the_graph_itself(app):
    assert app.ask("What is in this dataset?").computation.reading.startswith("each class")
