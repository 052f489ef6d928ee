"""The local selector: the edges of the chains that retrieval scored best, in chain order."""

from wherefrom.model.edges import Question, Retrieval, Selected, Selection


def select_locally(question: Question, retrieval: Retrieval) -> Selection:
    placed = [candidate for candidate in retrieval.candidates if candidate.place is not None]
    placed.sort(key=lambda candidate: candidate.place or 0)
    return Selection(tuple(Selected(each.edge, each.reason) for each in placed[: question.limits.edge_limit]))
