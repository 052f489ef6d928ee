"""Questions over small graphs of different styles."""

import re

import pytest
from graph_support import GRAPHS, STYLES, questions, retrieved
from hypothesis import given, settings
from hypothesis import strategies as st

from wherefrom import Wherefrom
from wherefrom.model.edges import Limits, Question


@pytest.fixture(scope="module")
def styles(tmp_path_factory):
    with Wherefrom(tmp_path_factory.mktemp("styles") / "store") as app:
        for name in STYLES:
            app.load(GRAPHS / f"{name}.ttl", collection=name)
        yield app


def check(app, graph, collection, least):
    """No answer is wrong, and at least this share of the questions that have one get it."""
    found = [(question, retrieved(app, question, collection), gold) for _, question, gold in questions(graph)]
    assert not [(question, values) for question, values, gold in found if values and values != gold]
    declined = [question for question, values, gold in found if gold and not values]
    assert len(declined) <= (1 - least) * sum(bool(gold) for _, _, gold in found), declined


@pytest.mark.parametrize("graph", STYLES)
def test_a_question_gets_its_values_or_none(styles, graph):
    check(styles, graph, graph, 0.8)


def test_a_refused_question_names_its_word_and_keeps_the_near_edges_for_a_model_to_choose_from(styles):
    trace = styles.ask("What is the religion of the spouse of Marie Curie?", collection="opaque")
    assert trace.status != "answered" and "“religion”" in trace.why and not trace.values
    assert any(each.triple.object.value.endswith("/Q2") for each in trace.candidates)


def test_the_answer_says_how_the_question_was_read_and_each_reason_gives_its_word(styles):
    trace = styles.ask("Where was the spouse of Marie Curie born?", collection="opaque")
    assert [chosen.reasoning for chosen in trace.edges] == [
        "Matches the query, which takes “spouse” for “spouse”.",
        "Matches the query, which takes “born” for “place of birth”.",
    ]
    assert trace.answer == (
        "Paris [1][2]. Marie Curie has spouse Pierre Curie [1]. Pierre Curie has place of birth Paris [2].\n"
        "Read as: each place of birth of a spouse of “Marie Curie”."
    )


def test_a_word_that_is_only_near_a_term_is_named_in_the_reading(styles):
    trace = styles.ask("Who was Marie Curie's husband?", collection="opaque")
    assert trace.values == ("Pierre Curie",) and "“husband” is taken for “spouse”" in trace.answer


def test_a_blank_node_is_never_shown_by_its_id(styles):
    trace = styles.ask("What is the postal code of Fenwick Optics?", collection="shop")
    assert trace.values == ("LS1 4AP",)
    assert "Fenwick Optics (address) has postal code LS1 4AP" in trace.answer
    assert not re.search("[0-9a-f]{32}", str([chosen.edge.labels for chosen in trace.edges]))


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("How many products have the manufacturer Fenwick Optics?", ["2"]),
        ("Which is the cheapest product?", ["Cove Speaker"]),
        ("Which products are not black?", ["Wren Binoculars"]),
        ("Which organizations have more than 100 employees?", ["Fenwick Optics"]),
        ("What is the average price of the products?", ["186"]),
        ("How many products are there of each color?", ["black, 2", "green, 1"]),
        ("Is Marlow Acoustics the manufacturer of the Wren Binoculars?", ["no"]),
        ("Is Fenwick Optics the manufacturer of the Wren Binoculars?", ["yes"]),
        ("I can't remember, who is the manufacturer of the Cove Speaker?", ["Marlow Acoustics"]),
        ("What is the color of the Wren Binocluars?", ["green"]),
        ("What percentage of the products are black?", []),
    ],
)
def test_the_store_counts_ranks_filters_and_says_yes_or_no(styles, question, values):
    assert retrieved(styles, question, "shop") == values


def test_a_node_and_a_graph_can_be_asked_about_as_a_whole(styles):
    trace = styles.ask("Tell me about the Wren Binoculars", collection="shop")
    assert "has color green" in trace.answer and trace.values == ()
    table = styles.ask("What is in this graph?", collection="shop").to_json()["table"]
    assert table["columns"] == ["class", "members"] and ["Product", "3"] in table["rows"]


def test_every_fact_that_is_stated_cites_a_selected_edge(styles):
    traces = [styles.ask(question, collection=graph) for graph, question, _ in questions("shop", "bare")[::4]]
    answered = [trace for trace in traces if trace.status == "answered"]
    assert len(answered) > 6
    for trace in answered:
        assert re.fullmatch(r"(?:[^\[]+(?:\[\d+\])+[.;]? ?)+\nRead as: .*", trace.answer)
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
        check(app, "bare", "default", 0.8)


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


@settings(max_examples=200)
@given(st.lists(WORDS | st.text(max_size=3), min_size=1, max_size=12), LIMIT, LIMIT, LIMIT, LIMIT, LIMIT)
def test_any_question_keeps_to_the_limits_with_whole_paths(
    styles, words, entities, triples, size, hops, edges
):
    limits = Limits(entities, triples, size, hops, edges)
    found = styles.pipeline("bare").retrieve(Question("? " + " ".join(words), limits))
    placed = {each.edge.triple for chain in found.chains for each in chain.facts}
    assert len({each.edge.triple for each in found.candidates}) == len(found.candidates) <= size
    assert len(placed) <= edges
    assert placed >= {triple for chain in found.chains for value in chain.values for triple in value.path}


@pytest.mark.parametrize("question", ["Grants per month", "When was GR-15 rejected?"])
def test_the_dates_that_a_table_has_do_not_stand_in_for_others(styles, question):
    assert retrieved(styles, question, "grants") == []


def test_the_group_that_lacks_a_value_is_labelled(styles):
    found = retrieved(styles, "How many grants does each reviewer have?", "grants")
    assert found == ["(none), 1", "Ivo Brandt, 4", "Sana Malik, 3"]
