"""The endpoint's SPARQL Service Description."""

from pyoxigraph import BlankNode, NamedNode, Triple, serialize

from wherefrom.query.formats import FORMATS, GRAPHS
from wherefrom.query.functions import FUNCTIONS
from wherefrom.query.model import Result
from wherefrom.vocab import RDF, WF, Namespace

SD = Namespace("http://www.w3.org/ns/sparql-service-description#")


def description(endpoint: str, formats: list[str]) -> Result:
    """In the first of the formats that can hold a graph, else in Turtle."""
    service = BlankNode()
    statements = [
        (RDF.type, SD.Service),
        (SD.endpoint, NamedNode(endpoint)),
        (SD.supportedLanguage, SD.SPARQL11Query),
        (SD.feature, SD.UnionDefaultGraph),
        *((SD.resultFormat, NamedNode(iri)) for iri in dict.fromkeys(item.iri for item in FORMATS.values())),
        *((SD.extensionFunction, function) for function in FUNCTIONS),
    ]
    name = next((name for name in formats if name in GRAPHS), "turtle")
    triples = [Triple(service, predicate, value) for predicate, value in statements]
    body = serialize(triples, format=GRAPHS[name], prefixes={"sd": SD.base, "wf": WF.base})
    return Result(name, body or b"")
