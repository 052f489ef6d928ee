"""One page as it is seen: its words without those that are hidden, with its form values and its rules."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import pypdfium2 as pdfium

from wherefrom.read.pdf.annotations import read_annotations
from wherefrom.read.pdf.fractions import with_fractions
from wherefrom.read.pdf.graphics import Box, Cover, read_graphics
from wherefrom.read.pdf.rules import Rule, Ruling, ruling_of
from wherefrom.read.pdf.sight import Sight, with_strikes
from wherefrom.read.pdf.words import Glyphs, PlacedWord, Stretch
from wherefrom.read.symbols import CHECKED, UNCHECKED

_SCAN = 0.4  # of the page, which a scan covers at least
_LINE = 25  # words
_STAMP = 120  # words, which is more than a stamp or a footer adds to a scan


@dataclass(frozen=True)
class SeenPage:
    words: list[PlacedWord]  # in the order in which the file draws them
    width: float
    height: float
    sideways: list[list[PlacedWord]] = field(default_factory=list)  # in another direction, inside the margins
    ruling: Ruling = field(default_factory=Ruling)
    has_pictures: bool = False
    is_scan: bool = False  # whose words, if it has any, are not those of the picture
    ocr: bool = False


def see_page(page: pdfium.PdfPage) -> SeenPage:
    glyphs, graphics, annotations = Glyphs(page), read_graphics(page), read_annotations(page)
    graphics.covers += [Cover(box, order=1 << 30, is_dark=False) for box in annotations.boxes]
    by_direction: dict[int, list[Stretch]] = defaultdict(list)
    stretches = glyphs.stretches()
    pictured = sum(map(_area, graphics.pictures)) > _area(page.get_bbox()) * _SCAN
    sight = Sight(page, glyphs, graphics, stretches)
    seen = [each for each in stretches if sight.shows(each)]
    # A scanner's own OCR is text that is not seen itself, over or under its likeness in the picture.
    unseen = set(map(id, stretches)) - set(map(id, seen)) if pictured else set()
    twins = [
        each for each in stretches if id(each) in unseen and glyphs.is_on_page(each) and sight.has_ink(each)
    ]
    layer = len(twins) > max(len(unseen) / 2, len(seen) / 4)
    for each in sorted(seen + twins, key=lambda each: each.start) if layer else seen:
        by_direction[each.turns].append(each)
    main = max(
        by_direction, key=lambda turns: sum(len(each.word.text) for each in by_direction[turns]), default=0
    )

    def turned(rules: list[tuple[tuple[float, float], tuple[float, float]]]) -> Ruling:
        return ruling_of((glyphs.turned(*a, main), glyphs.turned(*b, main)) for a, b in rules)

    ruling = turned(graphics.rules)
    strikes: list[Rule] = [*ruling.across, *turned(annotations.strikes).across]
    words = with_strikes(by_direction.pop(main, []), strikes, glyphs)
    words = with_fractions(words, ruling.across)
    for text, (left, bottom, right, top) in annotations.values:
        (x1, y1), (x2, y2) = glyphs.turned(left, top, main), glyphs.turned(right, bottom, main)
        _add_value(words, text, (min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)))
    sideways = [
        [each.word for each in others if 0.11 < each.word.y / glyphs.size(turns)[1] < 0.89]  # not stamps
        for turns, others in by_direction.items()
    ]
    height = glyphs.size(main)[1]
    inner = [each.box for each in seen if 0.12 < each.word.y / height < 0.88] if pictured else []
    is_backdrop = sum(any(_holds(picture, box) for picture in graphics.pictures) for box in inner) > _LINE
    is_scan = (pictured or graphics.curves > 400) and len(words) < _STAMP and not (layer or is_backdrop)
    return SeenPage(words, *glyphs.size(main), sideways, ruling, bool(graphics.pictures), is_scan, ocr=layer)


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _holds(outer: Box, box: Box) -> bool:
    return outer[0] < box[0] < outer[2] and outer[1] < box[1] < outer[3]


def _add_value(words: list[PlacedWord], text: str, box: Box) -> None:
    """Puts a field's value among the words, as if it were printed beside its label."""
    left, top, right, bottom = box
    middle = min((top + bottom) / 2, top + 9)
    level = [n for n, word in enumerate(words) if abs(word.y - word.size * 0.3 - middle) < word.size * 0.8]
    before = max((n for n in level if words[n].right <= left + 3), key=lambda n: words[n].right, default=None)
    after = min((n for n in level if words[n].left >= right - 3), key=lambda n: words[n].left, default=None)
    if text in (CHECKED, UNCHECKED) and after is not None and words[after].left - right < 14:
        label = words[after]
        words[after : after + 1] = [
            replace(label, text=text, left=left, right=label.left, space="written"),
            replace(label, space="written"),
        ]
        return
    if before is not None:
        label, position = words[before], before + 1
        is_named = label.text.endswith((":", "?")) or left - label.right < 12
        left, baseline, size = label.right if is_named else left, label.y, label.size
    else:
        above = [n for n, word in enumerate(words) if word.y <= middle and word.left < right]
        last = max(above, key=lambda n: (round(words[n].y), words[n].left), default=-1)
        position, baseline, size = last + 1, middle + 3, words[last].size if words else 10
        if after is not None:
            position, baseline, size = after, words[after].y, words[after].size
    right = min(right, max(left, box[0]) + len(text) * size / 2)
    words.insert(position, PlacedWord(text, left, right, baseline, size, False, False, "written"))
