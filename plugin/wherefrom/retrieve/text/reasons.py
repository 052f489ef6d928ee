"""Says why a sentence was retrieved: the name matched, the link followed, the words covered."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from wherefrom.catalog.edges import Source
from wherefrom.language.names import mentions
from wherefrom.language.sentences import plainly_spaced
from wherefrom.language.words import is_unspaced, written_words
from wherefrom.retrieve.text.arrays import Array
from wherefrom.retrieve.text.asked import SURE, Asked
from wherefrom.retrieve.text.chains import Found, Step
from wherefrom.retrieve.text.names import LONGEST, key, keys_of
from wherefrom.retrieve.text.passages import Role, section_name
from wherefrom.retrieve.text.reading import Pick, Why
from wherefrom.retrieve.text.sentences import Sentence, Sentences, sentences_in

_COMPANIONS = {
    Why.PIECE: "Is the other part of a selected sentence, which runs over a page or chunk break.",
    Why.LIMIT: "Qualifies the selected sentence before it.",
    Why.ITEM: "Is in the list that a selected sentence introduces.",
    Why.LEAD_IN: "Introduces the list that a selected sentence is in.",
    Why.ANTECEDENT: "Shows what a selected sentence after it refers to.",
}


class Reasons:
    def __init__(
        self,
        asked: Asked,
        found: Found,
        scored: Sentences,
        cosines: Array,
        sources: Mapping[int, Source],
        refusal: str | None,
    ) -> None:
        self._asked, self._found, self._sources = asked, found, sources
        self._terms = dict(zip(scored.listed, scored.terms, strict=True))
        self._cosines = dict(zip(scored.listed, cosines.tolist(), strict=True))
        self._refusal = refusal
        self._written: dict[int, list[str]] = {}
        self._passages: dict[int, str] = {}

    def of(self, sentence: Sentence, pick: Pick | None) -> str:
        if pick and pick.why in _COMPANIONS:
            return _COMPANIONS[pick.why]
        if sentence.row not in self._passages:
            self._passages[sentence.row] = self._passage(sentence.row)
        parts = [self._passages[sentence.row]]
        if words := self._asked.spelled(self._terms[sentence]):
            parts.append(f"The sentence has the question's words: {', '.join(words)}.")
        if cosine := self._cosines[sentence]:
            parts.append(f"Its own cosine to the question is {cosine:.2f}.")
        elif pick and not pick.leads_to and not words:
            parts.append("Of that passage's sentences, it is among the likeliest by its place and form.")
        if pick and pick.leads_to:
            parts.append(f"It leads on through {self._link(pick.leads_to)}.")
        if self._refusal:
            parts.append(f"Not selected: {self._refusal}.")
        return " ".join(parts)

    def _passage(self, row: int) -> str:
        asked, step = self._asked, self._found.path_to(row)[-1]
        if step.key is not None:
            role, _ = self._found.arrival(asked.index, row)
            return f"Its passage {_relation(role)} {self._link(step)}, a link from an earlier passage."
        for anchor in asked.anchors:
            if anchor.sureness > SURE and (entry := asked.index.name_in(row, anchor.key)):
                name = as_written(asked.written[anchor.start : anchor.end], asked.text)
                return f"Its passage {_relation(entry[0])} “{name}”, which the question names."
        shared = np.count_nonzero(asked.strength[:, row])
        words = f"has {shared} of the question's {len(asked.terms)} search words"
        meaning = "" if asked.vector is None else f", and a cosine of {asked.cosine[row]:.2f} to it"
        return f"Its passage {words}{meaning}."

    def _link(self, step: Step) -> str:
        """The index holds no text, so the name is looked for again in the chunk that the link left."""
        assert step.source is not None and step.key is not None and step.place is not None
        if step.source not in self._sources:
            return "a shared name"
        source, wanted = self._sources[step.source], int(self._asked.index.keys[step.key])
        words = self._words(step.source)
        # The index counts a chunk's words from its title on.
        place = (
            step.place
            + len(words)
            - int(np.diff(self._asked.index.passages.word_starts[step.source :][:2])[0])
        )
        runs = (words[place : place + count] for count in range(1, LONGEST + 1) if place >= 0)
        if run := next((run for run in runs if key(run) == wanted), None):
            return f"“{as_written(run, source.text)}”"
        for name in self._names(step.source, step.place):
            if any(each == wanted for each, _, _ in keys_of(name)):
                return f"“{name}”"
        return "a shared name"

    def _names(self, row: int, place: int) -> Iterator[str]:
        """The names that a link with a short form may stand for."""
        source, index = self._sources[row], self._asked.index
        yield from (source.origin.title, section_name(source.origin.section or ""))
        number = int(index.passages.word_sentence[index.passages.word_starts[row] + place])
        text = plainly_spaced(sentences_in(index, row, source)[max(number - 1, 0)].text)
        yield from (span.of(text) for span in mentions(text))

    def _words(self, row: int) -> list[str]:
        if row not in self._written:
            self._written[row] = written_words(self._sources[row].text)
        return self._written[row]


def _relation(role: Role) -> str:
    return "is about" if role >= Role.CONTEXT else "mentions"


def as_written(words: Sequence[str], text: str) -> str:
    """Some neighbouring words of a text, with the punctuation that it has between them."""
    # Pairs of ideographs overlap.
    pieces = [
        word[1:] if is_unspaced(word) and before.endswith(word[0]) else word
        for before, word in pairwise(["", *words])
    ]
    found = re.search(r"\W*".join(map(re.escape, pieces)), text)
    return " ".join(found[0].split() if found else words)
