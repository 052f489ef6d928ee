import doctest
import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat_server import Reply, jsonl
from wherefrom.answer import citations
from wherefrom.extract.llm import matching
from wherefrom.inference.chat import jsonl as jsonl_module
from wherefrom.inference.chat.jsonl import RecordParser

OAK = {"entity": "Oak", "definition": "A tree with acorns"}
ASH = {"entity": "Ash", "definition": "A tree with keys"}
ODD = {"entity": "京都", "definition": "one\u2028two ``` <think> </think> } ] \\"}
A, B = json.dumps(OAK), json.dumps(ASH)

REPLIES = {
    "clean": (f"{A}\n{B}\n", [OAK, ASH], 0),
    "CRLF": (f"{A}\r\n{B}\r\n", [OAK, ASH], 0),
    "cut in the last record": (f"{A}\n{B[:-4]}", [OAK], 1),
    "fenced, with prose": (f'The "list" {{below}}:\n```json\n{A}\n\n{B}\n```\nMore?', [OAK, ASH], 2),
    "a numbered list": (f"1. {A}\n- {B}", [OAK, ASH], 0),
    "on one line": (f"{A} {B}", [OAK, ASH], 0),
    "a bad line": (f'{A}\n{{"entity": }}\n{B}', [OAK, ASH], 1),
    "a lost brace": (f'{{"entity": "Elm", "definition": "x"\n{A}\n{B}', [OAK, ASH], 1),
    "a lost value": (f'{{"entity": "Elm", "definition":\n{A}\n{B}', [OAK, ASH], 1),
    "a lost quote": (f'{{"entity": "Elm}}\n{A}', [OAK], 1),
    "a think block": (f"<think>\n{B}\n</think>\n{A}", [OAK], 0),
    "only the closing think tag": (f"Maybe\n{B}\n</think>\n{A}", [OAK], 1),
    "an array": (f"[{A}, {B}]", [OAK, ASH], 0),
    "an indented array, cut": (json.dumps([OAK, ASH, OAK], indent=2)[:-12], [OAK, ASH], 1),
    "indented objects": (json.dumps(OAK, indent=2) + "\n" + json.dumps(ASH, indent=2), [OAK, ASH], 0),
    "a missing field, the schema echoed": (f'{A}\n{{"entity": "Elm"}}\n{{"type": "object"}}', [OAK], 2),
    "not objects": (f'7\nnull\n"end"\n{A}', [OAK], 3),
    "markers and separators in strings": (jsonl(ODD, OAK), [ODD, OAK], 0),
    "a lone surrogate": (f'{{"entity": "X", "definition": "\\udc00"}}\n{A}', [OAK], 1),
    "NaN and infinity": (f'{B[:-1]}, "n": NaN}}\n{B[:-1]}, "n": 1e999}}\n{A}', [OAK], 2),
    "deep arrays": ("[" * 20_000 + f"\n{A}", [OAK], 0),
    "a deep record": (f'{B[:-1]}, "n": {"[" * 900}{"]" * 900}}}\n{A}', [OAK], 1),
    "a record inside a cut one": (f'{A}\n{{"outer": {B}, "more": "cu', [OAK], 1),
}


@pytest.mark.parametrize("case", REPLIES)
@pytest.mark.parametrize("piece", [3, 100_000])
def test_a_messy_reply_gives_its_good_records_and_reports_the_rest(model, case, piece):
    text, records, dropped = REPLIES[case]
    llm = model(Reply(text, piece=piece))
    result = llm.run(llm.prompts.render("extract-definitions", {"text": "Trees."}))
    assert (result.value, len(result.dropped)) == (records, dropped)


texts = st.lists(st.sampled_from([*'{}[]",:\\\n\u2028é😀 a', "<think>", "</think>", "```"]), max_size=6).map(
    "".join
)
values = st.recursive(
    texts | st.integers() | st.booleans() | st.none() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)


def parse(text, splits=()):
    parser = RecordParser()
    ends = [0, *sorted(split % (len(text) + 1) for split in splits), len(text)]
    streamed = [record for start, end in pairwise(ends) for record in parser.feed(text[start:end])]
    return streamed + parser.close(), parser


@given(
    records=st.lists(st.dictionaries(texts, values, max_size=3), max_size=4),
    layout=st.sampled_from([("", "\n"), ("```json\n", "\r\n"), ("[", ", "), ("[\n", ",\n")]),
    indent=st.sampled_from([None, None, 0, 2]),
    ascii_only=st.booleans(),
    splits=st.lists(st.integers(0, 999), max_size=8),
)
def test_a_reply_cut_anywhere_and_split_anyhow_gives_exactly_its_complete_records(
    records, layout, indent, ascii_only, splits
):
    (text, separator), ends = layout, []
    for record in records:
        text += json.dumps(record, indent=indent, ensure_ascii=ascii_only)
        ends.append(len(text))
        text += separator
    for cut in range(len(text) + 1):
        streamed, parser = parse(text[:cut], splits)
        assert streamed == parser.records == records[: sum(end <= cut for end in ends)]


@given(st.lists(texts | st.just(A), max_size=12).map("".join), st.lists(st.integers(0, 999), max_size=8))
def test_junk_parses_the_same_however_it_is_split(text, splits):
    whole, split = parse(text)[1], parse(text, splits)[1]
    assert (whole.records, whole.dropped) == (split.records, split.dropped)


@pytest.mark.parametrize("module", [jsonl_module, citations, matching])
def test_the_examples_in_docstrings_are_true(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed
