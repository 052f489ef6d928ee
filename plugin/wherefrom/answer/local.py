"""The local answer: the value where there is one, and then the evidence as it was written."""

from collections.abc import Generator, Iterator

from wherefrom.answer.citations import disarmed
from wherefrom.answer.quotes import quoted
from wherefrom.answer.values import values_answer
from wherefrom.model.edges import Answer, Question, Retrieval, Selection

_PARTIAL = "Partial list (more matches than were followed):"


def answer_locally(
    question: Question, retrieval: Retrieval, selection: Selection
) -> Generator[str, None, Answer]:
    answer = from_evidence(question, retrieval, selection)
    yield answer.text
    return answer


def from_evidence(question: Question, retrieval: Retrieval, selection: Selection) -> Answer:
    numbers = {chosen.edge.triple: number for number, chosen in enumerate(selection.edges, 1)}
    lines = [f"Not confirmed: {disarmed(selection.why)}. The closest evidence:"] if selection.why else []
    cited: set[int] = set()
    values: list[str] = []
    quotes = quoted(selection.chains, numbers, titled=bool(selection.why))
    complete = all(chain.complete for chain in selection.chains)
    for chain in selection.chains:
        if chain.computation and (chain.values or chain.facts) and not chain.wording:
            room = max(
                question.limits.max_words - len(quotes.text.split()), question.limits.max_words // 2, 1
            )
            said = values_answer(question, chain, numbers, room - len(" ".join(lines).split()))
            lines.append(said.text)
            cited.update(said.cited)
            values += said.values
        elif not chain.complete and chain.facts:
            lines.append(_PARTIAL)
    for value in (value for chain in selection.chains if chain.wording for value in chain.values):
        if not values:
            lines.append(f"{disarmed(value.label)} [{numbers[value.path[0]]}]")
            values.append(value.label)
    return Answer(
        "\n".join([*lines, *filter(None, [quotes.text]), *slips_note(retrieval)]),
        tuple(sorted({*cited, *quotes.cited})),
        () if selection.why else tuple(dict.fromkeys(values)),
        complete=complete,
    )


def slips_note(retrieval: Retrieval) -> Iterator[str]:
    if retrieval.slips:
        yield "(Read " + ", ".join(f"“{typed}” as “{meant}”" for typed, meant in retrieval.slips) + ".)"
