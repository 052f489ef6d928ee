"""Decides what a trace loses. A redaction only deletes, or puts `[redacted]` in the place of some text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad

from wherefrom.audit.erasure.survey import EVIDENCE_LAYER, Share, Survey
from wherefrom.catalog.labels import local_name
from wherefrom.model.edges import Selected
from wherefrom.model.trace import REDACTED, Trace, TracedCandidate
from wherefrom.store.describe import Description, now, term
from wherefrom.trace.digest import CITATIONS
from wherefrom.vocab import DC, PROV, RDF, RDFS, TG, WF

_LABELS = (WF.subjectLabel, WF.predicateLabel, WF.objectLabel)
# A model's own words, and all that it was shown. It can paraphrase, so no search of these would be safe.
_MODEL_TEXTS = {WF.systemText, WF.promptText, WF.replyText, WF.dropped, WF.unknownReference, WF.errorMessage}
_TEXTS = {*_MODEL_TEXTS, *_LABELS, TG.query, TG.reasoning, TG.content, WF.unsupported, WF.ranking, WF.why}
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
    redaction = Redaction(quad for quad in quads if quad.predicate != WF.onlyDocument)
    redaction.replace_all(_TEXTS)
    for node in {quad.subject for quad in quads if quad.predicate in (RDF.reifies, WF.fromVersion, WF.quote)}:
        redaction.erase(node)
    return redaction.quads


def without_documents(trace: Trace, quads: Sequence[Quad], survey: Survey) -> set[Quad]:
    """The same quads, if the trace has nothing of the documents."""
    redaction, found, session = Redaction(quads), Description(quads), trace.iris.session
    redaction.replace(session, TG.query, survey.phrases.struck_from(trace.question.text))
    lost: set[int] = set()  # the numbers of the selected edges that lose all their evidence, or a label
    thinned: set[int] = set()  # and of those that lose any evidence
    if share := survey.shares.get(trace.collection):
        redaction.remove(session, WF.onlyDocument, share.target.documents)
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
            if candidate.position:
                node = trace.iris.edge(candidate.position - 1)
                chosen = trace.edges[candidate.position - 1]
                for predicate, label in zip(_LABELS, chosen.edge.labels, strict=True):
                    if hidden is None or label in hidden:
                        redaction.replace(node, predicate)
                        lost.add(candidate.position)
                for citation in found.all(node, WF.citation):
                    if found.one(citation, WF.fromVersion) in share.target.versions:
                        redaction.erase(citation)
                        thinned.add(candidate.position)
    if redaction.quads != set(quads):
        redaction.replace_all({*_MODEL_TEXTS, WF.why})
        _redact_reasons(redaction, trace, survey, lost | thinned)
        _redact_answer(redaction, trace, found, survey, lost, thinned)
    return redaction.quads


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


def _redact_reasons(redaction: Redaction, trace: Trace, survey: Survey, touched: set[int]) -> None:
    by_model = trace.selection is not None and bool(trace.selection.work.calls)
    for number, chosen in enumerate(trace.edges, 1):
        reason = chosen.reasoning
        if by_model or number in touched or survey.phrases.in_(reason) or survey.phrases.stem_in(reason):
            redaction.replace(trace.iris.edge(number - 1), TG.reasoning)


def _redact_answer(
    redaction: Redaction, trace: Trace, found: Description, survey: Survey, lost: set[int], thinned: set[int]
) -> None:
    if trace.synthesis is None or not trace.edges:
        return
    by_model = bool(trace.synthesis.work.calls and (lost or thinned))

    def struck(text: str) -> str:
        pieces = CITATIONS.split(text)  # citations at the odd places
        for place in range(0, len(pieces), 2):
            cited = set(map(int, re.findall(r"\d+", "".join(pieces[place + 1 : place + 2]))))
            if re.search(r"\w", pieces[place]) and (
                by_model or cited & lost or survey.phrases.in_(pieces[place])
            ):
                pieces[place] = REDACTED
        return "".join(pieces)

    if struck(trace.answer) != trace.answer:
        redaction.replace(trace.iris.answer_text, TG.content, struck(trace.answer))
        redaction.replace(trace.iris.answer_text, WF.unsupported)
        for sentence in found.all(trace.iris.answer, WF.sentence):
            redaction.replace(sentence, TG.content, struck(found.one(sentence, TG.content).value))
    standing = _labels(chosen for number, chosen in enumerate(trace.edges, 1) if number not in lost)
    for position, value in enumerate(trace.values, 1):
        if (lost and value not in standing) or survey.phrases.in_(value):
            redaction.replace(trace.iris.own("value", position), TG.content)


def _labels(edges: Iterable[Selected]) -> set[str]:
    return {label for chosen in edges for label in chosen.edge.labels}
