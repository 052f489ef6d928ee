"""Ingest, revise, load, ask, forget, export and restore, in random order, on disk."""

import shutil
import tempfile
from pathlib import Path

import pyoxigraph
from auditing import holders, opened
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from support import all_quads
from wherefrom.model.trace import REDACTED

# Each file has a word of its own, which must be gone once it is forgotten.
MARKERS = {"mill.txt": "Qzjxvk", "port.md": "Wvkqzj", "yard.txt": "Xjqwzv", "ships.ttl": "Zkvxqj"}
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


def put(app, path):
    assert not (app.load if path.suffix == ".ttl" else app.ingest)(path).failures


class AuditTrail(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.restores = 0
        self.app = opened(self.folder / "store0")
        self.current = set()
        self.traces = {}
        self.head = None

    def teardown(self):
        self.app.close()
        shutil.rmtree(self.folder)

    @initialize(chosen=picks)
    def begin(self, chosen):
        self.ingest_or_revise("mill.txt", chosen)
        self.ingest_or_revise("port.md", [0, 3])
        self.ask(QUESTIONS[0])

    @rule(name=st.sampled_from(sorted(MARKERS)), chosen=picks)
    def ingest_or_revise(self, name, chosen):
        path, marker = self.folder / name, MARKERS[name]
        if path.suffix == ".ttl":
            lines = ["@prefix : <urn:example:> .", f':aurora :code "{marker}" .']
            lines += (TRIPLES[pick % len(TRIPLES)] for pick in chosen)
        else:  # in Markdown, sections, so that a revision keeps some chunks
            lines = [f"{marker} is a depot in Leeds."]
            lines += (
                f"## Part {pick % 2}\n\n" * (name == "port.md") + SENTENCES[pick % 5] for pick in chosen
            )
        path.write_text("\n\n".join(lines))
        put(self.app, path)
        self.current.add(name)

    @rule(question=st.sampled_from(QUESTIONS))
    def ask(self, question):
        trace = self.app.ask(question)
        self.traces[trace.session] = trace

    @precondition(lambda self: self.current)
    @rule(pick=st.integers(0, 11))
    def forget_a_document(self, pick):
        name = sorted(self.current)[pick % len(self.current)]
        self.current.remove(name)
        self._redacted(self.app.forget(self.folder / name), (self.folder / name).as_uri())
        self.app.close()
        assert holders(self.app.store.folder, MARKERS[name]) == []

    @rule(pick=st.integers(0, 11))
    def forget_a_session(self, pick):
        session = list(self.traces)[pick % len(self.traces)]
        self._redacted(self.app.forget(session), None)
        assert self.traces[session].question.text == REDACTED

    def _redacted(self, erasure, document):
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
        for name in self.current:
            put(fresh, self.folder / name)
        assert live_facts(self.app) == live_facts(fresh)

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
