"""An answer made of the values that paths through a graph end in, and of the facts that lead to them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import Triple

from wherefrom.catalog.labels import UNNAMED, is_blank
from wherefrom.language.english import PREPOSITIONS
from wherefrom.model.edges import Answer, Question, Retrieval, Selection, Value
from wherefrom.model.tasks import COMPARISON, COUNT, FACTS, NEGATION, YES_OR_NO

_ENGLISH = re.compile(
    r"\b(?:wh(?:o|om|at|ich|en|ere)|how|the|of|is|are|does|did|list|tell|describe)\b", re.IGNORECASE
)
_NOT_WORKED_OUT = {
    COUNT: "No count was worked out",
    COMPARISON: "Nothing was compared or ranked",
    NEGATION: "Nothing was ruled out",
    YES_OR_NO: "No yes or no was worked out, and a fact that the graph lacks may still be true",
}
_LONGEST_LABEL = 60  # words


def values_answer(question: Question, retrieval: Retrieval, selection: Selection) -> Answer:
    """The most values that fit in `max_words`, and their facts too where all of those fit."""
    values, room = retrieval.values_in(selection), question.limits.max_words
    writer = _Writer(selection, bool(_ENGLISH.search(question.text)), min(_LONGEST_LABEL, max(room // 2, 1)))
    for count in range(len(values), 0, -1):
        shown, cut = values[:count], retrieval.cut or count < len(retrieval.values)
        needed = writer.opening(shown, retrieval.unworked, cut)
        if _length(needed) <= room:
            break
    whole = needed if retrieval.unworked == FACTS else [*needed, *writer.facts(shown)]
    text = " ".join(whole if _length(whole) <= room else needed)
    return Answer(text, tuple(writer.numbers(triple for value in shown for triple in value.path)))


class _Writer:
    def __init__(self, selection: Selection, english: bool, longest: int) -> None:
        self._numbers = {chosen.edge.triple: number for number, chosen in enumerate(selection.edges, 1)}
        self._labels = {chosen.edge.triple: chosen.edge.labels for chosen in selection.edges}
        self._english = english
        self._longest = longest

    def numbers(self, triples: Iterable[Triple]) -> list[int]:
        return sorted({self._numbers[triple] for triple in triples})

    def opening(self, values: Sequence[Value], unworked: str | None, cut: bool) -> list[str]:
        if unworked == FACTS:
            first, *rest = self.facts(values)
            return [
                *self._namesakes(values),
                f"The graph states{', among other things' * cut}: {first}",
                *rest,
            ]
        paths: dict[str, list[Triple]] = {}
        for value in values:
            paths.setdefault(value.label, []).extend(value.path)
        listed = "; ".join(f"{self._flat(label)} {self._cite(path)}" for label, path in paths.items())
        if unworked:
            matches = "some of the related matches" if cut else "the related matches"
            listed = f"{_NOT_WORKED_OUT[unworked]}; {matches} are: {listed}"
        elif cut:
            listed = f"Partial list, cut at a limit: {listed}"
        return [f"{listed}.", *self._namesakes(values)]

    def facts(self, values: Sequence[Value]) -> list[str]:
        """One sentence for the edges that share a subject and a predicate. A node with no name is called
        after the edge that leads to it."""
        triples = list(dict.fromkeys(triple for value in values for triple in value.path))
        subjects = {triple.subject for triple in triples}
        inlets = {each.object: each for each in triples if each.object in subjects and is_blank(each.object)}
        inlets = {node: each for node, each in inlets.items() if self._labels[each][2].startswith(UNNAMED)}
        groups: dict[object, list[Triple]] = {}
        for triple in triples:
            if triple not in inlets.values() or triple.subject in inlets:
                groups.setdefault((triple.subject, triple.predicate), []).append(triple)
        sentences = []
        for group in groups.values():
            subject, predicate, _ = map(self._flat, self._labels[group[0]])
            inlet = inlets.get(group[0].subject)
            if inlet:
                owner, relation, _ = map(self._flat, self._labels[inlet])
                subject = f"{owner} ({relation})"
            objects = ", ".join(self._flat(self._labels[triple][2]) for triple in group)
            cited = self._cite([*group, inlet] if inlet else group)
            sentences.append(f"{subject} {self._verb(predicate)} {objects} {cited}.")
        return sentences

    def _namesakes(self, values: Sequence[Value]) -> Iterator[str]:
        """Says when the paths begin at different things that have one name."""
        starts: dict[tuple[object, str], Triple] = {}
        for first in (value.path[0] for value in values):
            subject, _, value = self._labels[first]
            starts.setdefault((first.subject, subject), first)
            starts.setdefault((first.object, value), first)
        for label, count in Counter(label for node, label in starts if not is_blank(node)).items():
            if count > 1:
                cited = self._cite(triple for (_, name), triple in starts.items() if name == label)
                yield f"{count} different things are called {self._flat(label)} {cited}."

    def _cite(self, triples: Iterable[Triple]) -> str:
        return "".join(f"[{number}]" for number in self.numbers(triples))

    def _verb(self, label: str) -> str:
        words = label.lower().split() or [""]
        first, last = words[0], words[-1]
        if not self._english:
            return f"– {label} –"
        if first in ("is", "has", "was", "had") or (first.endswith("s") and not first.endswith(("ss", "us"))):
            return label
        return f"is {label}" if last in PREPOSITIONS or first in PREPOSITIONS else f"has {label}"

    def _flat(self, label: str) -> str:
        """On one line, and with nothing that could pass for a citation."""
        words = label.replace("[", "(").replace("]", ")").split()
        return " ".join(words[: self._longest]) + "…" * (len(words) > self._longest)


def _length(sentences: Sequence[str]) -> int:
    return sum(len(sentence.split()) for sentence in sentences)
