"""`verify` names what is wrong with documents, chunks, evidence and facts."""

import pyoxigraph
import pytest
from auditing import GRAPH, PUBLIC, SECRET, messages, opened

from support import tamper


@pytest.fixture(scope="module")
def quads(tmp_path_factory):
    folder, database = tmp_path_factory.mktemp("sources"), pyoxigraph.Store()
    files = {
        "secret.txt": SECRET,
        "public.md": PUBLIC + "\n\n# Trade\n\nWool was its trade.",
        "ships.ttl": GRAPH,
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    app = opened(database)
    app.ingest([folder / "secret.txt", folder / "public.md"])
    app.load(folder / "ships.ttl")
    assert "Liverpool" in app.ask("Where does the canal of Leeds reach?").answer
    assert app.verify().ok
    return list(database)


def changing(pattern, old, new):
    old, new = f"GRAPH ?g {{ {old} }}", f"GRAPH ?g {{ {new} }}"
    return f"DELETE {{ {old} }} INSERT {{ {new} }} WHERE {{ {old} {pattern} }}"


def retyping(scope, old, new):
    pattern = f'{scope} BIND(REPLACE(?text, "{old}", "{new}") AS ?new)'
    return changing(pattern, "?node tg:content ?text", "?node tg:content ?new")


def deleting(pattern, scope=""):
    return f"DELETE {{ GRAPH ?g {{ {pattern} }} }} WHERE {{ GRAPH ?g {{ {pattern} }} {scope} }}"


SOURCE = "FILTER NOT EXISTS { GRAPH ?t { ?node wf:inTrace ?session } }"
UNCITED = 'GRAPH ?h { ?subgraph tg:contains ?node ; prov:wasDerivedFrom/wf:inVersion/dc:title "secret.txt" }'
FACTS, LOADED = 'FILTER STRENDS(STR(?g), ":facts")', 'FILTER CONTAINS(STR(?g), ":loaded:")'


@pytest.mark.parametrize(
    ("update", "said"),
    [
        (retyping(SOURCE, "Liverpool", "Blackpool"), "no longer holds the quote"),
        (retyping(SOURCE, "Hull", "Bath"), "not what its edges were extracted from"),
        (retyping("GRAPH ?h { ?node a tg:Section }", "Wool", "Coal"), "not at its offset"),
        (
            changing(
                f"{UNCITED} BIND(?at + 1 AS ?to)",
                "?node tg:sourceCharOffset ?at",
                "?node tg:sourceCharOffset ?to",
            ),
            "not the one that was extracted",
        ),
        (
            changing(UNCITED, "?node tg:sourceCharLength ?length", "?node tg:sourceCharLength 9999"),
            "runs past the end",
        ),
        (deleting("?node tg:sourceCharOffset ?at", UNCITED), "must have one offset"),
        (deleting("?node ?p ?o", "GRAPH ?t { ?citation wf:evidence ?node }"), "was removed"),
        (deleting("?node ?p ?o", "GRAPH ?t { ?citation wf:fromVersion ?node }"), "was removed"),
        (deleting("?node ?p ?o", "GRAPH ?t { ?node tg:chunkIndex 2 }"), "no current evidence states"),
        (changing("", "?v wf:sha256 ?hash", f'?v wf:sha256 "{"0" * 64}"'), "title or hash"),
        (
            changing("", "?chunk tg:chunkIndex 1", "?chunk tg:chunkIndex 7"),
            "section or version was altered",
        ),
        (deleting('?version dc:title "secret.txt"'), "must have one title"),
        (deleting("?document wf:currentVersion ?version"), "either current or superseded"),
        (deleting("?s wf:mentions ?o", FACTS), "the fact"),
        (
            changing(FACTS, "?s wf:mentions ?o", "?s wf:mentions ?o . ?o wf:mentions ?s"),
            "no current evidence",
        ),
        (deleting("?s <urn:example:tonnage> ?o", LOADED), "removed or altered"),
        (
            changing(LOADED, "?s <urn:example:tonnage> ?o", "?s <urn:example:tonnage> ?o, 7"),
            "current file does not",
        ),
        (
            deleting("?node rdf:reifies ?edge", "GRAPH ?h { [] wf:factGraph [] ; tg:contains ?node }"),
            "lost its edge",
        ),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_a_changed_source_is_named(quads, update, said):
    database = pyoxigraph.Store()
    database.extend(quads)
    app = opened(database)
    tamper(app, update)
    assert any(said in message for message in messages(app)), messages(app)


def test_one_misshapen_document_is_found_among_many_that_are_like_it(write):
    app = opened(pyoxigraph.Store())
    app.ingest([write(f"{number}.txt", f"Depot {number} is in Leeds.") for number in range(12)])
    for number in (0, 5, 11):
        tamper(app, deleting("?version wf:kind ?kind", f'GRAPH ?g {{ ?version dc:title "{number}.txt" }}'))
    assert sum("must have one kind" in message for message in messages(app)) == 3
