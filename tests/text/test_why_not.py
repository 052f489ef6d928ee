import pytest

from wherefrom import Wherefrom

AUDIT = """# Norrel Membranes

Norrel Membranes was audited in March. The company scored 57 points. Contractors may not enter the clean room.
The auditor cannot return in May, so Lena Maro will inspect the plant.
"""


@pytest.fixture(scope="module")
def verdict(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    (folder / "audit.md").write_text(AUDIT)
    with Wherefrom(folder / "store") as app:
        app.ingest(folder / "audit.md")
        yield lambda question, fact: app.why_not(app.ask(question).session, fact)


@pytest.mark.parametrize(
    ("fact", "expected"),
    [
        ("Norrel Membranes scored 57 points", "cited"),
        ("Norrel Membranes got a result of 57", "cited"),
        ("Norrel Membranes scored 75 points", "never extracted"),
    ],
)
def test_a_paraphrase_is_matched_and_another_figure_is_not(verdict, fact, expected):
    assert verdict("How many points did Norrel Membranes score?", fact).verdict == expected


def test_the_opposite_of_a_cited_fact_is_not_cited(verdict):
    question = "May contractors enter the clean room?"
    assert verdict(question, "Contractors may not enter the clean room").verdict == "cited"
    opposite = verdict(question, "Contractors may enter the clean room")
    assert opposite.verdict == "never extracted" and "the opposite" in opposite.explanation


def test_a_denial_in_another_clause_is_not_that_of_the_fact(verdict):
    assert verdict("Who will inspect the plant?", "Lena Maro will inspect the plant").verdict == "cited"
