from concurrent.futures import ThreadPoolExecutor

import pyoxigraph
import pytest
from auditing import GRAPH, PUBLIC, SECRET, messages, model, opened
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad, Triple

from chat_server import ChatServer, Failure
from support import all_quads, rows, run, tamper
from wherefrom.audit import seal_of, verify_trace
from wherefrom.audit.chain import SealChain
from wherefrom.errors import UsageError
from wherefrom.model.trace import QuestionError
from wherefrom.trace.digest import canonical, content_digest
from wherefrom.trace.read import quads_of
from wherefrom.trace.seal import SEALS, Heads, Seal, head_quads
from wherefrom.vocab import RDF, TG, WF, XSD

QUESTION = "Where was Acme Ltd founded?"


@pytest.fixture
def app(tmp_path, write):
    with opened(tmp_path / "store") as app:
        app.ingest([write("secret.txt", SECRET), write("public.md", PUBLIC)])
        yield app


def changed(term):
    if isinstance(term, Triple):
        return Triple(term.subject, term.predicate, changed(term.object))
    if isinstance(term, NamedNode):
        return NamedNode(term.value + "0")
    if term.datatype == XSD.dateTime:
        return Literal("1" + term.value[1:], datatype=term.datatype)
    return Literal(term.value + "1", datatype=term.datatype)


def assert_every_quad_counts(app, iris):
    """Works on a copy in memory, where two thousand writes are quick."""
    database = pyoxigraph.Store()
    database.extend(all_quads(app))
    copy = opened(database)
    seals = list(database.quads_for_pattern(None, None, None, SEALS))
    quads = set(quads_of(copy.store, iris))
    assert len(quads) > 100 and not verify_trace(copy.store, iris)
    for quad in [*quads, *seals]:
        for replacement in (None, Quad(quad.subject, quad.predicate, changed(quad.object), quad.graph_name)):
            database.remove(quad)
            if replacement:
                database.add(replacement)
            if quad in quads:
                assert SealChain(copy.store, iris.session).mismatch(quads_of(copy.store, iris)), (
                    quad,
                    replacement,
                )
            else:
                assert list(SealChain(copy.store).problems()), (quad, replacement)
            if replacement:
                database.remove(replacement)
            database.add(quad)
    assert copy.verify().ok


def test_changing_or_deleting_any_one_quad_of_a_trace_or_its_seal_is_noticed(app, tmp_path):
    app.close()
    with ChatServer(model) as server, opened(tmp_path / "store", llm_url=server.url) as asking:
        trace = asking.ask(QUESTION, max_subgraph_size=4)
        assert len(trace.calls) == 2
        assert_every_quad_counts(asking, trace.iris)


def test_every_quad_of_a_redacted_trace_counts_too(app, tmp_path):
    trace = app.ask("Who owns the works in Hull?", max_subgraph_size=6)
    app.forget(tmp_path / "secret.txt")
    assert_every_quad_counts(app, trace.iris)


def test_the_command_names_the_altered_trace_and_exits_1(app, tmp_path):
    altered, intact = app.ask(QUESTION), app.ask(QUESTION)
    tamper(app, f"DELETE WHERE {{ GRAPH ?g {{ {altered.iris.edge(0)} tg:reasoning ?why }} }}")
    done = run("verify", store=tmp_path / "store")
    assert done.returncode == 1
    assert (
        f"{altered.session}: the trace was altered" in done.stdout and "must have one reason" in done.stdout
    )
    assert intact.session not in done.stdout and "Head digest" not in done.stdout


def remove_trace(app, trace):
    tamper(
        app,
        f"DELETE {{ GRAPH ?g {{ ?s ?p ?o }} }} WHERE {{ GRAPH ?t {{ ?s wf:inTrace {trace.iris.session} }} "
        "GRAPH ?g { ?s ?p ?o } }",
    )


def remove_seal(app, trace):
    tamper(app, f"DELETE WHERE {{ GRAPH {SEALS} {{ ?seal wf:seals {trace.iris.session} ; ?p ?o }} }}")


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize("removals", [[remove_trace], [remove_seal], [remove_trace, remove_seal]])
def test_a_removed_trace_or_seal_is_noticed(app, position, removals):
    traces = [app.ask(QUESTION) for _ in range(3)]
    for remove in removals:
        remove(app, traces[position])
    assert any("removed" in message for message in messages(app))


def test_only_a_head_digest_kept_elsewhere_shows_a_chain_that_was_cut_and_mended(app):
    first, last = app.ask(QUESTION), app.ask(QUESTION)
    early, head = seal_of(app.store, first.iris).digest, app.verify().head
    assert seal_of(app.store, last.iris).previous == (early,)
    remove_trace(app, last)
    remove_seal(app, last)
    tamper(app, "DELETE WHERE { GRAPH ?g { ?store wf:head ?seal } }")
    app.store.add(head_quads([early]))
    assert app.verify().ok and app.verify(head=early).ok
    assert "rewritten or cut short" in messages(app, head=head)[0]
    with pytest.raises(UsageError, match="not a head digest"):
        app.verify(head=head[:12])


def test_a_forged_redaction_cannot_change_what_a_trace_says(app, tmp_path):
    trace = app.ask(QUESTION)
    head = app.verify().head
    app.forget(tmp_path / "secret.txt")
    tamper(
        app,
        f"DELETE WHERE {{ GRAPH ?g {{ {trace.iris.answer_text} tg:content ?old }} }} ; INSERT DATA {{ "
        f"GRAPH <urn:wherefrom:graph:explainability:content> "
        f"{{ {trace.iris.answer_text} tg:content 'Paris.' }} }}",
    )
    last = seal_of(app.store, trace.iris).digest
    forged = Seal.over(trace.iris.session, quads_of(app.store, trace.iris), [last], supersedes=last)
    app.store.add(forged.quads() + head_quads([forged.digest]))
    assert any("says what it did not say at first" in message for message in messages(app, head=head))


