"""Ranks the chains of every retriever on one scale: the probability that the answer is right."""

from dataclasses import replace

from wherefrom.inference.checker import Checker
from wherefrom.inference.cross_encoders import PlanJudge
from wherefrom.model.chains import Chain
from wherefrom.model.edges import RANKED_DOCUMENTS, Candidate, Question, Retrieval
from wherefrom.score import graph
from wherefrom.score.text import TextScorer
from wherefrom.settings import Settings

# Each candidate costs time and disk in the trace, and room in a model's context.
WIDE = 60  # chains and candidates, for a language model to select from
_NARROW = 6  # for the local selector, which takes none from further down


class Scorer:
    """Safe to call from several threads."""

    def __init__(self, settings: Settings) -> None:
        self.text, self._settings = TextScorer(settings), settings
        self._most = WIDE if settings.uses_llm(settings.selector) else _NARROW

    def prepare(self, has_text: bool, has_embedder: bool) -> None:
        """Gets the models, so that a fault in one is raised before a session begins."""
        if has_text:
            _ = self.text.models
            Checker.fetch(self._settings)
        elif has_embedder:  # with none, a graph is asked in its own words, and nothing is downloaded
            PlanJudge.chosen(self._settings)

    def __call__(self, retrieval: Retrieval, most: int | None = None) -> Retrieval:
        """With its best chains scored, the best first."""
        quoted, methods = self.text(retrieval, most or self._most)
        planned = [graph.scored(each) for each in retrieval.chains if not each.wording]
        methods = (*methods, *(method for _, own in planned for method in own))
        chains = [*(chain for chain, _ in planned), *quoted]
        chains.sort(key=lambda chain: -chain.confidence)
        return replace(retrieval, chains=tuple(chains), methods=(*retrieval.methods, *methods))

    def with_candidates(self, question: Question, retrieval: Retrieval) -> Retrieval:
        """Lists the edges of the best chains, and keeps only the chains that are then whole."""
        limits, kept = question.limits, list[Chain]()
        candidates: dict[object, Candidate] = {}

        def offer(edges: list[Candidate], most: int) -> bool:
            new = {each.edge.triple: each for each in reversed(edges) if each.edge.triple not in candidates}
            if fits := len(candidates) + len(new) <= min(most, limits.max_subgraph_size):
                candidates.update(reversed(new.items()))
            return fits

        for chain in retrieval.chains:
            own = [Candidate(each.edge, chain.share, each.reasoning) for each in chain.edges]
            if offer(own, WIDE if kept else len(own) + WIDE):
                kept.append(chain)
                most = self._most if chain.wording else limits.max_subgraph_size
                for edge in chain.beside if len(kept) <= 3 or not chain.wording else ():
                    offer([Candidate(edge, chain.share, "Stands beside the edges of a chain.")], most)
        leading = [each.edge.evidence[0].document for chain in kept[:1] for each in chain.edges]
        listed = (item.document for each in candidates.values() for item in each.edge.evidence)
        ranking = tuple(dict.fromkeys((*leading, *retrieval.ranking, *listed)))[:RANKED_DOCUMENTS]
        why = "no chain of evidence fits within --max-subgraph-size" if retrieval.chains else retrieval.why
        return replace(
            retrieval, candidates=tuple(candidates.values()), chains=tuple(kept), ranking=ranking, why=why
        )
