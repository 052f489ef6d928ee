from hypothesis import given
from hypothesis import strategies as st

from wherefrom.extract.chunks import chunks
from wherefrom.language.layout import blocks
from wherefrom.language.sentences import sentences
from wherefrom.model.text import Document, Part

MARKS = [
    "\n\n",
    "\n",
    "  ",
    "• ",
    "- ",
    "# ",
    "```",
    "8. ",
    "2.4 ",
    "[^1]",
    "[^1]: ",
    "It rains. ",
    "A — b: c",
    ":",
]


def said(text):
    return [span.of(text) for span in sentences(text)]


def test_marks_of_layout_are_no_part_of_a_quote_but_numbers_are():
    text = (
        "# Tools\n\n• Saws. Axes.\n\n  (a) Blunt ones.\n\n```\nx = 1. y = 2\n\nrun()\n```\n\n[^1]: See above."
    )
    assert said(text) == ["Tools", "Saws.", "Axes.", "(a) Blunt ones.", "x = 1. y = 2\n\nrun()", "See above."]


def test_a_footnote_mark_stays_with_the_sentence_before_it():
    assert said("It is free.[^1] Book early.[^2]") == ["It is free.[^1]", "Book early.[^2]"]


def test_a_number_that_opens_a_sentence_is_not_a_clause():
    assert [each.marker for each in blocks("2.4 Dues are paid.\n\n2.5 million came.")] == ["2.4", ""]


@given(st.lists(st.sampled_from(MARKS), max_size=14).map("".join))
def test_a_chunk_has_the_sentences_that_its_part_has(text):
    text = f"Start.\n\n{text}".rstrip()
    document = Document("urn:x", "X", (Part(text),), "text/plain", "", "")
    assert [sentence for chunk in chunks(document) for sentence in said(chunk.text)] == said(text)
    assert all(sentence == sentence.strip() != "" for sentence in said(text))
