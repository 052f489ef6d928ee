"""Answering from graphs that are kept elsewhere."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wherefrom.api.base import Base
from wherefrom.errors import UsageError
from wherefrom.model.report import Progress, no_progress
from wherefrom.store.embedded import EmbeddedStore

if TYPE_CHECKING:
    from wherefrom.attach.register import Attached


class Attach(Base):
    """Without a URL, each is about the application's own graphs, in the pyoxigraph store it passed in."""

    def attach(
        self,
        url: str | None = None,
        *,
        collection: str | None = None,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        refresh: bool = False,
        progress: Progress = no_progress,
    ) -> Attached:
        """Answers from a SPARQL endpoint too, which is only ever read. `refresh` reads its names again."""
        from wherefrom.attach import register
        from wherefrom.retrieve.graph.live.reader import location_of

        if url is None and not isinstance(self.store, EmbeddedStore):
            raise UsageError("attach needs a URL, unless the store is an open pyoxigraph.Store")
        target = self._writable(collection)
        wanted = register.wanted(target, location_of(url), include, exclude)
        attached = register.attach(target, wanted, refresh=refresh, progress=progress)
        self.retriever(target.name).warm()
        return attached

    def attach_queries(
        self,
        url: str,
        *,
        collection: str | None = None,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
    ) -> list[str]:
        """`attach --show-queries`: what the endpoint would be sent. Nothing is sent or stored."""
        from wherefrom.attach import register, review
        from wherefrom.retrieve.graph.live.reader import location_of

        wanted = register.wanted(self._writable(collection), location_of(url), include, exclude)
        return review.queries(self.store.templates, wanted)

    def detach(self, url: str | None = None, *, collection: str | None = None) -> None:
        """Stops answering from an endpoint, and removes its label index. Old traces stay as they are."""
        from wherefrom.attach import register
        from wherefrom.retrieve.graph.live.reader import location_of

        source = self.collection(collection)
        register.detach(source, location_of(url))
        self.retriever(source.name).warm()  # which removes the cached names
