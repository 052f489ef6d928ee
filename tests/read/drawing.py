"""Draws PDFs for the tests."""

import io

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


def drawn(*pages, **options):
    """A page is a list of (x, distance from the top, text[, size]), or of functions that draw."""
    canvas = Canvas(buffer := io.BytesIO(), pagesize=(600, 800), **options)
    for page in pages:
        for item in page:
            if callable(item):
                item(canvas)
            else:
                x, y, text, size = (*item, 10)[:4]
                canvas.setFont("Helvetica", size)
                canvas.drawString(x, 800 - y, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def column(x, y, lines, size=10):
    return [(x, y + position * size * 1.2, line, size) for position, line in enumerate(lines)]


def picture(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 600, 800)
