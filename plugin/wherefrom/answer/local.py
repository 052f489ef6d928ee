"""The local answer is the evidence itself: a graph's values, or sentences as they were written."""

from collections.abc import Generator
from dataclasses import replace
from itertools import takewhile

from wherefrom.answer.sentences import sentences_answer
from wherefrom.answer.values import values_answer
from wherefrom.model.edges import Answer, Question, Retrieval, Selection

_PARTIAL = "Partial list (more matches than were followed): "


def answer_locally(
    question: Question, retrieval: Retrieval, selection: Selection
) -> Generator[str, None, Answer]:
    quoted = Selection(tuple(takewhile(lambda chosen: chosen.edge.quotes, selection.edges)))
    if not retrieval.values_in(selection):
        notice = _PARTIAL if retrieval.cut else ""
        room = question.limits.max_words - len(notice.split())
        answer = sentences_answer(_within(question, room), retrieval, selection)
        answer = replace(answer, text=notice + answer.text)
    elif not quoted.edges:
        answer = values_answer(question, retrieval, selection)
    else:  # the values go first, or a reader would have to find them among the quotes
        words = question.limits.max_words
        quotes = sentences_answer(_within(question, words // 2), retrieval, quoted)
        values = values_answer(_within(question, words - len(quotes.text.split())), retrieval, selection)
        answer = Answer(f"{values.text} {quotes.text}", quotes.cited + values.cited)
    yield answer.text
    return answer


def _within(question: Question, words: int) -> Question:
    return replace(question, limits=replace(question.limits, max_words=max(words, 1)))
