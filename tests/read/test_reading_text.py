import json
import re
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it.parser_inline import ParserInline
from reading import cause, document, paragraphs, results, sections

from wherefrom.errors import InputError, UsageError
from wherefrom.language.text import decode
from wherefrom.read import Unreadable, check_encoding, read
from wherefrom.read.markdown import read_markdown

PROSE = [
    "Café Müller supplies “fine” coffee to the Harbour Board, and has held the contract since 2019. It "
    "charges €5 a bag, which is well-known to be less than North Quay Traders asked for the same beans.",
    "The contract ends in March. Unless the Harbour Board renews it, the Purchasing Office must invite new "
    "bids from at least three firms.",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["é", "£5", "Café", "Ñandú año", "São João", "“x” – €5", "a,b\né,è\n"])
def test_even_a_short_file_is_decoded_rightly(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("Café", "cp1252"), ("Москва", "cp1251"), ("東京", "shift_jis")]
)
def test_a_query_in_a_legacy_encoding_is_named_and_never_garbled(text, encoding):
    with pytest.raises(InputError, match=r"not valid UTF-8 at line 2.*save it as UTF-8"):
        decode(f"first line\n{text}.".encode(encoding))


@pytest.mark.parametrize("suffix", ["txt", "md"])
@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_hard_wrapped_lines_read_like_a_clean_file(tmp_path, suffix, width, newline):
    text = "\n\n\n".join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in PROSE)
    assert paragraphs(tmp_path, f"a.{suffix}", text.replace("\n", newline).encode("utf-16")) == PROSE


@pytest.mark.parametrize(
    "lines",
    [
        ["apples", "pears", "plums"],
        ["Owner: Harbour Board", "Site: North Quay"],
        ["The pump failed on Monday.", "It was mended the next day."],
        ["1. Open the valve slowly by hand", "2. Close the door"],
    ],
)
def test_separate_lines_stay_separate(tmp_path, lines):
    assert paragraphs(tmp_path, "a.txt", "\n".join(lines)) == lines


def test_wrapped_chinese_gains_no_spaces(tmp_path):
    text = "东京是日本的首都，也是世界上人口最多的都市圈之一。"
    text += "该公司于二零一九年在大阪设立了新的工厂，主要生产过滤膜。"
    assert paragraphs(tmp_path, "a.txt", f"{text[:22]}\n{text[22:44]}\n{text[44:]}") == [text]


def test_chapters_become_sections_but_a_list_does_not(tmp_path):
    text = (
        "CHAPTER I. Pumps\n\nSteps:\n\n1. Open it\n\n2. Close it\n\nDone.\n\nCHAPTER II. Valves\n\nThey leak."
    )
    assert sections(tmp_path, "a.txt", text) == [
        ("CHAPTER I. Pumps", "Steps:\n\n1. Open it\n\n2. Close it\n\nDone."),
        ("CHAPTER II. Valves", "They leak."),
    ]


def test_text_keeps_its_own_characters_but_no_controls_or_citation_markers(tmp_path):
    found = document(tmp_path, "a.txt", "\x1b[31mＡcme\x1b[0m e\u0301 m³\x07 uses argv[1].[12] See [3].")
    assert found.parts[0].text == "Ａcme e\u0301 m³ uses argv[1]. See [3]."
    assert (found.title, found.titled, found.parts[0].page) == ("a.txt", False, None)


def test_a_binary_file_is_named(tmp_path):
    assert "U+0000" in cause(tmp_path, "a.txt", b"text\0more")


def test_markdown_loses_its_syntax_and_keeps_every_heading(tmp_path):
    text = (
        "---\ntitle: 'Guide: Pumps'\nowner: Harbour Board\nlayout: post\n---\n"
        "## Sites\n### North\nSee **the** [map](http://example.org) of `P-200`.[^1]\n\n- one\n- two\n"
        "## Closed until May\n## Use\n**Who:** staff\n**How:** type <script> and <name>\n\nEnd.\n\n"
        "[^1]: A note."
    )
    assert document(tmp_path, "a.md", text).title == "Guide: Pumps"
    assert sections(tmp_path, "a.md", text) == [
        (None, "owner: Harbour Board"),
        ("Sites › North", "See the map of P-200.[^1]\n\n[^1]: A note.\n\n• one\n\n• two"),
        (None, "Closed until May"),
        ("Use", "Who: staff\n\nHow: type <script> and <name>\n\nEnd."),
    ]


def test_sections_with_one_name_are_told_apart(tmp_path):
    text = "# Pumps\nAll.\n## P-1\nOld.\n### Cost\n5\n## P-2\nNew.\n### Cost\n9"
    headings = [heading for heading, _ in sections(tmp_path, "a.md", text)]
    assert headings == [None, "P-1", "P-1 › Cost", "P-2", "P-2 › Cost"]


