import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wherefrom.extract.chunks import LONGEST, LONGEST_SENTENCE, chunks
from wherefrom.model.text import Document, Part

WORDS = ["pump", "valve", "river", "beside", "the", "quietly", "turns", "harbour", "under", "lantern"]


def cut(*parts, titled=True):
    parts = tuple(Part(part) if isinstance(part, str) else part for part in parts)
    return chunks(Document("urn:d", "Manual", parts, "text/plain", "", "", titled))


def paragraph(rng, most=8):
    lengths = [rng.randint(4, 30) for _ in range(rng.randint(1, most))]
    return " ".join(" ".join(rng.choices(WORDS, k=length)).capitalize() + "." for length in lengths)


def test_a_short_passage_is_one_chunk_with_its_context():
    [chunk] = cut(Part("The pump turns. " * 70, heading="Pumps"))
    assert (chunk.title, chunk.heading, chunk.continued, chunk.continues) == ("Manual", "Pumps", False, False)
    assert cut("Text.", titled=False)[0].title is None


def test_chunks_end_with_paragraphs_and_fit_the_embedder():
    rng = random.Random(0)
    text = "\n\n".join(paragraph(rng, most=3) for _ in range(300))
    found = cut(text)
    assert all(400 <= len(chunk.text) <= LONGEST for chunk in found)
    assert sum(text[chunk.offset - 1] == "\n" for chunk in found) > 0.95 * len(found)


@pytest.mark.parametrize("gap", ["\n\n", " "])
def test_changing_one_paragraph_of_a_long_text_changes_few_chunks(gap):
    rng = random.Random(1)
    paragraphs = [paragraph(rng) for _ in range(200)]
    before = {chunk.identity for chunk in cut(gap.join(paragraphs))}
    changed = []
    for _ in range(60):
        edited, at = paragraphs.copy(), rng.randrange(len(paragraphs))
        edited[at : at + 1] = rng.choice([[], [paragraph(rng)], [paragraph(rng), edited[at]]])
        changed.append(len({chunk.identity for chunk in cut(gap.join(edited))} - before))
    assert sum(changed) / len(changed) < 2.5
    assert max(changed) <= 6


def test_a_long_sentence_keeps_its_condition():
    [chunk] = cut("Staff may accept " + "pens, " * 250 + "unless they come from a bidder.")
    assert chunk.text.endswith("bidder.")


def test_a_monstrous_sentence_is_cut_at_clauses_and_marked():
    first, *middle, last = cut("The " + "pump turns the valve; " * 300 + "it stops.")
    assert (first.continued, first.continues, last.continued, last.continues) == (False, True, True, False)
    assert middle and all(chunk.continued and chunk.continues and chunk.text[-1] == ";" for chunk in middle)


def test_a_sentence_over_a_page_break_is_marked_on_both_pages():
    one, two = cut(Part("Staff may accept gifts", page=1), Part("only if approved.", page=2, continued=True))
    assert (one.continued, one.continues, two.continued, two.continues) == (False, True, True, False)


def test_chinese_chunks_hold_fewer_characters():
    assert all(
        len(chunk.text) <= 350 for chunk in cut("".join(f"第{n}条规定员工不得收礼。" for n in range(200)))
    )


@given(st.lists(st.tuples(st.text("Ab .,\n東。😀", max_size=8), st.integers(1, 900)), max_size=5))
def test_chunks_are_exact_and_cover_the_text(repeats):
    text = "".join(piece * times for piece, times in repeats)
    found = cut(text)
    for chunk in found:
        assert chunk.text == text[chunk.offset : chunk.offset + len(chunk.text)] == chunk.text.rstrip()
        assert 0 < len(chunk.text) <= LONGEST_SENTENCE
    assert "".join("".join(chunk.text for chunk in found).split()) == "".join(text.split())
