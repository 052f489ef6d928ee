import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat_server import Failure, Reply, jsonl, passage
from wherefrom import iris
from wherefrom.errors import UsageError
from wherefrom.extract.llm import extractors
from wherefrom.extract.llm.matching import Searchable
from wherefrom.model.calls import ModelError
from wherefrom.model.text import Chunk

FIRST = "The Kessock Ferry is a car ferry."
SECOND = "It was built by Ardent Yards in 1,204 days, for 2.5 million."
RULE = "Contractors may not accept gifts unless approved."
TEXT = f"{FIRST} {SECOND} {RULE}"
TREES = [f"{name} is a tree." for name in ("Oak", "Ash", "Elm", "Yew", "Fir", "Box")]


def relation(subject, predicate, obj, **more):
    return {"type": "relationship", "subject": subject, "predicate": predicate, "object": obj, **more}


def definition(entity, text="a tree", **more):
    return {"type": "definition", "entity": entity, "definition": text, **more}


@pytest.fixture
def extract(model):
    def run(text, *steps, title=None, prompts=(), **settings):
        (extractor,) = extractors(model(*steps, **settings), prompts, ontology=None, schema=None)
        return extractor.extract(Chunk(0, 0, text, title))

    return run


def subjects(found):
    return [found.labels[fact.subject] for fact in found.facts]


@pytest.mark.parametrize(
    ("record", "quote"),
    [
        (definition("Kessock Ferry", "a car ferry"), FIRST),
        (relation("Kessock Ferry", "built by", "Ardent Yards", quote="BUILT by  ardent"), SECOND),
        (relation("Kessock Ferry", "built by", "Ardent Yards"), f"{FIRST} {SECOND}"),
        (relation("Kessock Ferry", "built by", "Ardent Yards", quote="may not accept"), f"{FIRST} {SECOND}"),
        (relation("Ardent Yards", "took days", 1204, quote="Ardent Yards built it in 1204 days"), SECOND),
        (relation("Contractors", "may not accept", "gifts", quote="may not accept gifts"), RULE),
    ],
)
def test_a_record_gets_the_whole_sentences_that_hold_it(extract, record, quote):
    found = extract(TEXT, jsonl(record))
    (fact,) = found.facts
    assert fact.span.of(TEXT) == quote


@pytest.mark.parametrize(
    "record",
    [
        definition("Skye Ferry"),
        definition("Skye Ferry", quote=FIRST),
        definition("Yard"),
        relation("Kessock Ferry", "built by", "Clyde Works", quote=SECOND),
        relation("Kessock Ferry", "built by", "Ardent Yards", quote="It sank without trace off Norway"),
        relation("Kessock Ferry", "took", "204 days"),
        relation("Kessock Ferry", "cost", "25 million"),
        relation("Contractors", "may accept", "gifts", quote="accept gifts"),
        definition("Contractors", "accept gifts"),
    ],
)
def test_a_record_that_the_chunk_does_not_hold_is_counted_and_not_kept(extract, record):
    found = extract(TEXT, jsonl(record))
    assert (found.facts, found.labels, found.ungrounded, len(found.work.dropped)) == ((), {}, 1, 1)


@pytest.mark.parametrize(
    "text", ["The line was not opened until 1902.", "The line, which is not long, opened in 1902."]
)
def test_a_negation_of_something_else_loses_no_fact(extract, text):
    assert extract(text, jsonl(relation("line", "opened in", "1902"))).facts


def test_a_long_quote_that_shares_two_characters_is_no_match(extract):
    records = [
        definition("東京", "首都", quote=quote) for quote in ("東京で昨年大きな祭りが開かれた", "日本の首都")
    ]
    found = extract("大阪は都市だ。東京は日本の首都である。", jsonl(*records))
    assert (subjects(found), found.ungrounded) == (["東京"], 1)


def test_a_subject_may_be_named_only_in_the_title(extract):
    found = extract(
        SECOND, jsonl(relation("kessock ferry", "built by", "Ardent Yards")), title="Kessock Ferry"
    )
    assert subjects(found) == ["Kessock Ferry"]


