"""An answer made of a graph's result, the facts that bear it out, and how the question was read."""

import re
from collections.abc import Iterable, Mapping, Sequence

from pyoxigraph import Triple

from wherefrom.catalog.labels import UNNAMED, is_blank
from wherefrom.language.closed_classes import ENGLISH, language_of
from wherefrom.language.english import PREPOSITIONS
from wherefrom.model.chains import Chain
from wherefrom.model.edges import Answer, Question, Value

_LONGEST_LABEL = 60  # words


def values_answer(question: Question, chain: Chain, numbers: Mapping[Triple, int], room: int) -> Answer:
    """In `room` words: a value, the reading, as many more values as fit, and their facts if all of those fit.
    `numbers` are those of the selected edges, which hold the chain's facts."""
    english = language_of(question.text) == ENGLISH
    writer = _Writer(chain, numbers, english, min(_LONGEST_LABEL, max(room // 2, 1)))
    reading = [f"Read as: {_plain(chain.computation.reading)}."] if chain.computation else []
    triples = [each.edge.triple for each in chain.facts]
    if _length([*writer.opening(1, triples), *reading]) > room:
        reading = []
    most = min(len(chain.values or triples), room)
    count = next(
        (n for n in range(most, 1, -1) if _length([*writer.opening(n, triples), *reading]) <= room), 1
    )
    lines = writer.opening(count, triples)
    shown = list(dict.fromkeys(triple for value in chain.values[:count] for triple in value.path))
    if (facts := writer.facts(shown)) and _length([*lines, *facts, *reading]) <= room:
        lines = [*lines, " ".join(facts)] if lines[1:] else [" ".join([*lines, *facts])]
    text = "\n".join([*lines, *reading])
    cited = sorted({int(number) for number in re.findall(r"\[(\d+)\]", text)})
    return Answer(text, tuple(cited), tuple(value.label for value in chain.values))


class _Writer:
    def __init__(self, chain: Chain, numbers: Mapping[Triple, int], english: bool, longest: int) -> None:
        self._chain, self._numbers, self._english, self._longest = chain, numbers, english, longest
        self._labels = {chosen.edge.triple: chosen.edge.labels for chosen in chain.facts}
        table = chain.computation.table if chain.computation else None
        self._columns = table.columns if table else ()

    def opening(self, count: int, triples: Sequence[Triple]) -> list[str]:
        """The lines that give the first so many values or, of a chain without values, facts."""
        values, is_cut = self._chain.values, not self._chain.complete
        if not values:
            table = self._chain.computation and self._chain.computation.table
            among = ", among other things" * (is_cut or count < len(table.rows if table else triples))
            return [f"The graph states{among}: {' '.join(self.facts(triples[:count]))}"]
        if self._columns == ("answer",):
            cited = f" {self._cite(values[0].path)}".rstrip()
            if values[0].label == "yes":
                return [f"Yes{cited}."]
            return [
                f"No: the graph holds no such match{cited or ', though what it lacks may still be true'}."
            ]
        items = [self._item(value) for value in values[:count]]
        notice = (
            "Partial list, cut at a limit: "
            if is_cut
            else f"The first {count} of {len(values):,}: " * (count < len(values))
        )
        if len(self._columns) == 1:
            return [f"{notice}{'; '.join(items)}."]
        return [f"{notice}{_plain(', '.join(self._columns))}:", *(f"• {item}" for item in items)]

    def _item(self, value: Value) -> str:
        return f"{self._flat(value.label)} {self._cite(value.path)}".strip()

    def facts(self, triples: Sequence[Triple]) -> list[str]:
        """One sentence for the edges that share a subject and a predicate. A node with no name is called
        after the edge that leads to it."""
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

    def _cite(self, triples: Iterable[Triple]) -> str:
        return "".join(f"[{number}]" for number in sorted({self._numbers[triple] for triple in triples}))

    def _verb(self, label: str) -> str:
        words = label.lower().split() or [""]
        first, last = words[0], words[-1]
        if not self._english:
            return f"– {label} –"
        if first in ("is", "has", "was", "had") or (first.endswith("s") and not first.endswith(("ss", "us"))):
            return label
        return f"is {label}" if last in PREPOSITIONS or first in PREPOSITIONS else f"has {label}"

    def _flat(self, label: str) -> str:
        words = _plain(label).split()
        return " ".join(words[: self._longest]) + "…" * (len(words) > self._longest)


def _plain(text: str) -> str:
    """On one line, and with nothing that could pass for a citation."""
    return " ".join(text.replace("[", "(").replace("]", ")").split())


def _length(sentences: Sequence[str]) -> int:
    return sum(len(sentence.split()) for sentence in sentences)
