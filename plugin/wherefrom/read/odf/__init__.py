"""OpenDocument texts, spreadsheets and presentations. Libraries for them store hidden text and comments."""

from wherefrom.read.odf.documents import read_odf

__all__ = ["read_odf"]
