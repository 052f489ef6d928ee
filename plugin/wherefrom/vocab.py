"""The namespaces that wherefrom writes. ontology/ declares each term, and a test holds the two together."""

from pyoxigraph import NamedNode


class Namespace:
    """`TG.query` is the node `https://trustgraph.ai/ns/query`."""

    def __init__(self, base: str) -> None:
        self.base = base

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("_"):
            raise AttributeError(name)
        node = self.__dict__[name] = NamedNode(self.base + name)
        return node


DC = Namespace("http://purl.org/dc/elements/1.1/")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
PROV = Namespace("http://www.w3.org/ns/prov#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
TG = Namespace("https://trustgraph.ai/ns/")
WF = Namespace("urn:wherefrom:ns:")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")

# Declared for every template and for users' own queries.
PREFIXES = {
    "dc": DC.base,
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "owl": OWL.base,
    "prov": PROV.base,
    "rdf": RDF.base,
    "rdfs": RDFS.base,
    "schema": "https://schema.org/",
    "skos": SKOS.base,
    "tg": TG.base,
    "wf": WF.base,
    "xsd": XSD.base,
}

# The predicates of extracted facts that have a fixed IRI. Their labels need no stored triple.
PREDICATE_LABELS = {
    RDF.type: "type",
    SKOS.definition: "definition",
    WF.mentions: "mentions",
    WF.statement: "statement",
}
