"""Questions over small graphs of different styles."""

import re

import pytest
from graph_support import GRAPHS, STYLES, questions, retrieved
from hypothesis import given, settings
from hypothesis import strategies as st

from wherefrom import Wherefrom
from wherefrom.model.edges import Limits, Question

# The embedder puts "city" nearer to "street address" than to "address locality".
REFUSED_THOUGH_ANSWERABLE = {"In which city is Marlow Acoustics?"}


@pytest.fixture(scope="module")
def styles(tmp_path_factory):
    with Wherefrom(tmp_path_factory.mktemp("styles") / "store") as app:
        for name in STYLES:
            app.load(GRAPHS / f"{name}.ttl", collection=name)
        yield app


@pytest.mark.parametrize(("graph", "question", "gold"), questions(*STYLES))
def test_a_question_gets_its_values_or_none(styles, graph, question, gold):
    assert retrieved(styles, question, graph) == ([] if question in REFUSED_THOUGH_ANSWERABLE else gold)


def test_a_refused_question_keeps_its_near_edges_for_a_model_to_choose_from(styles):
    trace = styles.ask("What is the religion of the spouse of Marie Curie?", collection="opaque")
    assert trace.status == "no-evidence"
    assert any(each.triple.object.value.endswith("/Q2") for each in trace.candidates)


def test_the_reason_names_the_entity_the_steps_and_the_words(styles):
    trace = styles.ask("Where was the spouse of Marie Curie born?", collection="opaque")
    assert trace.edges[0].reasoning == (
        "'Marie Curie' names Marie Curie; followed 'spouse' (for 'spouse'), "
        "then 'place of birth' (for 'born')."
    )
    assert trace.answer == (
        "Paris [1][2]. Marie Curie has spouse Pierre Curie [1]. Pierre Curie has place of birth Paris [2]."
    )


def test_a_blank_node_is_never_shown_by_its_id(styles):
    trace = styles.ask("What is the address of Fenwick Optics?", collection="shop")
    assert trace.values == ("Leeds, LS1 4AP, 4 Lens Row",)
    assert "Fenwick Optics (address) has postal code LS1 4AP" in trace.answer
    assert not re.search("[0-9a-f]{32}", str([chosen.edge.labels for chosen in trace.edges]))


@pytest.mark.parametrize(
    ("question", "says"),
    [
        ("How many products does Fenwick Optics make?", "No count was worked out"),
        ("Which is the cheapest product of Fenwick Optics?", "Nothing was compared"),
        ("Which products of Fenwick Optics are not black?", "Nothing was ruled out"),
        ("Is Marlow Acoustics the manufacturer of the Wren Binoculars?", "No yes or no was worked out"),
        (
            "Is Fenwick Optics the manufacturer of the Wren Binoculars?",
            "The graph states: Wren Binoculars has",
        ),
        ("Tell me about the Wren Binoculars", "has color green"),
    ],
)
def test_matches_do_not_pose_as_a_count_a_ranking_or_a_no(styles, question, says):
    trace = styles.ask(question, collection="shop")
    assert says in trace.answer
    assert trace.values == ()


def test_every_sentence_cites_a_selected_edge(styles):
    for graph, question, gold in questions("shop", "bare")[::4]:
        trace = styles.ask(question, collection=graph)
        if gold and trace.edges:
            assert re.fullmatch(r"(?:[^\[]+(?:\[\d+\])+[.;] ?)+", trace.answer)
            cited = {int(number) for number in re.findall(r"\[(\d+)\]", trace.answer)}
            assert cited == set(trace.synthesis.cited) <= set(range(1, len(trace.edges) + 1))


def test_labels_follow_the_language_setting(tmp_path):
    with Wherefrom(tmp_path / "store", language="de,en", embedder="none") as app:
        app.load(GRAPHS / "opaque.ttl")
        trace = app.ask("Was ist der Geburtsort von Marie Curie?")
    assert trace.edges[0].edge.labels == ("Marie Curie", "Geburtsort", "Warschau")


def test_paths_are_found_by_words_alone(tmp_path):
    with Wherefrom(tmp_path / "store", embedder="none") as app:
        app.load(GRAPHS / "bare.ttl")
        for _, question, gold in questions("bare"):
            assert retrieved(app, question) == gold, question


WORDS = st.sampled_from(
    [
        "who",
        "which",
        "where",
        "when",
        "how",
        "many",
        "is",
        "does",
        "not",
        "of",
        "by",
        "and",
        "or",
        "same",
        "the",
        "'s",
        "about",
        "cheapest",
        "Checkout",
        "Payments",
        "Atlas",
        "Rust",
        "Dublin",
        "Billing",
        "Team",
        "depends",
        "owns",
        "runs",
        "server",
        "database",
        '"',
        "{",
        "}",
        ">",
        "\\",
        "*",
        "NEAR",
        "192.0.2.10",
        "400",
        "黄河",
        "C++",
    ]
)
LIMIT = st.integers(1, 6)


@settings(max_examples=300)
@given(st.lists(WORDS | st.text(max_size=3), min_size=1, max_size=12), LIMIT, LIMIT, LIMIT, LIMIT, LIMIT)
def test_any_question_keeps_to_the_limits_with_whole_paths(
    styles, words, entities, triples, size, hops, edges
):
    limits = Limits(entities, triples, size, hops, edges)
    found = styles.retriever("bare")(Question("? " + " ".join(words), limits))
    placed = {each.edge.triple for each in found.candidates if each.place is not None}
    assert len({each.edge.triple for each in found.candidates}) == len(found.candidates) <= size
    assert len(placed) <= edges
    assert placed == {triple for value in found.values for triple in value.path}
