"""Answering from graphs that are kept elsewhere."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from wherefrom.api.questions import Questions
from wherefrom.errors import UsageError
from wherefrom.ingest.report import Progress, no_progress
from wherefrom.store.embedded import EmbeddedStore

if TYPE_CHECKING:
    from wherefrom.ask import Messages
    from wherefrom.attach.register import Attached


class Attach(Questions):
    """Without a URL, each operation is about the application's own graphs in the pyoxigraph store it passed in."""

    _host_is_known = False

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

        register.detach(self.collection(collection), location_of(url))
        self.retriever(self.collection(collection).name).warm()

    def events(self, question: str, **options: Any) -> Messages:
        if isinstance(self.store, EmbeddedStore) and not self._host_is_known:
            self._attach_host()
        return super().events(question, **options)

    def _attach_host(self) -> None:
        """On the first question, unless the application has attached or detached its graphs itself."""
        from wherefrom.catalog.versions import versions_by
        from wherefrom.retrieve.graph.live.attachment import HOST
        from wherefrom.retrieve.graph.live.host import own_quads

        with self.store.writing():
            if own_quads(self.store, 1):
                if not versions_by(self._writable(None), "document", [HOST]):
                    self.attach()
                self._host_is_known = True
