"""`export --owl`: a trace or a collection as one RDF 1.1 file, in OWL 2 DL, for Protégé."""

from pathlib import Path

import pyoxigraph
from pyoxigraph import RdfFormat

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.errors import UsageError
from wherefrom.iris import TraceIris
from wherefrom.owl.contents import add_collection, add_trace
from wherefrom.owl.document import OwlDocument
from wherefrom.store import export_files
from wherefrom.vocab import DC, OWL, PREFIXES, PROV, RDF, RDFS, SKOS, TG, WF, XSD

_FORMATS = dict.fromkeys(("", ".owl", ".rdf", ".xml"), RdfFormat.RDF_XML) | {".ttl": RdfFormat.TURTLE}
_USED = {namespace.base for namespace in (DC, OWL, PROV, RDF, RDFS, SKOS, TG, WF, XSD)}


def export_owl(
    collection: Collection, path: Path, session: TraceIris | None, *, rejected: bool = False
) -> None:
    """Writes one trace, whichever collection it asked, or else the current versions of `collection`.
    A trace's `rejected` candidates would outnumber all else in it."""
    format = _FORMATS.get(export_files.suffix_of(path))
    if format is None:
        raise UsageError(f"{path} must end in .owl or .rdf for RDF/XML, or in .ttl for Turtle")
    xml = format == RdfFormat.RDF_XML
    document = OwlDocument(xml=xml)
    with collection.store.reading():
        if session:
            add_trace(document, collection.store, session, rejected=rejected)
        else:
            add_collection(document, collection)
    about = session.session if session else collection.graphs.collection
    title = f"wherefrom trace {session.uuid}" if session else f"wherefrom collection {collection.name}"
    prefixes = {prefix: base for prefix, base in PREFIXES.items() if base in _USED}
    triples = document.triples(iris.minted("export", about), title)
    written = pyoxigraph.serialize(triples, format=format, prefixes=prefixes)
    assert written is not None
    with export_files.replacing(path, export_files.OWL) as output:
        # An XML parser would read a bare carriage return as a line feed.
        output.write(written.replace(b"\r", b"&#13;") if xml else written)
