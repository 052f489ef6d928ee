"""The lines of text in a picture of a page, by RapidOCR, whose models are in its package."""

import math
import threading
from functools import cache
from statistics import median
from typing import Any

import numpy as np

from wherefrom.errors import InputError
from wherefrom.language.text import clean
from wherefrom.read.pdf.words import PlacedWord

LONGEST_SIDE = 2000  # in pixels, which is about 170 to the inch of a page

_ENGINE = threading.Lock()
_SURE = 0.85  # the mean score of a page that is the right way up


@cache
def _engine() -> Any:
    try:
        from rapidocr import RapidOCR
    except ImportError as error:
        raise InputError(f"OCR is installed but cannot be loaded: {error}") from error
    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False})


def recognised(pixels: Any, scale: float) -> tuple[list[PlacedWord], int]:
    """A word for each line, and the quarter turns that set the page upright. `scale` is pixels to a point."""
    best: tuple[float, int, list[Any]] = (0, 0, [])
    for turns in (0, 2, 1, 3):
        with _ENGINE:
            result = _engine()(np.ascontiguousarray(np.rot90(pixels, turns)))
        if result.boxes is None and not turns and not _engine().text_det(np.ascontiguousarray(pixels)):
            break
        found = (
            [] if result.boxes is None else list(zip(result.boxes, result.txts, result.scores, strict=True))
        )
        level = [(box, text, score) for box, text, score in found if _width(box) * 1.5 > _height(box)]
        letters = sum(len(text) for _, text, _ in found)
        sure = sum(len(text) for _, text, score in level if score > _SURE)
        best = max(best, (sure, turns, level), key=lambda each: each[0])
        if letters and sure > letters * 0.6:
            break
    return _words([(box / scale, clean(text)) for box, text, _ in best[2] if clean(text)]), best[1]


def _width(box: Any) -> float:
    return math.dist(box[0], box[1])


def _height(box: Any) -> float:
    return math.dist(box[0], box[3])


def _words(lines: list[tuple[Any, str]]) -> list[PlacedWord]:
    """A scan lies a little askew, and the boxes of one size of type differ by the letters in them."""
    if not lines:
        return []
    long = [box for box, _ in lines if _width(box) > _height(box) * 6] or [box for box, _ in lines]
    slope = median(float(box[1][1] - box[0][1]) / _width(box) for box in long)
    usual = median(map(_height, long))
    words = []
    for box, text in lines:
        x, y = map(float, box.mean(axis=0))
        size = round((_height(box) if _height(box) > usual * 1.35 else usual) * 0.8, 1)
        half = max(_width(box) - size * 0.4, size * 0.3) / 2
        x, y = x + y * slope, y - x * slope + size * 0.3
        words.append(PlacedWord(text, x - half, x + half, y, size, False, False, "written"))
    return words
