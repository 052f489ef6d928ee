"""What a page draws besides text: rules, filled boxes and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, bottom, right and top, as PDF has them

_THIN = 3  # points, up to which a filled box is a rule
_MOST_SEGMENTS = 2000  # of one path. More are a map or a plot


@dataclass(frozen=True)
class Cover:
    """A filled box or a picture, which may hide text."""

    box: Box
    order: int
    is_dark: bool


@dataclass
class Graphics:
    rules: list[tuple[Point, Point]] = field(default_factory=list)
    covers: list[Cover] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    text_order: dict[bytes, int] = field(default_factory=dict)  # by each text object's address
    curves: int = 0  # paths with a curve, as letters are that were turned into outlines


def read_graphics(page: pdfium.PdfPage) -> Graphics:
    found = Graphics()
    objects = [raw.FPDFPage_GetObject(page.raw, n) for n in range(raw.FPDFPage_CountObjects(page.raw))]
    for order, (each, kind, outer) in enumerate(_flattened(objects, pdfium.PdfMatrix())):
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.text_order[bytes(each)] = order
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(found, each, _matrix(each).multiply(outer), order)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append(_matrix(each).multiply(outer).on_rect(0, 0, 1, 1))
            found.covers.append(Cover(found.pictures[-1], order, is_dark=False))
    return found


def colour_of(page_object: Any) -> tuple[int, int, int, int]:
    """Its fill, as red, green, blue and opacity."""
    red, green, blue, opacity = (ctypes.c_uint(value) for value in (0, 0, 0, 255))
    raw.FPDFPageObj_GetFillColor(page_object, red, green, blue, opacity)
    return red.value, green.value, blue.value, opacity.value


def _flattened(objects: list[Any], outer: pdfium.PdfMatrix) -> Iterator[tuple[Any, int, pdfium.PdfMatrix]]:
    """PDFium itself bounds how deep forms lie within forms."""
    for each in objects:
        kind = raw.FPDFPageObj_GetType(each)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            inner = [raw.FPDFFormObj_GetObject(each, n) for n in range(raw.FPDFFormObj_CountObjects(each))]
            yield from _flattened(inner, _matrix(each).multiply(outer))
        else:
            yield each, kind, outer


def _matrix(page_object: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(page_object, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _add_path(found: Graphics, path: Any, matrix: pdfium.PdfMatrix, order: int) -> None:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    figures = _figures(path, matrix)
    found.curves += figures is None
    for points in figures or ():
        if stroke.value:
            sides = pairwise(points)
            found.rules += [(a, b) for a, b in sides if (abs(a[0] - b[0]) < 0.5) != (abs(a[1] - b[1]) < 0.5)]
        if fill.value:
            xs, ys = [x for x, _ in points], [y for _, y in points]
            left, bottom, right, top = min(xs), min(ys), max(xs), max(ys)
            if top - bottom <= min(_THIN, (right - left) / 2):
                found.rules.append(((left, (top + bottom) / 2), (right, (top + bottom) / 2)))
            elif right - left <= min(_THIN, (top - bottom) / 2):
                found.rules.append((((left + right) / 2, bottom), ((left + right) / 2, top)))
            elif min(right - left, top - bottom) > _THIN:
                found.covers.append(Cover((left, bottom, right, top), order, max(colour_of(path)[:3]) < 90))


def _figures(path: Any, matrix: pdfium.PdfMatrix) -> list[list[Point]] | None:
    """The corners of each stretch that is drawn without lifting the pen. None if it has a curve."""
    figures: list[list[Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return None
        if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        figures[-1].append(matrix.on_point(x.value, y.value))
    return figures
