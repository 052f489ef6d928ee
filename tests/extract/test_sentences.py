import pytest
from hypothesis import given
from hypothesis import strategies as st

from wherefrom.language.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["G. Stanley Hall met Dr. Smith in the U.S. on Jan. 5.", "He left."],
        ["Gifts (e.g. cash) are\nbanned, etc. unless approved.", "See 5 U.S.C. 552."],
        ["Staff may accept tickets, meals, etc. (unless the giver is a bidder)."],
        ["Claims over approx. 500 euros are refused if they are late."],
        ["Refunds follow Sec. 4 and Art. 12 unless waived."],
        ["1. Lock the door.", "2. Leave."],
        ["It was written by J. R. R. Tolkien.", "It sold well."],
        ["😀 東京は首都。", "大阪です！", "好吗？"],
        ["هل هذا صحيح؟", "قال د. أحمد نعم."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    text = " ".join(expected)
    assert [span.of(text) for span in sentences(text)] == expected


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", " \n \t\n\n "])
def test_a_blank_line_ends_a_sentence(gap):
    text = f"Ask Dr.{gap}no full stop"
    assert [span.of(text) for span in sentences(text)] == ["Ask Dr.", "no full stop"]


@given(st.text() | st.text("Aa .!?\"'()\n\r\t。؟é😀1\u00a0\x1c…"))
def test_no_character_is_lost_or_repeated(text):
    pieces = [span.of(text) for span in sentences(text)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_a_long_speech_is_split_and_a_short_one_is_not():
    assert len(sentences('He said "Go now. Come back."')) == 1
    assert len(sentences('"' + "The night was very dark. " * 30 + 'We left."')) == 31


def test_a_paragraph_of_any_length_is_split_alike():
    sentence = "Dr. Watson lit the lamp beside a no-break\u00a0space."
    text = " ".join([sentence] * 500)
    assert [span.of(text) for span in sentences(text)] == [sentence] * 500


def test_text_with_no_capitals_is_split_at_plain_stops_only():
    parts = ["come at 9 a.m. tomorrow, e.g. to room 4.", "bring pens etc. if you can.", "max. load is low."]
    text = " ".join(parts)
    assert [span.of(text) for span in sentences(text)] == parts