def test_seals_written_at_once_are_both_heads_until_the_next_joins_them(app, monkeypatch):
    first = app.ask(QUESTION)
    stale = [seal_of(app.store, first.iris).digest]
    app.ask(QUESTION)
    with monkeypatch.context() as patch:  # as a second process would, had it read the heads a moment earlier
        patch.setattr(
            "wherefrom.trace.recorder.Recorder._heads_unless_erased", lambda *_: Heads(tuple(stale), None)
        )
        app.ask(QUESTION)
    forked = app.verify()
    assert forked.ok and forked.head.count("+") == 1
    joined = app.ask(QUESTION)
    assert "+".join(seal_of(app.store, joined.iris).previous) == forked.head
    assert app.verify(head=forked.head).ok
    assert len(rows(app, "SELECT ?seal { ?store wf:head ?seal }")) == 1


def test_failed_and_abandoned_questions_are_sealed(app, tmp_path):
    events = app.events(QUESTION)
    next(events), next(events)
    assert (app.verify().ok, app.verify().unsealed) == (True, 1)
    events.close()
    with (
        ChatServer(Failure(400)) as server,
        opened(tmp_path / "store", llm_url=server.url) as failing,
        pytest.raises(QuestionError),
    ):
        failing.ask(QUESTION)
    assert [found.status for found in app.sessions()] == ["interrupted", "failed"]
    found = app.verify()
    assert (found.ok, found.sealed, found.unsealed) == (True, 2, 0)


@pytest.mark.parametrize("write_number", [1, 2, 3])
def test_ctrl_c_just_after_a_write_leaves_a_seal_over_what_was_written(app, monkeypatch, write_number):
    events = app.events(QUESTION)
    for _ in range(write_number):
        next(events)
    method = "_update" if write_number == 3 else "_add"
    real = getattr(app.store, method)

    def interrupted(*arguments):
        monkeypatch.undo()
        real(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(app.store, method, interrupted)
    with pytest.raises(KeyboardInterrupt):
        next(events)
    found = app.verify()
    assert (found.problems, found.sealed) == ((), 1)


def test_export_and_restore_keep_the_seals(app, tmp_path, write):
    app.load(write("ships.ttl", GRAPH))
    app.ask("What is the tonnage of Aurora?")
    app.ask(QUESTION)
    app.forget(tmp_path / "secret.txt")
    app.export(tmp_path / "all.nq")
    with opened(tmp_path / "other") as other:
        other.restore(tmp_path / "all.nq")
        assert other.verify() == app.verify() and other.verify().ok


def test_verify_raises_no_false_alarm_while_others_write(app, tmp_path, write):
    def work():
        for number in range(6):
            app.ingest(write("draft.txt", f"Acme Ltd opened Depot {number} in Leeds."))
            app.ask("Which depot did Acme Ltd open?")
            if number % 3 == 2:
                app.forget(tmp_path / "draft.txt")

    with ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        while not working.done():
            assert messages(app) == []
        working.result()


def test_each_sentence_of_an_answer_is_linked_to_the_edges_that_it_cites(app):
    trace = app.ask("Where was the owner of the works in Hull founded?")
    found = rows(
        app,
        "SELECT ?text ?n { [] wf:sentence [ wf:position ?at ; tg:content ?text ; wf:cites/wf:position ?n ] }"
        " ORDER BY ?at",
    )
    assert " ".join(dict(found)).split() == trace.answer.split()
    assert {int(number) for _, number in found} == set(trace.synthesis.cited)
    assert all(f"[{number}]" in text for text, number in found)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("1.50", "decimal"), ("1.5", "decimal")),
        (("2", "decimal"), ("+02", "int")),
        (("true", "boolean"), ("1", "integer")),
        (("1e2", "double"), ("100.0", "double")),
        (("2026-03-31T12:00:00.5Z", "dateTime"), ("2026-03-31T13:00:00.500000+01:00", "dateTime")),
    ],
)
def test_a_store_may_respell_a_literal(one, other):
    one, other = (Literal(text, datatype=getattr(XSD, kind)) for text, kind in (one, other))
    assert canonical(one) == canonical(other) != canonical(Literal(one.value))


@given(st.integers(), st.integers())
def test_different_numbers_hash_differently(one, other):
    assert (canonical(Literal(one)) == canonical(Literal(other))) == (one == other)


def test_the_digest_of_stored_content_never_changes():
    """Old seals depend on it."""
    node, graph = NamedNode("urn:example:node"), NamedNode("urn:example:graph")
    values = {
        WF.salt: Literal("00"),
        WF.rank: Literal(1),
        TG.query: Literal("Où est 東京?"),
        TG.content: Literal("Here [1][2]. There [3]"),
        RDF.reifies: Triple(node, node, Literal("a\n", language="en")),
    }
    assert (
        content_digest([Quad(node, key, value, graph) for key, value in values.items()])
        == "44ab9fee37899d211e53035158fe75fe5bfa145f778be1ce39e997dee435d35c"
    )


def test_traces_share_a_models_node_and_each_seal_covers_it(app):
    traces = [app.ask(QUESTION) for _ in range(2)]
    first, second = (
        {quad.object for quad in quads_of(app.store, trace.iris) if quad.predicate == WF.usedModel}
        for trace in traces
    )
    assert first == second and len(first) == len(traces[0].methods) > 0
    app.forget(traces[0].session)
    assert not messages(app)
    tamper(app, "DELETE WHERE { GRAPH ?g { ?model wf:modelDigest ?digest } }")
    assert all(verify_trace(app.store, trace.iris) for trace in traces)
