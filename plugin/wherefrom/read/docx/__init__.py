"""DOCX, read from its XML, since libraries for it pass over insertions, content controls and footnotes."""

from wherefrom.read.docx.body import read_docx

__all__ = ["read_docx"]
