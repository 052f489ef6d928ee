"""Sends queries to an attached graph. Nothing here can send an update."""

from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from wherefrom.errors import UsageError
from wherefrom.retrieve.graph.live.attachment import HOST, Attachment
from wherefrom.store import Row, Store


class AttachedReader:
    """Safe to use from several threads."""

    def __init__(self, store: Store, attachment: Attachment) -> None:
        self.attachment = attachment
        self._store = store
        self._endpoint = None
        if attachment.location != HOST:
            from wherefrom.store.attached import AttachedEndpoint

            self._endpoint = AttachedEndpoint(
                attachment.location.value, store.settings, takes_credentials=attachment.takes_credentials
            )

    def sends_at_once(self, rows: int) -> bool:
        return self._endpoint is None or self._endpoint.sends_at_once(rows)

    def select(self, template: str, /, **values: object) -> list[Row]:
        if self._endpoint is None:
            return self._store.select(template, **values)
        return self._endpoint.select(self._store.templates.render(template, **values))


def location_of(url: str | None) -> NamedNode:
    if url is None:
        return HOST
    from wherefrom.store.transport import check_url

    url = url.strip()
    if "@" in url.partition("//")[2].partition("/")[0] or "?" in url:
        raise UsageError(
            "an attached URL is stored, so it must hold no credentials or parameters; "
            "set WHEREFROM_ATTACH_USER and WHEREFROM_ATTACH_PASSWORD, or WHEREFROM_ATTACH_TOKEN, "
            "and choose graphs with --include"
        )
    try:
        if not url.lower().startswith(("http://", "https://")):
            raise ValueError(url)
        check_url(url)
        return NamedNode(url)
    except ValueError:
        raise UsageError(
            "attach takes the http or https URL of a SPARQL endpoint; `load` takes files"
        ) from None


def origin(location: NamedNode) -> str:
    parts = urlsplit(location.value)
    return f"{parts.scheme}://{parts.netloc}".lower()