@pytest.mark.parametrize(("name", "text"), [("a.md", ">" * 300 + " x"), ("a.html", "<div>" * 5000 + "x")])
def test_deep_nesting_is_refused_and_not_cut(tmp_path, name, text):
    assert "nested deeper" in cause(tmp_path, name, text)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('{"text": "cut', "not valid JSON"),
        ('{"title": "x"}', 'no "text"'),
        ('{"text": ["x"]}', "not a string"),
        ('{"id": 7, "text": "x"}', "not an IRI"),
        ('{"id": "urn:a", "text": "other"}', "line 1 has the same id"),
        ('{"text": "\\ud800"}', "surrogate"),
        pytest.param("[" * 100_000, "nested", id="deep"),
    ],
)
def test_a_bad_jsonl_line_is_named_and_the_rest_are_read(tmp_path, line, expected):
    first, bad, last = results(
        tmp_path, "a.jsonl", f'{{"id": "urn:a", "text": "A"}}\n\n{line}\n{{"text": "B"}}'
    )
    assert (first.iri, first.titled, last.parts[0].text) == ("urn:a", False, "B")
    assert bad.line == 3 and expected in bad.cause


def test_a_jsonl_line_without_an_id_keeps_its_iri_when_others_change(tmp_path):
    line = json.dumps({"title": "T", "text": "A\u2028\u2028B"}, ensure_ascii=False)
    alone = document(tmp_path, "a.jsonl", f"{line}\n{line}")
    other, same = results(tmp_path, "a.jsonl", f'{{"text": "new"}}\r\n{line}')
    assert same == alone and other.iri != alone.iri


PIECES = [
    *'\n\n\r\t #*-|,;"<>[]`\x1b\x85\xad1.aZé東',
    "<td>",
    "<tr>",
    "<table>",
    "<h1>",
    "<br>",
    "---\n",
    "&#7;",
]


@given(
    suffix=st.sampled_from(["txt", "md", "html", "csv", "jsonl"]),
    content=st.binary() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join),
)
def test_any_file_gives_clean_paragraphs_or_a_cause(tmp_path_factory, suffix, content):
    found = results(tmp_path_factory.getbasetemp(), f"any.{suffix}", content)
    assert found
    for item in found:
        texts = [item.cause] if isinstance(item, Unreadable) else [item.title, *(p.text for p in item.parts)]
        for paragraph in re.sub(r"(?ms)^(`{3,})$.*?^\1$", "code", "\n\n".join(texts)).split("\n\n"):
            assert paragraph and paragraph == paragraph.rstrip()
            assert not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in paragraph)


def test_a_no_break_space_after_the_hashes_still_makes_a_heading(tmp_path):
    assert sections(tmp_path, "a.md", "##\xa0Pumps\n\nThey leak.") == [("Pumps", "They leak.")]


def test_a_wrapped_line_that_starts_with_a_section_number_is_no_list_item(tmp_path):
    lines = [
        "The trustee must post a bond with the court before the start of",
        "the case, as the Bankruptcy Code requires of all in 11 U.S.C. §",
        "322. The court may then waive it.",
    ]
    assert paragraphs(tmp_path, "a.txt", "\n".join(lines)) == [" ".join(lines)]


def test_unmatched_brackets_in_markdown_are_kept_and_cost_a_few_steps_each(monkeypatch):
    steps = []
    skip = ParserInline.skipToken
    monkeypatch.setattr(ParserInline, "skipToken", lambda *given: steps.append(skip(*given)))
    (part,) = read_markdown(f"{'[' * 2000}\n\n[![A [b] c](logo.png) Home](index.html)").parts
    assert part.text == f"{'[' * 2000}\n\nHome" and len(steps) < 20 * 2000


def test_a_stated_encoding_overrides_a_guess_but_not_a_byte_order_mark(tmp_path):
    for saved in ("cp1250", "utf-16"):
        (tmp_path / "a.txt").write_text("Łódź", saved)
        (found,) = read(tmp_path / "a.txt", "cp1250")
        assert found.parts[0].text == "Łódź" and found.encoding.startswith(saved)


def test_utf8_with_a_damaged_byte_is_not_read_as_another_encoding(tmp_path):
    assert "UTF-8 at line 2" in cause(tmp_path, "a.txt", "Crème brûlée\n".encode() + b"caf\xe9 noir")


@pytest.mark.parametrize("name", ["klingon", "base64", "", "a\0"])
def test_a_name_that_is_no_encoding_is_refused(name):
    with pytest.raises(UsageError, match="not an encoding"):
        check_encoding(name)


@pytest.mark.parametrize(
    "lines",
    [
        ["5.2. If you sue over a patent, the rights that you have under Section", "2.1 of this licence end."],
        ['1.7. "Larger Work"', "means a work that combines the software with other material."],
    ],
)
def test_a_clause_is_whole_past_a_cited_number_or_a_hanging_term(tmp_path, lines):
    assert paragraphs(tmp_path, "a.txt", "\n    ".join(lines)) == [" ".join(lines)]
