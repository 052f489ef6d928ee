import pytest

from live_server import serving
from wherefrom import Wherefrom

POLICY = """# Purchasing

## Approval

The Audit Committee approves every change to the Purchasing Policy. Orders 🧾 above the limit go to the Board.

## Suppliers

Harbour Freight is a supplier based in Gdańsk.
"""

GRAPH = """@prefix ex: <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
ex:ports { ex:gda skos:prefLabel "Gdańsk"@en, "Danzig"@de ; ex:liesOn ex:Baltic_Sea }
ex:service ex:note "=1+1", "customer service", -5 ; ex:raw "bell\\u0007" .
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "policy.md").write_text(POLICY, "utf-8")
    (folder / "graph.trig").write_text(GRAPH, "utf-8")
    return folder


@pytest.fixture(scope="module")
def fill(files):
    def fill(app):
        app.ingest(files / "policy.md")
        app.load(files / "graph.trig")
        return app

    return fill


@pytest.fixture(scope="module")
def filled(tmp_path_factory, fill):
    with Wherefrom(tmp_path_factory.mktemp("store"), embedder="none") as app:
        yield fill(app)


@pytest.fixture(scope="module")
def url(filled):
    with serving(filled) as url:
        yield url
