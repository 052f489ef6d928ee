"""Decides what a trace loses. A redaction only deletes, or puts `[redacted]` in the place of some text."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad

from wherefrom.audit.erasure.survey import EVIDENCE_LAYER, Share, Survey
from wherefrom.catalog.labels import local_name
from wherefrom.model.edges import Answer, Selected, Selection
from wherefrom.model.plan import Computation
from wherefrom.model.trace import REDACTED, Trace, TracedCandidate
from wherefrom.store.describe import Description, now, term
from wherefrom.trace.digest import CITATIONS
from wherefrom.trace.plan import read_computation
from wherefrom.vocab import DC, PREFIXES, PROV, RDF, RDFS, TG, WF

_LABELS = (WF.subjectLabel, WF.predicateLabel, WF.objectLabel)
# A model's own words, and all that it was shown. It can paraphrase, so no search of these would be safe.
_MODEL_TEXTS = {WF.systemText, WF.promptText, WF.replyText, WF.dropped, WF.unknownReference, WF.errorMessage}
_TEXTS = {*_MODEL_TEXTS, *_LABELS, TG.query, TG.reasoning, TG.content, WF.unsupported, WF.ranking}
_TEXTS |= {WF.why, WF.readAs, WF.sparql}
_RESULTS = {WF.planJson, WF.resultJson}  # these are parsed, so they go whole
_IRI = re.compile(r"<([^<>\s]*)>|\b(\w+):(\w+)")
_PLACE = {
    RDF.type,
    WF.inTrace,
    WF.position,
    WF.rank,
    TG.score,
    WF.redactedAtTime,
}  # what an erased node keeps


class Redaction:
    """The quads of one trace, as they lose their content."""

    def __init__(self, quads: Iterable[Quad]) -> None:
        self._about: dict[object, set[Quad]] = {}
        for quad in quads:
            self._about.setdefault(quad.subject, set()).add(quad)

    @property
    def quads(self) -> set[Quad]:
        return {quad for about in self._about.values() for quad in about}

    def replace(self, node: object, predicate: NamedNode, text: str = REDACTED) -> None:
        self._about[node] = {
            Quad(quad.subject, predicate, Literal(text), quad.graph_name)
            if quad.predicate == predicate
            else quad
            for quad in self._about.get(node, ())
        }

    def replace_all(self, predicates: set[NamedNode]) -> None:
        for quad in self.quads:
            if quad.predicate in predicates:
                self.replace(quad.subject, quad.predicate)

    def remove(self, node: object, predicate: NamedNode, values: Any) -> None:
        about = self._about.get(node, set())
        about -= {quad for quad in about if quad.predicate == predicate and quad.object in values}

    def erase(self, node: Any) -> None:
        """A candidate or a citation."""
        about = self._about[node]
        if not any(quad.predicate == WF.redactedAtTime for quad in about):
            about.add(Quad(node, WF.redactedAtTime, term(now()), next(iter(about)).graph_name))
        self._about[node] = {quad for quad in about if quad.predicate in {*_PLACE, RDFS.label, DC.title}}
        self.replace(node, RDFS.label)
        self.replace(node, DC.title)


def without_content(quads: Sequence[Quad]) -> set[Quad]:
    """Leaves only the trace's shape. It need not parse."""
    redaction = Redaction(
        quad for quad in quads if quad.predicate not in {*_RESULTS, WF.onlyDocument, WF.readVersion}
    )
    redaction.replace_all(_TEXTS)
    for node in {quad.subject for quad in quads if quad.predicate in (RDF.reifies, WF.fromVersion, WF.quote)}:
        redaction.erase(node)
    return redaction.quads


def without_documents(trace: Trace, quads: Sequence[Quad], survey: Survey, repeats: bool) -> set[Quad]:
    """The same quads, if the trace has nothing of the documents. `repeats` says that its question is one
    whose answer cited them."""
    redaction, found, session = Redaction(quads), Description(quads), trace.iris.session
    gone: list[str] = []  # what was said of the candidates that lose anything
    lost: set[int] = set()  # the numbers of the selected edges that lose all their evidence, or a label
    thinned: set[int] = set()  # and of those that lose any evidence
    computation, counted = read_computation(found, trace.iris), False
    if share := survey.shares.get(trace.collection):
        redaction.remove(session, WF.onlyDocument, share.target.documents)
        if computation and not share.target.versions.isdisjoint(computation.versions):
            counted = _draws_on(computation, share, survey)
            redaction.remove(trace.iris.own("plan"), WF.readVersion, share.target.versions)
            redaction.replace(trace.iris.own("plan"), WF.sparql)  # it names their graphs
        documents = {document.value for document in share.target.documents}
        ranking = (found.text(trace.iris.retrieval, WF.ranking) or "").split(" ")
        redaction.replace(
            trace.iris.retrieval,
            WF.ranking,
            " ".join(REDACTED if iri in documents else iri for iri in ranking),
        )
        if trace.error and any(document in trace.error.message for document in documents):
            redaction.replace(session, WF.errorMessage)
        for candidate in trace.candidates or ():
            hidden = _redact_candidate(redaction, candidate, share)
            if hidden != set() or not share.target.versions.isdisjoint(candidate.versions):
                gone += (
                    candidate.label,
                    *(
                        version.title
                        for version in share.target.committed
                        if version.iri in candidate.versions
                    ),
                )
            if candidate.position:
                node = trace.iris.edge(candidate.position - 1)
                chosen = trace.edges[candidate.position - 1]
                for predicate, label in zip(_LABELS, chosen.edge.labels, strict=True):
                    if label != REDACTED and (hidden is None or label in hidden):
                        redaction.replace(node, predicate)
                        lost.add(candidate.position)
                for citation in found.all(node, WF.citation):
                    if found.one(citation, WF.fromVersion) in share.target.versions:
                        redaction.erase(citation)
                        thinned.add(candidate.position)
    # The question of an answer that cited them may paraphrase them, and no search would find that.
    cited = bool(repeats or lost or thinned or counted)
    question = REDACTED if cited else survey.phrases.struck_from(trace.question.text)
    redaction.replace(session, TG.query, question)
    if redaction.quads != set(quads):
        redaction.replace_all(_MODEL_TEXTS)
        if cited or question != trace.question.text:
            _redact_reasons(redaction, trace, lambda _: True)  # they are made of the question's words
            _redact_answer(
                redaction,
                trace,
                found,
                survey.phrases.in_,
                lost,
                whole=_by_model(trace.synthesis) or bool(computation and cited),
            )
            if computation:
                redaction.replace_all({WF.readAs, WF.sparql})
                for predicate in _RESULTS:
                    redaction.remove(
                        trace.iris.own("plan"), predicate, found.all(trace.iris.own("plan"), predicate)
                    )
        else:
            # Any other word that only the documents have is there by chance, as one of our own.
            repeats_them = partial(survey.phrases.in_, and_in=gone)
            _redact_reasons(redaction, trace, repeats_them)
            if _by_model(trace.synthesis) or repeats_them(trace.why or ""):
                _redact_answer(redaction, trace, found, repeats_them, lost, whole=False)
    return redaction.quads


