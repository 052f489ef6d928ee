"""What a trace loses to `forget`, what it keeps, and what the chain records."""

import json

import pyoxigraph
import pytest
from auditing import messages, opened, recorded, statements

from support import all_quads, rows, tamper
from wherefrom.audit.chain import SealChain
from wherefrom.audit.erasure.phrases import Phrases
from wherefrom.errors import NotFoundError
from wherefrom.trace.read import quads_of
from wherefrom.trace.seal import Seal, head_quads

STAFF = "Ottoline Varga earns 84,250 a year. Her phone is +44 20-7946-0958. She has a weak heart."
KILN = "Ely Kiln burns peat. The keeper of Ely Kiln is ill, and has trouble with the chest."


@pytest.fixture
def staff(write):
    return write("staff.txt", STAFF)


@pytest.fixture
def app(staff, write):
    app = opened(pyoxigraph.Store())
    app.ingest([staff, write("kiln.txt", KILN)])
    return app


def holds(app, text):
    return any(text.lower() in str(quad).lower() for quad in all_quads(app))


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("Ottoline", "Ottolines"),
        ("Ottolines", "OTTOLINE"),
        ("84,250", "84250"),
        ("84250", "84 250"),
        ("€84.250", "84250EUR"),
        ("٨٤٢٥٠", "84,250"),
        ("555-014-2277", "5550142277"),
        ("5550142277", "555 014 2277"),
        ("+44 20 7946 0958", "02079460958"),
        ("QQ 12 34 56 C", "qq123456c"),
        ("O'Hara", "OHara"),
    ],
)
def test_a_detail_goes_in_any_spelling(written, asked):
    phrases = Phrases([f"It is {written} today."], iter(["It is 84 or 250 today, or 555, 20 and 12."]))
    assert (
        phrases.struck_from(f"Is it {asked}?")
        .replace("[redacted]", "")
        .translate(dict.fromkeys(map(ord, " ,")))
        == "Isit?"
    )


def test_a_question_that_cited_the_document_loses_all_its_wording_wherever_it_was_asked(app, staff):
    paraphrase = "Is the keeper ill with chest trouble?"
    cited = recorded(app, paraphrase, statements(app, "weak heart"))
    refused = recorded(
        app, paraphrase.lower(), [], answer="None.", status="no-evidence", why="nothing matched chest trouble"
    )
    spelt = recorded(app, "Does Ely Kiln pay Ottolines 84250?", statements(app, "peat"))
    assert set(app.forget(staff).sessions) == {cited.session, refused.session, spelt.session}
    assert app.explain(cited.session).question.text == "[redacted]" and not holds(app, "chest trouble")
    assert app.explain(spelt.session).question.text == "Does Ely Kiln pay [redacted] [redacted]?"
    assert app.explain(spelt.session).answer == spelt.answer and messages(app) == []


def test_a_trace_that_loses_only_a_rejected_candidate_says_so_and_keeps_why_not_and_replay(app, staff):
    trace = recorded(
        app, "What does Ely Kiln burn?", statements(app, "peat"), rejected=statements(app, "Ottoline")
    )
    head = app.verify().head
    erased = app.forget(staff)
    assert (erased.sessions, erased.trimmed) == ((), (trace.session,)) and not holds(app, "Ottoline")
    after = app.explain(trace.session)
    assert (after.question, after.answer, after.edges, after.redacted) == (
        trace.question,
        trace.answer,
        trace.edges,
        None,
    )
    assert [(each.redacted, each.trimmed) for each in app.sessions()] == [(False, True)]
    assert "untouched" in app.trimmed(after) and "untouched" in app.report(trace.session)
    assert app.why_not(trace.session, "Ely Kiln burns peat").verdict == "cited"
    assert app.replay(trace.session).kept and messages(app, head=head) == [] and app.verify().redacted == 0
    app.forget(trace.session)
    assert app.trimmed(app.explain(trace.session)) is None and messages(app, head=head) == []


