"""Ingest, revise, reorder, move, delete, load, ask, forget, export and restore, in random order, on disk."""

import shutil
import tempfile
from pathlib import Path

import pyoxigraph
from auditing import holders, opened, recorded, statements
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from support import all_quads
from wherefrom.model.trace import REDACTED

# Each file has a word of its own, which must be gone once it is forgotten.
MARKERS = {"mill.txt": "Qzjxvk", "port.md": "Wvkqzj", "yard.md": "Xjqwzv", "ships.ttl": "Zkvxqj"}
SENTENCES = [
    "Acme Ltd was founded in Leeds.",
    "Leeds is a city in Yorkshire.",
    "Acme Ltd owns Ardent Yards.",
    "Ardent Yards is located in Hull.",
    "Contractors may not accept gifts unless approved.",
]
TRIPLES = [
    ":aurora :builder :ardent .",
    ":aurora :tonnage 1.50 .",
    ':ardent :motto "Steady"@en .',
    "[] :about :aurora .",
]
QUESTIONS = ["Where was Acme Ltd founded?", "Who is the builder of aurora?", "Where is Ardent Yards?"]
QUESTIONS += [f"What is {marker}?" for marker in MARKERS.values()]

picks = st.lists(st.integers(0, 19), max_size=3)


def live_facts(app):
    """A loaded file's graph is named after its version, so only the role of a graph is compared."""
    roles = ((quad, quad.graph_name.value.split(":")[-2:]) for quad in all_quads(app))
    return {(quad.triple, role[0]) for quad, role in roles if role[1] == "facts" or role[0] == "loaded"}


def sections(path):
    """What stands under each heading of a file that this test wrote."""
    top, *rest = path.read_text().split("\n\n## ")
    return {None: top, **dict(section.split("\n\n", 1) for section in rest)}


