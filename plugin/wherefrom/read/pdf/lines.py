"""Words to lines, and lines to the bands that lie across a page."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from wherefrom.language.text import superscript
from wherefrom.read.pdf.rules import Ruling
from wherefrom.read.pdf.words import Placed, PlacedWord
from wherefrom.read.wrapping import BULLET, NUMBERED

_NOTE_MARK = re.compile(r"[\d,–*†‡§]+|\[[\d,–]+\]")
_LABELS = re.compile(r"(\d{1,3}|[*†‡§]+|[a-z])(,(\d{1,3}|[a-z])?)*")
_TAKES_POWER = re.compile(r"(?<![\w.,])(\d{1,3}|[kcmdµ]?m|ft|yd|mi|s|[b-zA-Z])$")


@dataclass(frozen=True, slots=True)
class Line(Placed):
    """Words on one baseline with no wide gap between them: a line of a column, or of a table's cell."""

    order: int  # in which the file draws it
    first_word: float  # its width, which tells whether it would have fitted on the line before
    noted: str  # its text with the marks of the page's footnotes, which would hide where a sentence ends
    starts_note: bool = False
    under_rule: float | None = None  # where the nearest rule above it is


Band = list[Line]
_Placed = TypeVar("_Placed", bound=Placed)


def lines_of(words: Iterable[PlacedWord], ruling: Ruling | None = None) -> list[Line]:
    ruling = ruling or Ruling()
    runs: list[list[PlacedWord]] = []
    for word in words:
        starts_line = len(runs) < 2 or runs[-2][-1].right > runs[-1][0].left
        joins = runs and (_follows(runs[-1], word) or (starts_line and _is_label(runs[-1], word)))
        if joins and not (ruling.down and ruling.divides(runs[-1][-1].right - 1, word.left + 1, word.y - 2)):
            runs[-1].append(word)
        else:
            runs.append([word])
    runs = _with_hanging_notes(runs)
    notes = _note_labels(runs)
    return [line for order, run in enumerate(runs) if (line := _line(run, order, notes, ruling)).text]


