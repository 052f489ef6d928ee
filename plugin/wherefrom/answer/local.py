"""The local answer, which is made of the evidence itself: a graph's values, or sentences as they were written."""

from collections.abc import Generator

from wherefrom.answer.sentences import sentences_answer
from wherefrom.answer.values import values_answer
from wherefrom.model.edges import Answer, Question, Retrieval, Selection


def answer_locally(
    question: Question, retrieval: Retrieval, selection: Selection
) -> Generator[str, None, Answer]:
    if retrieval.values_in(selection):
        answer = values_answer(question, retrieval, selection)
    else:
        answer = sentences_answer(question, retrieval, selection)
    yield answer.text
    return answer
