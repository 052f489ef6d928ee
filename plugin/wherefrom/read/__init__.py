"""Files to documents: the first stage of ingest."""

from wherefrom.read.documents import read
from wherefrom.read.files import Unreadable, discover, file_iri

__all__ = ["Unreadable", "discover", "file_iri", "read"]