def _draws_on(computation: Computation, share: Share, survey: Survey) -> bool:
    """Whether the documents may have given a row or a label, although no witness is theirs."""
    named = {iri or PREFIXES.get(prefix, "") + name for iri, prefix, name in _IRI.findall(computation.query)}
    cells = [cell for row in computation.table.rows for cell in row if cell] if computation.table else []
    named |= {cell.node for cell in cells if cell.node}
    return (
        computation.query == REDACTED
        or not share.nodes.isdisjoint(named - {RDF.type.value, RDFS.label.value})
        or any(survey.phrases.in_(cell.text) for cell in cells)
    )


def _redact_candidate(redaction: Redaction, candidate: TracedCandidate, share: Share) -> set[str] | None:
    """Returns the labels that it loses, or None if it goes altogether."""
    versions = share.target.versions
    if candidate.triple is None or versions.issuperset(candidate.versions):
        redaction.erase(candidate.iri)
        return None
    redaction.remove(candidate.iri, WF.fromVersion, versions)
    redaction.remove(candidate.iri, PROV.wasDerivedFrom, versions)
    redaction.remove(candidate.iri, PROV.wasDerivedFrom, share.layers[EVIDENCE_LAYER])
    hidden = {
        name
        for node in candidate.triple
        for name in share.names.get(node, ())
        if name != local_name(node) and re.search(rf"(^\(|, ){re.escape(name)}(, |\)$)", candidate.label)
    }
    if hidden:
        redaction.replace(candidate.iri, RDFS.label)
    return hidden


def _by_model(step: Selection | Answer | None) -> bool:
    return step is not None and bool(step.work.calls)


def _redact_reasons(redaction: Redaction, trace: Trace, tells: Callable[[str], object]) -> None:
    for index, chosen in enumerate(trace.edges):
        if _by_model(trace.selection) or tells(chosen.reasoning):
            redaction.replace(trace.iris.edge(index), TG.reasoning)
    if trace.why and (_by_model(trace.selection) or tells(trace.why)):
        redaction.replace(trace.iris.selection, WF.why)


def _redact_answer(
    redaction: Redaction,
    trace: Trace,
    found: Description,
    tells: Callable[[str], object],
    lost: set[int],
    *,
    whole: bool,
) -> None:
    why = (trace.why or "").rstrip(".").casefold()

    # In code, "[0]" is no citation, but the seal cuts there too. So no piece can be told to be one edge's.
    coded = any(map(CITATIONS.search, trace.answer.split("```")[1::2]))
    if coded and (whole or lost or tells(trace.answer)):
        redaction.replace_all({TG.content, WF.unsupported})
        return

    def struck(text: str) -> str:
        pieces = CITATIONS.split(text)  # citations at the odd places
        for place in range(0, len(pieces), 2):
            piece = pieces[place]
            cited = set(map(int, re.findall(r"\d+", "".join(pieces[place + 1 : place + 2]))))
            # An answer with no edges is in our own words, but for the cause that it gives.
            is_lost = whole or cited & lost or (why and why in piece.casefold())
            if re.search(r"\w", piece) and (is_lost or (trace.edges and tells(piece))):
                pieces[place] = REDACTED
        return "".join(pieces)

    if struck(trace.answer) != trace.answer:
        redaction.replace(trace.iris.answer_text, TG.content, struck(trace.answer))
        redaction.replace(trace.iris.answer_text, WF.unsupported)
        for sentence in found.all(trace.iris.answer, WF.sentence):
            redaction.replace(sentence, TG.content, struck(found.one(sentence, TG.content).value))
    standing = _labels(chosen for number, chosen in enumerate(trace.edges, 1) if number not in lost)
    for position, value in enumerate(trace.values, 1):
        if whole or (lost and value not in standing) or tells(value):
            redaction.replace(trace.iris.own("value", position), TG.content)


def _labels(edges: Iterable[Selected]) -> set[str]:
    return {label for chosen in edges for label in chosen.edge.labels}
