"""Word's binary format and RTF, by anydoc.

anydoc finds their headings, lists, tables and notes, but takes hidden and deleted text for text, 10⁵ for 105
and a symbol for its code. So each file's characters are first made what they show.
"""

from wherefrom.read.legacy.doc import read_doc
from wherefrom.read.legacy.rtf import read_rtf, rtf_blocks

__all__ = ["read_doc", "read_rtf", "rtf_blocks"]