def test_a_redaction_cannot_pass_itself_off_as_a_trimming(app, staff):
    trace = recorded(app, "Who is ill?", statements(app, "weak heart"))
    app.forget(staff)
    session = trace.iris.session
    mark = f"GRAPH ?g {{ {session} wf:redactedAtTime ?t }}"
    tamper(app, f"DELETE {{ {mark} }} INSERT {{ {mark.replace('redacted', 'trimmed')} }} WHERE {{ {mark} }}")
    last, heads = SealChain(app.store, session).history()[-1].digest, SealChain(app.store).heads
    forged = Seal.over(session, quads_of(app.store, trace.iris), heads, supersedes=last)
    app.store.add(forged.quads() + head_quads([forged.digest]))
    assert any("not marked for what it lost" in message for message in messages(app))


def test_a_redacted_replay_counts_as_it_did(app, staff, write):
    old = recorded(
        app, "What of her?", statements(app, "a year") + statements(app, "phone") + statements(app, "heart")
    )
    app.ingest(write("staff.txt", STAFF.replace("84,250", "90,000")))
    edges = statements(app, "a year") + statements(app, "phone") + statements(app, "heart")
    new = recorded(app, "What of her?", edges, replay_of=old.iris.session)

    def counts():
        found = app.compare(new.session)
        return len(found.kept), len(found.removed), len(found.added), found.answer_changed

    assert counts() == (2, 1, 1, True)
    app.forget(staff)
    assert counts() == (2, 1, 1, True) and messages(app) == []


def test_an_erasure_of_several_targets_is_sealed_with_its_counts_and_nothing_of_the_content(
    app, staff, tmp_path
):
    trace = recorded(app, "Zzyzx?", [], answer="None.", status="no-evidence")
    versions, head = [each.iri.value for each in app.documents()], app.verify().head
    with pytest.raises(NotFoundError):
        app.forget([staff, tmp_path / "typo.txt"])
    assert app.last_erasure() is None and len(app.documents()) == 2

    erased = app.forget([staff, tmp_path / "kiln.txt", trace.session, staff])

    (record,) = app.erasures()
    assert (record.documents, record.versions, record.edges, record.traces) == (2, 2, erased.edges, 1)
    assert app.last_erasure() == record.iri.value and json.dumps(app.status().erasures)
    assert not any(holds(app, text) for text in ("staff", "Zzyzx", *versions))
    found = app.verify(head=head)
    assert (found.problems, found.erasures) == ((), 1)
    app.forget(trace.session)
    assert len(rows(app, "SELECT * { ?erasure a wf:Erasure }")) == 1
    tamper(app, "DELETE WHERE { GRAPH ?g { ?erasure a wf:Erasure ; ?p ?o } }")
    assert any("no erasure is on record" in message for message in messages(app))


def test_an_uncertain_answer_is_redacted_and_reported_as_unconfirmed(app, staff):
    why = "nothing is known of Quorlish"
    trace = recorded(
        app,
        "Is Quorlish ill?",
        statements(app, "heart"),
        answer=f"Not confirmed: {why}.\nShe has a weak heart. [1]",
        status="uncertain",
        why=why,
        confidence=0.25,
    )
    page = app.report(trace.session)
    assert "Not confirmed." in page and why in page and "0.25" in page and messages(app) == []
    app.forget(staff)
    assert not holds(app, "Quorlish") and not holds(app, "heart") and messages(app) == []


def test_code_in_an_answer_goes_whole_although_it_seems_to_cite(app, staff):
    edges = statements(app, "peat") + statements(app, "heart")
    recorded(app, "How?", edges, answer="Ely Kiln burns peat. [1]\n```\nkeeper[1] = chest[417]\n``` [2]")
    app.forget(staff)
    assert not holds(app, "keeper[1]") and not holds(app, "[417]") and messages(app) == []
