"""Finds the traces that an erasure touches, and redacts each."""

from collections.abc import Iterator, Sequence

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.audit.erasure.redaction import without_content, without_documents
from wherefrom.audit.erasure.reseal import store_redacted
from wherefrom.audit.erasure.survey import Survey
from wherefrom.audit.replay import answer_key, edge_key
from wherefrom.iris import TraceIris
from wherefrom.language.words import tokens
from wherefrom.model.trace import REDACTED, Trace
from wherefrom.store import Row, Store
from wherefrom.store.describe import describe, text
from wherefrom.store.graphs import Graphs
from wherefrom.trace.digest import new_salt
from wherefrom.trace.read import DAMAGE, parse_trace, quads_of, trace_quads
from wherefrom.vocab import WF


def with_replays(store: Store, names: Sequence[str]) -> set[NamedNode]:
    """A replay repeats the question."""
    found = set()
    for named in map(TraceIris.parse, names):
        trace_quads(store, named)  # raises if there is none
        found.add(named.session)
    replays = [row for row in store.select("forget/questions.rq") if row["replayOf"]] if found else []
    while more := {row["session"] for row in replays if row["replayOf"] in found} - found:
        found |= more
    return found


def redact_sessions(
    store: Store, plan: Survey, whole: set[NamedNode], *, write: bool
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The `whole` lose all their content. Returns those that are redacted, and those only trimmed."""
    asked = store.select("forget/questions.rq") if plan.shares else []
    versions = {version for share in plan.shares.values() for version in share.target.versions}
    citing = {row["session"] for row in store.select_each("forget/citers.rq", versions)}
    # Such as the refusal that a citing answer is a replay of.
    wordings = {_wording(row) for row in asked if row["session"] in citing}
    repeating = {row["session"] for row in asked if _wording(row) in wordings}
    redacted: list[str] = []
    trimmed: list[str] = []
    secret = new_salt()
    # Those that cite go last, since a rerun finds the others by their questions.
    for session in sorted(
        whole | repeating | _suspects(store, plan, asked), key=lambda s: (s in citing, s.value)
    ):
        named = TraceIris.parse(session)
        if not (before := quads_of(store, named)):
            continue
        try:
            old = parse_trace(named, before)
            after = (
                without_content(before)
                if session in whole
                else without_documents(old, before, plan, session in repeating)
            )
            new = parse_trace(named, list(after))
        except DAMAGE:  # so there is no telling which parts are the documents'
            after, untouched = without_content(before), False
        else:
            after.update(_stand_ins(old, new, before, secret))
            untouched = _is_untouched(old, new)
        if after != set(before):
            (trimmed if untouched else redacted).append(session.value)
            if write:
                store_redacted(
                    store, named, before, after, WF.trimmedAtTime if untouched else WF.redactedAtTime
                )
    return tuple(sorted(redacted)), tuple(sorted(trimmed))


def _wording(row: Row) -> tuple[object, ...]:
    question = row["question"].value
    return text(row["collection"]), *(tokens(question) or [question])


def _suspects(store: Store, plan: Survey, asked: Sequence[Row]) -> set[NamedNode]:
    """The sessions that may hold something of the documents."""
    targets = [share.target for share in plan.shares.values()]
    nodes = {node for target in targets for node in (*target.versions, *target.documents)}
    found = {row["session"] for row in store.select_each("forget/users.rq", nodes)}
    naming = {name for name, share in plan.shares.items() if any(share.names.values())}
    for row in (row for row in asked if row["session"] not in found):
        if row["error"] or text(row["collection"]) in naming or plan.phrases.in_(row["question"].value):
            found.add(row["session"])
    return found


def _is_untouched(old: Trace, new: Trace) -> bool:
    """`verify` holds a trimmed trace to having no mark of a redaction in its question or its answer."""

    def core(trace: Trace) -> tuple[object, ...]:
        return trace.question, trace.answer, trace.values, [chosen.edge for chosen in trace.edges]

    marked = old.redacted or REDACTED in old.question.text + old.answer
    return bool(old.ended) and not marked and core(old) == core(new)


def _stand_ins(old: Trace, new: Trace, before: Sequence[Quad], secret: str) -> Iterator[Quad]:
    """A token for each edge or answer that is struck, equal where they were, so that a replay still compares.

    The secret is never stored, so a token confirms no guess."""
    keys: dict[NamedNode, tuple[object, object]] = {
        old.iris.edge(index): (edge_key(was.edge), edge_key(now.edge))
        for index, (was, now) in enumerate(zip(old.edges, new.edges, strict=True))
    }
    keys[old.iris.answer_text] = answer_key(old), answer_key(new)
    marked = {quad.subject for quad in before if quad.predicate == WF.erasedAs}
    for node, (key, key_now) in keys.items():
        # What an earlier erasure struck with no token is equal to others that it never was.
        if key != key_now and node not in marked and not (old.redacted and REDACTED in str(key)):
            yield from describe(
                Graphs(old.explain_collection).traces, node, (WF.erasedAs, iris.digest(secret, key))
            )