class AuditTrail(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.restores = 0
        self.app = opened(self.folder / "store0")
        self.docs = self.folder / "docs"
        self.docs.mkdir()
        (self.docs / "anchor.txt").write_text("An empty folder retires nothing.")
        self.places = {name: Path(name) for name in MARKERS}  # within `docs`
        self.current, self.stored = set(), {}  # with the IRI that each has in the store
        self.contexts = {}  # the section around each quote, when it was cited
        self.traces = {}
        self.head = None

    def teardown(self):
        self.app.close()
        shutil.rmtree(self.folder)

    @initialize(chosen=picks)
    def begin(self, chosen):
        self.ingest_or_revise("mill.txt", chosen)
        self.ingest_or_revise("port.md", [0, 3, 14])
        self.ask(QUESTIONS[0])
        for pick in (1, 3):
            self.cite_any_sentence(pick)

    def path(self, name):
        return self.folder / name if name.endswith(".ttl") else self.docs / self.places[name]

    def follow(self):
        """Whatever has happened to a file, it is the document that it was."""
        assert not self.app.ingest(self.docs).failures
        if "ships.ttl" in self.current:
            assert not self.app.load(self.path("ships.ttl")).failures
        found = {version.location: version.document.value for version in self.app.documents()}
        assert len(found) == len(self.current) + 1
        for name in self.current:
            assert (
                self.stored.setdefault(name, found[self.path(name).as_uri()])
                == found[self.path(name).as_uri()]
            )

    def texts(self):
        return sorted(self.current - {"ships.ttl"})

    @rule(name=st.sampled_from(sorted(MARKERS)), chosen=picks)
    def ingest_or_revise(self, name, chosen):
        marker = MARKERS[name]
        if name.endswith(".ttl"):
            lines = ["@prefix : <urn:example:> .", f':aurora :code "{marker}" .']
            lines += (TRIPLES[pick % len(TRIPLES)] for pick in chosen)
        else:  # in Markdown, sections, so that a revision keeps some chunks
            lines = [f"{marker} is a depot in Leeds."]
            for heading, pick in zip(("North", "South", "East"), chosen, strict=False):
                lines += [f"## {heading}"] * name.endswith(".md") + [
                    SENTENCES[pick % 5],
                    *[SENTENCES[pick % 3]] * (pick > 9),
                ]
        self.path(name).parent.mkdir(exist_ok=True)
        self.path(name).write_text("\n\n".join(lines))
        if (
            name in self.stored
            and name not in self.current
            and self.stored[name] not in self.at(self.path(name))
        ):
            self.forget(name)  # a deleted file's folder has since been renamed, so this is another document
            return
        self.current.add(name)
        self.follow()

    def at(self, path):
        latest = {each.document.value: each.location for each in self.app.documents(history=True)}
        return {document for document, location in latest.items() if location == path.as_uri()}

    @precondition(lambda self: self.texts())
    @rule(pick=st.integers(0, 11), what=st.sampled_from(["sections", "headings", "addition"]))
    def rearrange(self, pick, what):
        path = self.path(self.texts()[pick % len(self.texts())])
        (_, top), *rest = sections(path).items()
        headings, bodies = [heading for heading, _ in rest], [body for _, body in rest]
        rest = zip(
            headings if what == "addition" else headings[::-1],
            bodies[::-1] if what == "sections" else bodies,
            strict=True,
        )
        text = "\n\n## ".join([top, *(f"{heading}\n\n{body}" for heading, body in rest)])
        path.write_text(text + "\n\nThis ended in March." * (what == "addition"))
        self.follow()

    @precondition(lambda self: self.texts())
    @rule(pick=st.integers(0, 11), what=st.sampled_from(["rename", "move", "delete", "rename the folder"]))
    def shuffle_files(self, pick, what):
        name = self.texts()[pick % len(self.texts())]
        path = self.path(name)
        if what == "delete":
            path.unlink()
            self.current.remove(name)
        elif what == "rename the folder":
            self.docs = self.docs.rename(f"{self.docs}x")
        else:
            self.places[name] = Path(f"in{pick}" if what == "move" else "", f"x{path.name}")
            self.path(name).parent.mkdir(exist_ok=True)
            path.rename(self.path(name))
        self.follow()

    @rule(question=st.sampled_from(QUESTIONS))
    def ask(self, question):
        self.keep(self.app.ask(question))

    @rule(pick=st.integers(0, 19))
    def cite_any_sentence(self, pick):
        edges = sorted(statements(self.app), key=lambda edge: edge.quotes)
        self.keep(recorded(self.app, "What is said?", [edges[pick % len(edges)]]))

    def keep(self, trace):
        self.traces[trace.session] = trace
        for _, name, item in self.quoted(trace):
            self.contexts[item.version, item.section] = sections(self.path(name))[item.section]

    def quoted(self, trace):
        names = {document: name for name, document in self.stored.items()}
        for index, chosen in enumerate(trace.edges):
            for place, item in enumerate(chosen.edge.evidence):
                if item.quote and item.document.value in names:
                    yield (index, place), names[item.document.value], item

    @precondition(lambda self: self.stored)
    @rule(pick=st.integers(0, 11))
    def forget_a_document(self, pick):
        self.forget(sorted(self.stored)[pick % len(self.stored)])

    def forget(self, name):
        document = self.stored.pop(name)
        self._redacted(self.app.forget(self.path(name) if name in self.current else document), document)
        self.path(name).unlink(missing_ok=True)
        self.current.discard(name)
        self.app.close()
        assert holders(self.app.store.folder, MARKERS[name]) == []

    @rule(pick=st.integers(0, 11))
    def forget_a_session(self, pick):
        session = list(self.traces)[pick % len(self.traces)]
        self._redacted(self.app.forget(session), None)
        assert self.traces[session].question.text == REDACTED

    def _redacted(self, erasure, document):
        for session in erasure.trimmed:
            before, after = self.traces[session], self.app.explain(session)
            assert (after.question, after.answer, after.redacted) == (before.question, before.answer, None)
            self.traces[session] = after
        for session in erasure.sessions:
            before, after = self.traces[session], self.app.explain(session)
            assert after.redacted and (after.status, after.started) == (before.status, before.started)
            for old, new in zip(before.edges, after.edges, strict=True):
                for was, now in zip(old.edge.evidence, new.edge.evidence, strict=True):
                    erased = document in (None, was.document.value)
                    assert (now.title, now.quote) == (REDACTED, None) if erased else now == was
            self.traces[session] = after

    @rule()
    def export_and_restore(self):
        self.app.export(self.folder / "all.nq")
        self.app.close()
        self.restores += 1
        self.app = opened(self.folder / f"store{self.restores}")
        self.app.restore(self.folder / "all.nq")

    @invariant()
    def the_live_facts_are_those_of_a_fresh_store(self):
        fresh = opened(pyoxigraph.Store())
        fresh.ingest(self.docs)
        if "ships.ttl" in self.current:
            fresh.load(self.path("ships.ttl"))
        assert live_facts(self.app) == live_facts(fresh)

    @invariant()
    def a_quote_is_stale_exactly_if_its_section_is_not_what_it_was(self):
        listed = {each.session for each in self.app.sessions(stale=True)}
        for session, trace in self.traces.items():
            marks = self.app.marks(trace)
            for key, name, item in self.quoted(trace):
                now = sections(self.path(name)).get(item.section) if name in self.current else None
                changed = now != self.contexts[item.version, item.section]
                assert (key in marks and marks[key].stale) == changed
                assert session in listed or not changed

    @invariant()
    def every_old_trace_reads_as_it_did(self):
        assert {session: self.app.explain(session) for session in self.traces} == self.traces

    @invariant()
    def verify_passes_and_the_last_head_still_holds(self):
        found = self.app.verify(head=self.head)
        assert (found.problems, found.sealed) == ((), len(self.traces))
        self.head = found.head


TestAuditTrail = AuditTrail.TestCase
TestAuditTrail.settings = settings(max_examples=6, stateful_step_count=10, phases=[Phase.generate])