def test_names_are_spelled_as_in_the_text_and_kept_apart(extract):
    text = unicodedata.normalize("NFD", 'Café Noël and ＡＣＭＥ Inc. use C++ and C#, "5% > x" tells us.')
    names = ["cafe noel", "Acme Inc.", "c++", "C#", "C", "US", "5% > x"]
    found = extract(text, jsonl(*map(definition, names)))
    assert subjects(found) == ["Café Noël", "ACME Inc.", "C++", "C#", "5% > x"]
    assert [fact.subject for fact in found.facts] == list(map(iris.entity, subjects(found)))


@given(st.text(max_size=20), st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=8))
def test_a_word_that_is_in_the_text_is_found_where_it_is(before, word):
    text = Searchable(f"{before} {word} .")
    if Searchable(word).folded:
        assert any(span.start > len(before) for span in text.find(word))


@pytest.mark.parametrize(
    ("prompt", "record", "kind"),
    [
        ("extract-definitions", {"entity": "Oak", "definition": "a tree"}, "Literal"),
        ("extract-topics", {"topic": "Oak", "definition": "a tree"}, "Literal"),
        ("extract-relationships", relation("Oak", "is", "tree"), "NamedNode"),
        ("extract-relationships", relation("Oak", "is", "tree", **{"object-entity": False}), "Literal"),
    ],
)
def test_each_open_prompt_gives_facts(extract, prompt, record, kind):
    found = extract(TREES[0], jsonl(record), prompts=[prompt])
    assert (type(found.facts[0].object).__name__, found.work.calls[0].prompt_id) == (kind, prompt)


def test_records_with_other_keys_are_rejected_and_never_no_facts(extract):
    wrong = {"head": "Oak", "relation": "is", "tail": "tree"}
    with pytest.raises(ModelError, match=r"2 record\(s\) were rejected"):
        extract(TREES[0], jsonl(wrong, wrong))
    assert extract(TREES[0], jsonl(wrong, definition("Oak"))).rejected == 1


def trees_in(prompt, most=99):
    """A model that defines each tree in order, and is cut after so many."""
    done = prompt.partition("Written already")[2]
    records = [definition(tree[:3]) for tree in TREES if tree in passage(prompt) and tree[:3] not in done]
    return Reply(jsonl(*records[:most]) + '{"type": "def', "length") if records[most:] else jsonl(*records)


@pytest.mark.parametrize(("most", "calls"), [(1, 6), (2, 3), (4, 2)])
def test_after_a_cut_the_rest_of_the_chunk_is_extracted(extract, most, calls):
    found = extract(" ".join(TREES), lambda prompt: trees_in(prompt, most))
    assert (subjects(found), len(found.work.calls), found.rejected) == ([t[:3] for t in TREES], calls, 0)


@pytest.mark.parametrize("later", [Reply(jsonl(definition("Oak")) * 3, "length"), "That is all."])
def test_a_model_that_loops_or_chats_after_a_cut_keeps_its_records_and_ends(extract, later):
    found = extract(" ".join(TREES[:3]), Reply(jsonl(definition("Oak")), "length"), later)
    assert subjects(found) == ["Oak"] and len(found.work.calls) == 4
    assert any("nothing more from sentence 3" in note for note in found.work.dropped)


def test_a_server_failure_after_a_cut_fails_the_chunk_with_both_calls(extract):
    with pytest.raises(ModelError) as caught:
        extract(" ".join(TREES), lambda prompt: trees_in(prompt, 2), Failure(400))
    assert len(caught.value.work.calls) == 2


def test_a_chunk_that_overflows_the_context_is_read_in_halves(extract):
    found = extract(" ".join(TREES), Failure(400, "exceeds the context size"), trees_in)
    assert len(found.facts) == 6 and len(found.work.calls) == 3


def test_the_fingerprint_follows_the_model_and_the_prompt_but_not_the_key(model, tmp_path):
    (tmp_path / "system.json").write_text(json.dumps({"prompt": "Be brief."}))
    changes = [{}, {"llm_key": "secret"}, {"llm_model": "other"}, {"prompts": str(tmp_path)}]
    plain, keyed, *others = (extractors(model("", **change))[0].fingerprint for change in changes)
    assert plain == keyed and len({plain, *others}) == 3


@pytest.mark.parametrize(
    ("prompt", "cause"),
    [("extract-rows", "--schema"), ("ontology-extract", "--ontology"), ("kg-synthesis", "text")],
)
def test_a_prompt_that_cannot_extract_says_why(model, prompt, cause):
    with pytest.raises(UsageError, match=cause):
        extractors(model(""), [prompt])