def _main(words: list[PlacedWord]) -> PlacedWord:
    return sorted(words, key=lambda word: word.size)[-1 if len(words) < 4 else len(words) * 2 // 3]


def _is_raised(word: PlacedWord, main: PlacedWord) -> bool:
    return word.size < main.size * 0.87 and word.y < main.y - main.size * 0.12


def _note_label(word: str) -> str:
    """With which a note begins, as in "3", "3." or "3The"."""
    return re.sub(r"(?<=[\d*†‡])[A-Z][a-z]*$", "", word.rstrip(".)"))


def _with_hanging_notes(runs: list[list[PlacedWord]]) -> list[list[PlacedWord]]:
    """LibreOffice sets a footnote's number on the line of its text, a tab away from it."""
    found: list[list[PlacedWord]] = []
    for position, run in enumerate(runs):
        if found and len(found[-1]) == 1 and _is_hanging_note(found[-1][0], runs, position):
            found[-1] = found[-1] + run
        else:
            found.append(run)
    return found


def _is_hanging_note(label: PlacedWord, runs: list[list[PlacedWord]], position: int) -> bool:
    first = runs[position][0]
    is_beside = abs(first.y - label.y) < first.size * 0.5 and 0 < first.left - label.right < first.size * 3.5
    if not (is_beside and _LABELS.fullmatch(label.text) and len(runs[position]) > 1):
        return False
    if sum(abs(run[0].y - first.y) < first.size * 0.5 for run in runs) > 2:  # a table's row
        return False
    return any(
        word.y < label.y and first.size < (main := _main(run)).size * 0.95 and _is_raised(word, main)
        for run in runs
        for before, word in pairwise(run)
        if word.text == label.text and not _TAKES_POWER.search(before.text)
    )


def _note_labels(runs: list[list[PlacedWord]]) -> dict[str, PlacedWord]:
    """The marks that are raised in the text and also begin a line further down, raised or in smaller type."""
    marked: dict[str, PlacedWord] = {}
    found = {}
    for run in sorted(runs, key=lambda run: run[0].y):
        main, label = _main(run), _note_label(run[0].text)
        is_smaller = label in marked and label not in found and main.size < marked[label].size * 0.95
        if len(run) > 1 and (is_smaller or (label in marked and _is_raised(run[0], main))):
            found[label] = run[0]
        for word in run[1:]:
            if _is_raised(word, main) and _LABELS.fullmatch(word.text):
                marked.update(dict.fromkeys(word.text.split(","), main))
    return found


def _follows(run: list[PlacedWord], word: PlacedWord) -> bool:
    last = run[-1]
    size = max(last.size, word.size)
    if abs(word.y - last.y) > size * 0.6:
        return False
    if is_right_to_left("".join([other.text for other in run[-4:]]) + word.text):
        return min(max(word.left - other.right, other.left - word.right) for other in run) < size * 2
    # The columns of a tight table are closer than those of a page.
    is_tabular = (last.text[-1].isdigit() and word.text[0].isdigit()) or (
        last.bold and word.space == "guessed"
    )
    return -size < word.left - last.right < size * (0.5 if is_tabular else 0.8)


def is_ring(word: PlacedWord) -> bool:
    """Word's second bullet is the letter o of Courier."""
    return word.text == "o" and word.monospaced


def _is_label(run: list[PlacedWord], word: PlacedWord) -> bool:
    """A bullet or a clause's number belongs with its text, however wide the tab after it."""
    label = f"{run[0].text} "
    return (
        len(run) == 1
        and bool(
            BULLET.fullmatch(label)
            or is_ring(run[0])
            or (NUMBERED.fullmatch(label) and not word.text[0].isdigit())
        )
        and abs(word.y - run[0].y) < word.size * 0.3
        and 0 < word.left - run[0].right < word.size * 3.5
    )


def _line(words: list[PlacedWord], order: int, notes: dict[str, PlacedWord], ruling: Ruling) -> Line:
    main = _main(words)
    text, noted, starts_note, spaced = "", "", False, False
    for before, word in zip([words[0], *words], words, strict=False):
        raised, piece = _is_raised(word, main), word.text
        spaced = (spaced and before.struck and piece[0] not in ".,;:)") or _is_spaced(before, word)
        if word.struck:
            continue
        if not text and notes.get(label := _note_label(piece)) is word:
            text = piece.removeprefix(label).lstrip(".)")
            starts_note, noted = True, f"[^{label}]: {text}"
            continue
        if raised and text and (labels := [label for label in piece.split(",") if label in notes]):
            noted += "".join(f"[^{label}]" for label in labels)
            continue
        if raised and _TAKES_POWER.search(text[-6:]) and superscript(piece) != piece:
            piece = superscript(piece)
        elif raised and _NOTE_MARK.fullmatch(piece):
            starts_note = starts_note or not text
            continue
        elif not text and len(words) > 1 and is_ring(word) and not words[1].monospaced:
            piece = "◦"
        elif text and spaced:
            piece = f" {piece}"
        text, noted = text + piece, noted + piece
    return Line(
        text=text,
        left=min(word.left for word in words),
        right=max(word.right for word in words),
        y=main.y,
        size=main.size,
        bold=all(word.bold for word in words if word.text[0].isalpha()) and main.bold,
        monospaced=all(word.monospaced for word in words),
        order=order,
        first_word=min(words[0].right - words[0].left, main.size * (10 if text[:1] < "\u0e00" else 2)),
        noted=noted,
        starts_note=starts_note,
        under_rule=ruling.above(words[0].left + 1, main.y - main.size * 0.6) if ruling.across else None,
    )


def _is_spaced(before: PlacedWord, word: PlacedWord) -> bool:
    """PDFium sees spaces in kerning and in the drop from a raised character, so its guesses are measured."""
    if word.space != "guessed":
        return word.space == "written"
    gap = max(word.left - before.right, before.left - word.right)
    # The box of an italic f reaches across the space beside it.
    overhangs = len(before.text + word.text) > 2 and (before.text[-1] == "f" or word.text[0] in "fj")
    return gap > word.size * 0.07 or overhangs


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and any(
        unicodedata.bidirectional(letter) in ("R", "AL") for letter in text if letter >= "\u0590"
    )


def bands_of(lines: Iterable[_Placed]) -> list[list[_Placed]]:
    """The lines that share a baseline, from top to bottom, and each band from left to right."""
    bands: list[list[_Placed]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if bands and line.y - bands[-1][0].y < min(line.size, bands[-1][0].size) * 0.5:
            bands[-1].append(line)
        else:
            bands.append([line])
    return [sorted(band, key=lambda line: line.left) for band in bands]


def flat(bands: Iterable[list[_Placed]]) -> list[_Placed]:
    return [line for band in bands for line in band]


def merged(band: Sequence[Line]) -> Line:
    if len(band) == 1:
        return band[0]
    main = max(band, key=lambda line: len(line.text))
    pieces = band[::-1] if is_right_to_left(main.text) else band
    return Line(
        text=" ".join(line.text for line in pieces),
        left=band[0].left,
        right=max(line.right for line in band),
        y=main.y,
        size=main.size,
        bold=all(line.bold for line in band),
        monospaced=all(line.monospaced for line in band),
        order=main.order,
        noted=" ".join(line.noted for line in pieces),
        first_word=pieces[0].first_word,
        starts_note=pieces[0].starts_note,
        under_rule=band[0].under_rule,
    )
