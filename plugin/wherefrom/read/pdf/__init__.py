"""PDF and scans: glyphs to words, lines, columns and paragraphs, one part a page."""

from wherefrom.read.pdf.files import read_image, read_pdf

__all__ = ["read_image", "read_pdf"]
