"""An answer made of the selected edges' quotes, in the order of the selection."""

import re

from wherefrom.answer.citations import disarmed
from wherefrom.model.edges import Answer, Edge, Question, Retrieval, Selection

_IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_FINISHED = re.compile(r"[.!?。！？؟]\W*$")


def length(sentence: str) -> int:
    """The words that a sentence adds to an answer, its citation among them. Two ideographs count as one."""
    return len(sentence.split()) + len(_IDEOGRAPH.findall(sentence)) // 2 + 1


def sentences_answer(question: Question, retrieval: Retrieval, selection: Selection) -> Answer:
    """A sentence that does not fit is left out whole, since its last words may be its condition."""
    said: list[str] = []
    cited: list[int] = []
    room = question.limits.max_words
    for pieces in _sentences(selection):
        size = sum(map(length, pieces))
        if size <= room or not said:
            room -= size
            for quote, numbers in pieces.items():
                said.append(f"{disarmed(quote)} {''.join(f'[{number}]' for number in numbers)}")
                cited += numbers
    return Answer(" ".join(said), tuple(sorted(cited)))


def _sentences(selection: Selection) -> list[dict[str, list[int]]]:
    """Each sentence once, as its pieces, with the numbers of the edges that quote each piece."""
    sentences: list[dict[str, list[int]]] = []
    numbers: dict[str, list[int]] = {}
    last = None
    for number, chosen in enumerate(selection.edges, 1):
        edge = chosen.edge
        quote = " ".join((edge.quotes[0] if edge.quotes else " ".join(edge.labels) + ".").split())
        if quote not in numbers:
            if not (last and _runs_on(last, edge)):
                sentences.append({})
            sentences[-1][quote] = numbers[quote] = []
            last = edge
        numbers[quote].append(number)
    return sentences


def _runs_on(first: Edge, second: Edge) -> bool:
    """Whether the two quote one sentence on each side of a page break."""
    before, after = first.evidence[0], second.evidence[0]
    return (
        before.version == after.version
        and before.chunk_index is not None
        and after.chunk_index == before.chunk_index + 1
        and after.span is not None
        and after.span.start == 0
        and not _FINISHED.search((before.quote or "")[-8:])
    )
