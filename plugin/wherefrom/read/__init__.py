"""Files to documents: the first stage of ingest."""

from wherefrom.read.documents import read
from wherefrom.read.encodings import check_encoding, is_unicode
from wherefrom.read.files import Unreadable, discover, file_iri
from wherefrom.read.versions import is_outdated

__all__ = ["Unreadable", "check_encoding", "discover", "file_iri", "is_outdated", "is_unicode", "read"]
