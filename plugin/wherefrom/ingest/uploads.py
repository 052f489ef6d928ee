"""A file that came with a name but no place, as from the page. It is known by that name, never by a path."""

from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from wherefrom import iris
from wherefrom.model.text import Document

UPLOADS = iris.BASE + "upload:"


@dataclass(frozen=True)
class Upload:
    path: Path  # a scratch copy, whose own name is random but for its ending
    name: str

    @property
    def location(self) -> str:
        return UPLOADS + quote(self.name, safe="")

    def named(self, document: Document) -> Document:
        return replace(
            document,
            iri=document.iri.replace(self.path.as_uri(), self.location),
            title=document.title.replace(self.path.name, self.name),
            location=self.location,
        )


def location_iri(document: Document) -> str:
    return document.location if document.location.startswith(UPLOADS) else Path(document.location).as_uri()
