"""PDF: glyphs to words, lines, columns and paragraphs, one part a page."""

from wherefrom.read.pdf.pages import read_pdf

__all__ = ["read_pdf"]
