"""A small file is indexed on top of the large ones, and must be known as well as if it were among them."""

import random

import pytest
from pyoxigraph import Literal, NamedNode

from wherefrom import Wherefrom
from wherefrom.model.edges import Question

PREFIXES = "@prefix : <urn:x:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
LARGE = 40


def triples(chance, count):
    def node():
        return f":n{chance.randrange(25)}"

    forms = (
        lambda: f"{node()} :p{chance.randrange(4)} {node()} .",
        lambda: f"{node()} :v{chance.randrange(3)} {chance.choice(['1', '2', '3.5', repr('red')])} .",
        lambda: f"{node()} a :C{chance.randrange(5)} .",
        lambda: f"{node()} rdfs:label 'name {chance.choice(['ash', 'elm', 'oak'])}' .",
        lambda: f":C{chance.randrange(3, 6)} rdfs:subClassOf :C{chance.randrange(3)} .",
    )
    return PREFIXES + "\n".join(chance.choices(forms, (5, 3, 3, 2, 0.3))[0]() for _ in range(count))


def index_of(app):
    return app.retriever("default").graph.graphs(Question("?"), app.collection().state()).index


def known(index):
    """Without the numbers of the roles, which depend on the order of indexing."""
    schema = index.schema
    terms = {role: schema.step(role) if role >= 0 else schema.term(role) for role in schema.askable}
    nodes = [*(NamedNode(f"urn:x:n{each}") for each in range(25)), Literal(1), Literal("red")]
    roles = {
        term: (
            (schema.nodes(role), schema.fan_out(role), schema.spread(role), schema.widest(role)),
            (schema.is_named(role), schema.profile(role)),
            {terms[other]: (schema.fit(role, other), schema.is_always(role, other)) for other in terms},
        )
        for role, term in terms.items()
    }
    names = set(index.spelt(["name ash", "name oak", "red"], 50)), set(index.containing(["elm"], 50))
    return roles, index.outlines(nodes), names, index.classes, index.predicates


@pytest.mark.parametrize("seed", range(12))
def test_an_overlay_knows_what_one_index_would(seed, tmp_path, write, monkeypatch):
    chance = random.Random(seed)
    files = [write(f"{size}.ttl", triples(chance, size)) for size in (chance.randrange(60, 150), 9, 20)]
    with Wherefrom(tmp_path / "one", embedder="none") as app:
        app.load(files)
        whole = index_of(app)
    monkeypatch.setattr("wherefrom.retrieve.graph.loaded._LARGE", LARGE)
    with Wherefrom(tmp_path / "two", embedder="none") as app:
        app.load(files[0])
        (under,) = (tmp_path / "two/cache").iterdir()
        written = under.stat().st_mtime_ns
        for file in files[1:]:
            app.load(file)
        assert under.stat().st_mtime_ns == written and len(list(under.parent.iterdir())) == 2
    with Wherefrom(tmp_path / "two", embedder="none") as app:
        overlaid = index_of(app)
    assert known(overlaid) == known(whole)
    for predicate in whole.predicates:
        assert (overlaid.schema.depth(predicate) or 0) >= (whole.schema.depth(predicate) or 0)


def test_a_question_joins_a_small_file_to_a_large_one(app, write, monkeypatch):
    monkeypatch.setattr("wherefrom.retrieve.graph.loaded._LARGE", LARGE)
    ships = (f":s{n} a :Ship ; rdfs:label 'Vessel {n}' ; :builder :y{n % 7} ." for n in range(30))
    app.load(write("ships.ttl", PREFIXES + "\n".join(ships) + ":y3 rdfs:label 'Ardent' ."))
    app.load(write("captains.ttl", PREFIXES + ":s10 :captain :ida . :ida rdfs:label 'Ida Holm' ."))
    assert app.ask("Who is the builder of the ship whose captain is Ida Holm?").values == ("Ardent",)
    app.load(write("captains.ttl", PREFIXES + ":s10 :captain :ove . :ove rdfs:label 'Ove Lind' ."))
    assert app.ask("Who is the captain of Vessel 10?").values == ("Ove Lind",)
    assert app.ask("Which ship has the captain Ida Holm?").status != "answered"
