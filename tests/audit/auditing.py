"""What the tests of seals, verification and erasure share."""

from pathlib import Path

import pyoxigraph

from chat_server import jsonl, offered, passage
from wherefrom import Wherefrom
from wherefrom.catalog.chunks import chunks_of
from wherefrom.catalog.edges import edges_in
from wherefrom.catalog.labels import extracted_labels
from wherefrom.model.edges import Answer, Candidate, Question, Retrieval, Selected, Selection
from wherefrom.trace.recorder import Recorder
from wherefrom.vocab import WF

# No run of four letters in it repeats or is ordinary, so compression leaves it as it is.
MARKER = "Qzjxvkwy"

SHARED = "Acme Ltd was founded in Leeds in 1990."
SECRET = f"{SHARED} Acme Ltd owns the {MARKER} Works. The {MARKER} Works makes anchors in Hull."
PUBLIC = f"# Leeds\n\n{SHARED} Leeds is a city in Yorkshire. Its canal reaches Liverpool."
GRAPH = """@prefix : <urn:example:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:aurora rdfs:label "Aurora" ; :tonnage 1.50 ; :builder :ardent . :ardent rdfs:label "Ardent Yards" .
"""


def opened(folder, **settings):
    return Wherefrom(folder, embedder="none", **settings)


def model(prompt):
    """A model that repeats all that it is shown, in every stage."""
    edges = offered(prompt) if "Edges:\n" in prompt else None
    if edges is None:
        subject, _, rest = passage(prompt).partition(" was ")
        record = {"type": "relationship", "subject": subject, "predicate": "seat", "object": "Leeds"}
        return jsonl(record, {"type": "unknown", "text": rest})
    if all(isinstance(edge.get("id"), str) for edge in edges):
        return jsonl(*({"id": edge["id"], "reasoning": str(edges)} for edge in edges[:4]), {"id": MARKER})
    words = " ".join(str(edges).replace("[", " ").replace("]", " ").replace(".", " ").split())
    return f"It says {words} [1]. Perhaps {words}."


def holders(folder, word=MARKER):
    """The files under a closed store's folder that hold the word, and the quads of its database that do."""
    word = word.lower()
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    found = [str(path) for path in files if word.encode() in path.read_bytes().lower() or word in path.name]
    return found + [
        str(quad) for quad in pyoxigraph.Store.read_only(str(folder)) if word in str(quad).lower()
    ]


def messages(app, **options):
    return [str(problem) for problem in app.verify(**options).problems]


def recorded(
    app, question, edges, *, answer=None, rejected=(), status="answered", replay_of=None, **selection
):
    """A real trace of these edges, whatever retrieval would have chosen."""
    record = Recorder(app.store, "explainability")
    retrieval = Retrieval(tuple(Candidate(edge, 1, "It is there.") for edge in (*edges, *rejected)))
    chosen = Selection(tuple(Selected(edge, "It says so.") for edge in edges), **selection)
    said = " ".join(f"{edge.quotes[0]} [{number}]" for number, edge in enumerate(edges, 1))
    record.session(Question(question), "default", None, replay_of)
    record.retrieval(retrieval)
    record.selection(retrieval, chosen)
    record.answer(Answer(answer or said, tuple(range(1, len(edges) + 1))), status)
    return record.trace()


def statements(app, words=""):
    """The edges of the current sentences that have these words."""
    collection = app.collection()
    chunks = [each.iri for each in chunks_of(collection, [version.iri for version in app.documents()])]
    edges = edges_in(collection, chunks, extracted_labels(collection))
    return [edge for edge in edges if edge.triple.predicate == WF.statement and words in edge.quotes[0]]


def quoting(app, words):
    return recorded(app, "What does it say?", statements(app, words)[:1])
