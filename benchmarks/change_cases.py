"""Each question of a collection with its first answer, and the later sentences that might change that."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from tqdm import tqdm

from text_sets import TextSet
from wherefrom.evaluation import contains_answer
from wherefrom.model.chains import Sequel
from wherefrom.model.edges import Question
from wherefrom.score import Scorer


@dataclass
class Case:
    family: str
    question: str
    sequels: list[Sequel]
    changes: set[str]  # the sentences that change the answer; none if it is right


def cases_of(sets: Iterable[TextSet], scorer: Scorer) -> Iterator[Case]:
    """Those whose first answer is right, or else is outdated by one of the sentences that are found."""
    for source in sets:
        with source.opened() as app:
            retriever, collection = app.retriever("default"), app.collection()
            state = collection.state()
            embedder = collection.load_embedder(collection.embedder_name(state))
            for line in tqdm([each for each in source.questions if each["answers"]], source.name):
                found = retriever.text(Question(line["question"]), state, embedder)
                asked: list = []
                scorer.text(replace(found, sequels=lambda *top, asked=asked: asked.extend(top)), 1)
                if not (asked and (sequels := found.sequels(*asked))):
                    continue
                is_right = contains_answer(asked[0].text, line["answers"])
                is_stale = line.get("kind") == "changed" and not is_right
                changes = {each.text for each in sequels if is_stale and _is_the_change(each, line)}
                if is_right or changes:
                    yield Case(source.family, asked[0].question, sequels, changes)


def _is_the_change(sequel: Sequel, line: dict) -> bool:
    """`by` has some words of the sentence that makes the change."""
    has_answer = contains_answer(sequel.text, line["answers"])
    if "by" not in line:
        return has_answer
    by = [line["by"]]
    return contains_answer(sequel.text, by) or (has_answer and contains_answer(sequel.lead, by))
