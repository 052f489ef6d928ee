"""The judge, which reads the best plans against the question."""

import pytest
from graph_support import PREFIXES, retrieved

from wherefrom import Wherefrom

BOATS = """Hull No,Boat,Skipper,Builder,Launched,Refitted,Length m,Day Rate
H-1,Curlew,Ana Ruiz,Tarn Yard,2004-05-01,2019-03-02,11,£320
H-2,Dunlin,Bo Tanaka,Tarn Yard,2011-06-12,2021-04-20,14,£410
H-3,Egret,Cy Fox,Moss Marine,1998-04-30,2015-02-11,9,£250
H-4,Fulmar,Ana Ruiz,Moss Marine,2016-07-07,2023-01-15,17,£560
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judging")
    (folder / "boats.csv").write_text(BOATS, "utf-8")
    with Wherefrom(folder / "store") as opened:
        opened.load(folder / "boats.csv")
        yield opened


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Who captains Egret?", ["Cy Fox"]),
        ("Who made Dunlin?", ["Tarn Yard"]),
        ("What does it cost to hire Fulmar for a day?", ["560"]),
        ("Who is the skipper of H-2?", ["Bo Tanaka"]),
        ("Who insures Egret?", []),
        ("When was Curlew sold?", []),
        ("How wide is Dunlin?", []),
    ],
)
def test_other_words_are_understood_and_a_neighbouring_fact_is_not_given(app, question, values):
    assert retrieved(app, question) == values


def test_the_judge_reads_a_thing_under_the_name_that_the_question_uses(app, write):
    graph = ':a rdfs:label "Ida Holm" ; skos:altLabel "Quill" ; :employer :b . :b rdfs:label "Ardent" .'
    app.load(write("people.ttl", PREFIXES + graph), collection="people")
    plain, aliased = (
        app.ask(f"Who is the employer of {name}?", collection="people") for name in ("Ida Holm", "Quill")
    )
    assert plain.values == aliased.values == ("Ardent",) and aliased.confidence > 0.9
