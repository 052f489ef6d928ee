"""`attach` and `detach`: records an endpoint as a version, and keeps its label index in the store."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyoxigraph import NamedNode

from wherefrom import iris
from wherefrom.attach.predicates import count_predicates
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import versions_by
from wherefrom.errors import NotFoundError, UsageError
from wherefrom.ingest.commit import NewVersion, commit, draft, latest, publish
from wherefrom.model.report import Progress, no_progress
from wherefrom.retrieve.graph.live import pages
from wherefrom.retrieve.graph.live.attachment import (
    DEFAULT_GRAPH,
    HOST,
    Attachment,
    attachments,
    graphs_named,
)
from wherefrom.retrieve.graph.live.host import own_quads
from wherefrom.retrieve.graph.live.reader import AttachedReader, origin
from wherefrom.store import format
from wherefrom.store.describe import describe
from wherefrom.store.transport import EndpointRefusedError
from wherefrom.vocab import WF


@dataclass(frozen=True)
class Attached:
    url: str
    changed: bool  # false if it was attached already, in the same way
    include: tuple[str, ...]
    exclude: tuple[str, ...]


def wanted(
    collection: Collection, location: NamedNode, include: Sequence[str], exclude: Sequence[str]
) -> Attachment:
    """An exclusion lasts until the graph is detached, so that a refresh cannot undo it by leaving it out."""
    before = current(collection).get(location, Attachment(location))
    settings = collection.store.settings
    excluded = graphs_named(exclude, *before.exclude)
    attachment = Attachment(
        location,
        graphs_named(include) or before.include,
        excluded,
        takes_credentials=location != HOST and bool(settings.attach_user or settings.attach_token),
    )
    if attachment.include and set(attachment.include) <= set(excluded):
        raise UsageError(
            "every graph that is included is also excluded; `wherefrom detach` clears both lists"
        )
    return replace(attachment, reads_default=attachment.allows_default)


def current(collection: Collection) -> dict[NamedNode, Attachment]:
    """By location."""
    rows = collection.select("graph/sources.rq", current=True) if collection.store.exists() else []
    return {each.location: each for each in attachments(rows).values()}


def attach(collection: Collection, attachment: Attachment, *, refresh: bool, progress: Progress) -> Attached:
    location = attachment.location
    before = current(collection).get(location)
    unprobed = before and replace(before, reads_default=attachment.reads_default, refuses_graph=False)
    changed = refresh or unprobed != attachment
    if changed:
        _check_credentials(collection, attachment)
        if location != HOST:
            attachment = _probed(AttachedReader(collection.store, attachment), before)
        format.initialise(collection.store)
        previous = latest(collection, [location]).get(location)
        title = "the application's own graphs" if location == HOST else location.value
        new = draft(collection, location, previous, kind="attached", title=title, location=location.value)
        new = replace(new, header=(*attachment.quads(collection.graphs.provenance, new.iri), *new.header))

        def stage() -> None:
            if location != HOST:
                _store_pages(collection, AttachedReader(collection.store, attachment), new, progress)

        publish(collection, [new], stage)
    _drop_old_pages(collection, location)
    include, exclude = (
        tuple("default" if graph == DEFAULT_GRAPH else graph.value for graph in graphs)
        for graphs in (attachment.include, attachment.exclude)
    )
    return Attached(location.value, changed, include, exclude)


def attach_host(collection: Collection) -> bool:
    """Attaches an application's own graphs, unless it did so or detached them. False if it has none."""
    with collection.store.writing():
        if not own_quads(collection.store, 1):
            return False
        if not versions_by(collection, "document", [HOST]):
            attach(collection, wanted(collection, HOST, (), ()), refresh=False, progress=no_progress)
        return True


def detach(collection: Collection, location: NamedNode) -> None:
    if location not in current(collection):
        raise NotFoundError(f"{location.value} is not attached to the collection '{collection.name}'")
    commit(collection, [], retired=[location])
    _drop_old_pages(collection, location)


def _check_credentials(collection: Collection, attachment: Attachment) -> None:
    """There is one set of credentials, so there can be only one host that it is sent to."""
    if attachment.takes_credentials and collection.store.exists():
        hosts = {origin(row["location"]) for row in collection.select("attach/credentials.rq")}
        if others := sorted(hosts - {origin(attachment.location)}):
            raise UsageError(
                f"the WHEREFROM_ATTACH_ credentials of this store belong to {others[0]}; "
                "unset them to attach an open endpoint, or detach that one first"
            )


def _probed(reader: AttachedReader, before: Attachment | None) -> Attachment:
    """A misspelt exclusion would hide nothing, so a graph that is newly named must be there."""
    attachment, scope = reader.attachment, reader.attachment.scope
    known = {*before.include, *before.exclude} if before else set()
    if named := [graph for graph in (*scope.include, *scope.exclude) if graph not in known]:
        found = {row["g"] for row in reader.select("attach/named-graphs.rq", graphs=named)}
        if missing := [graph for graph in named if graph not in found]:
            raise NotFoundError(
                f"{attachment.location.value} has no graph {missing[0].value}; check its spelling"
            )
    if scope.default and not (scope.include or scope.exclude) and _refuses_graph(reader):
        return replace(attachment, refuses_graph=True)
    return replace(attachment, reads_default=scope.default and bool(reader.select("attach/default-graph.rq")))


def _refuses_graph(reader: AttachedReader) -> bool:
    """Asked even for `--include default`: elsewhere, only GRAPH keeps a union's named graphs out."""
    try:
        reader.select("attach/takes-graph.rq")
    except EndpointRefusedError:
        return True
    return False


def _store_pages(collection: Collection, reader: AttachedReader, new: NewVersion, progress: Progress) -> None:
    """Goes on from the pages that an attach of the same graphs left when it was cut short."""
    graphs, scope = collection.graphs, iris.digest(reader.attachment.scope)

    def node(number: int) -> NamedNode:
        return iris.child(new.iri, "labels", number)

    def store(number: int, content: str) -> None:
        owner = describe(graphs.provenance, node(number), (WF.inVersion, new.iri))
        collection.store.add([*owner, *describe(graphs.index, node(number), (WF.labelPage, content))])

    stored = {
        row["page"]: row["content"].value for row in collection.select("attach/pages.rq", version=new.iri)
    }
    head = json.loads(stored.get(node(0), "{}"))
    if head.get("scope") != scope:
        collection.update("attach/drop-pages.ru", version=new.iri)
        stored, head = {}, {"scope": scope, "counts": count_predicates(reader)}
        if not head["counts"]:
            raise NotFoundError(f"{new.document.value} holds no triples in the graphs that may be read")
        head["rows"] = pages.page_size(head["counts"], reader)
        store(0, json.dumps(head))
    plan, page_reader = pages.plan(head["counts"], head["rows"]), pages.PageReader(reader, head["rows"])
    for number, page in enumerate(plan, 1):
        if node(number) not in stored:
            store(number, page_reader.read(page))
        progress("pages", number, len(plan))


def _drop_old_pages(collection: Collection, location: NamedNode) -> None:
    for version in versions_by(collection, "document", [location]):
        if version.until and location != HOST:
            collection.update("attach/drop-pages.ru", version=version.iri)
    collection.store.flush()
