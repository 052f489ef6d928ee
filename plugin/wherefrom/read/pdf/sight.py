"""Tells the words that a reader sees from those that are hidden or struck out."""

import math
from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium

from wherefrom.read.pdf.graphics import Graphics
from wherefrom.read.pdf.rules import Rule
from wherefrom.read.pdf.words import Glyphs, PlacedWord, Stretch

_LEAST_CONTRAST = 8  # of 255
_LARGEST_SIDE = 2500  # in pixels


class Sight:
    """Drawing a page is slow, so only a word that may be hidden is looked for in the picture."""

    def __init__(
        self, page: pdfium.PdfPage, glyphs: Glyphs, graphics: Graphics, stretches: list[Stretch]
    ) -> None:
        self._page, self._glyphs, self._order = page, glyphs, graphics.text_order
        first = min(self._order.values(), default=0)
        self._covers = defaultdict(list)
        for cover in graphics.covers:
            if cover.is_dark or cover.order > first:
                for strip in range(max(-200, int(cover.box[1] // 20)), min(800, int(cover.box[3] // 20)) + 1):
                    self._covers[strip].append(cover)
        self._doubted = {
            each.start: each.box
            for each in stretches
            if each.style.doubtful or each.style.unpainted or self._is_covered(each)
        }

    def shows(self, stretch: Stretch) -> bool:
        if stretch.style.unpainted or not self._glyphs.is_on_page(stretch):
            return False
        return stretch.start not in self._doubted or self.has_ink(stretch)

    def _is_covered(self, stretch: Stretch) -> bool:
        if not self._covers:
            return False
        left, bottom, right, top = stretch.box
        x, y = (left + right) / 2, (bottom + top) / 2
        return any(
            cover.box[0] < x < cover.box[2]
            and cover.box[1] < y < cover.box[3]
            and (cover.is_dark or cover.order > self._order.get(stretch.style.address, 0))
            for cover in self._covers.get(int(y // 20), ())
        )

    def has_ink(self, stretch: Stretch) -> bool:
        pixels, scale, edge, head = self._picture
        left, bottom, right, top = self._glyphs.ink_box(stretch)
        # The edge of a black box is not a letter, so the outermost pixels count only for the smallest signs.
        inset = int(min(right - left, top - bottom) * scale > 5)
        margin = inset or -1
        rows = slice(
            max(0, round((head - top) * scale) + margin), max(0, round((head - bottom) * scale) - margin)
        )
        columns = slice(
            max(0, round((left - edge) * scale) + margin), max(0, round((right - edge) * scale) - margin)
        )
        place = pixels[rows, columns]
        return (
            not place.size or int((place.max(axis=(0, 1)) - place.min(axis=(0, 1))).max()) > _LEAST_CONTRAST
        )

    @cached_property
    def _picture(self) -> tuple[Any, float, float, float]:
        """Of the strip of the page that has the doubted words, with its scale, its left edge and its top."""
        left, bottom, _, top = self._page.get_bbox()
        scale = min(1.5, _LARGEST_SIDE / max(self._page.get_size()))
        room = max(0, top - bottom - 20)
        above = min(room, max(0, top - max(box[3] for box in self._doubted.values()) - 10))
        below = min(room - above, max(0, min(box[1] for box in self._doubted.values()) - bottom - 10))
        turn = -self._page.get_rotation() % 360
        bitmap = self._page.render(
            scale=scale, rotation=turn, crop=(0, below, 0, above), may_draw_forms=False
        )
        return bitmap.to_numpy().copy(), scale, left, top - math.ceil(above * scale) / scale


def with_strikes(stretches: list[Stretch], rules: list[Rule], glyphs: Glyphs) -> list[PlacedWord]:
    """The words, with what is struck out marked. It keeps its place, so that its line stays whole."""
    struck: dict[int, list[Rule]] = defaultdict(list)
    words = [each.word for each in stretches]
    ordered = sorted(range(len(words)), key=lambda n: words[n].y) if rules else []
    baselines = [words[n].y for n in ordered]
    for rule in rules:
        near = ordered[bisect_left(baselines, rule.at) : bisect_left(baselines, rule.at + 30)]
        crossed = [
            n
            for n in near
            if 0.14 < (words[n].y - rule.at) / words[n].size < 0.52 and _shared(words[n], rule) > 0
        ]
        # A chart's or a table's line may pass through words too, but it does not begin and end with them.
        if sum(_shared(words[n], rule) for n in crossed) > (rule.end - rule.start) * 0.55:
            for n in crossed:
                struck[n].append(rule)
    return [
        word
        for n, each in enumerate(stretches)
        for word in (_cut(each, struck[n], glyphs) if n in struck else [each.word])
    ]


def _shared(word: PlacedWord, rule: Rule) -> float:
    return min(word.right, rule.end) - max(word.left, rule.start)


def _cut(stretch: Stretch, rules: list[Rule], glyphs: Glyphs) -> list[PlacedWord]:
    """A struck 45 may be followed by 60 in one word."""

    def is_struck(index: int) -> bool:
        letter = glyphs.stretch(index, index + 1, stretch.style, "none").word
        return any(rule.start <= (letter.left + letter.right) / 2 <= rule.end for rule in rules)

    found: list[PlacedWord] = []
    for struck, run in groupby(range(stretch.start, stretch.end), is_struck):
        indexes = list(run)
        piece = glyphs.stretch(
            indexes[0], indexes[-1] + 1, stretch.style, "none" if found else stretch.word.space
        )
        found.append(replace(piece.word, struck=struck))
    return found
