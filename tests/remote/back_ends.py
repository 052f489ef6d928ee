"""The places in which a store can live, behind one face."""

from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import RdfFormat, parse

from servers import Server
from wherefrom import Wherefrom
from wherefrom.store.endpoint import Endpoint
from wherefrom.store.templates import PROLOGUE

NAMES = ("embedded", "oxigraph", "virtuoso", "jena")
TURTLE = """@prefix : <urn:example:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def settings(self):
        return {"store": self.path}

    @property
    def environment(self):
        return {"WHEREFROM_STORE": str(self.path)}


@dataclass(frozen=True)
class BackEnd:
    name: str
    home: Folder | Server

    def open(self, **settings):
        return Wherefrom(**{"embedder": "none"} | self.home.settings | settings)

    def emptied(self):
        with self.open() as app:
            app.drop()
        return self

    @property
    def environment(self):
        return self.home.environment | {"WHEREFROM_EMBEDDER": "none"}

    def select(self, query):
        """Asks the server itself, as its other users do."""
        return [tuple(row) for row in Endpoint(self.home.url).select(PROLOGUE + query)]

    def update(self, text):
        Endpoint(self.home.url, update_url=self.home.update_url).update(PROLOGUE + text)


def exported(app, path):
    app.export(path)
    return set(parse(path=path, format=RdfFormat.N_QUADS))


def problems(app):
    return [str(problem) for problem in app.verify().problems]


def quotes(trace):
    return [item.quote for chosen in trace.edges for item in chosen.edge.evidence]


def gist(trace):
    """All that does not name the session or its time, nor is written in the server's dialect."""
    found = trace.to_json()
    edges = [{key: value for key, value in edge.items() if key != "iri"} for edge in found["edges"]]
    candidates = [(candidate.triple, candidate.score) for candidate in trace.candidates]
    return found | {"session": None, "asked": None, "query": None, "edges": edges, "candidates": candidates}
