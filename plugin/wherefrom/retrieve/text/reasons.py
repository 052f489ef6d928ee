"""Says why a sentence was retrieved: the name matched, the link followed, the words covered."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from wherefrom.catalog.edges import Source
from wherefrom.index.text.names import LONGEST, index_words, key, keys_of
from wherefrom.index.text.passages import Role, section_name
from wherefrom.language.names import mentions
from wherefrom.language.sentences import plainly_spaced
from wherefrom.language.words import is_unspaced
from wherefrom.retrieve.text.outline import Outline, Sentence
from wherefrom.retrieve.text.parsed import SURE, ParsedQuestion
from wherefrom.retrieve.text.routes import Routes, RouteStep


class Reasons:
    def __init__(
        self, asked: ParsedQuestion, found: Routes, outline: Outline, sources: Mapping[int, Source]
    ) -> None:
        self._asked, self._found, self._outline, self._sources = asked, found, outline, sources
        self._passage = cache(self._of_passage)

    def of(self, sentence: Sentence, step: RouteStep, onward: RouteStep | None) -> str:
        parts = [self._passage(step)]
        if words := self._asked.spelled(self._asked.terms_in(sentence.text)):
            parts.append(f"The sentence has the question's words: {', '.join(words)}.")
        if onward:
            parts.append(f"It leads on through {self._link(onward)}.")
        return " ".join(parts)

    def _of_passage(self, step: RouteStep) -> str:
        asked, row = self._asked, step.row
        if step.key is not None:
            role, _ = self._found.arrival(asked.index, [step])
            return f"Its passage {_relation(role)} {self._link(step)}, a link from an earlier passage."
        for anchor in asked.anchors:
            if anchor.sureness > SURE and (entry := asked.index.name_in(row, anchor.key)):
                name = _as_written(asked.written[anchor.start : anchor.end], asked.text)
                return f"Its passage {_relation(entry[0])} “{name}”, which the question names."
        shared = np.count_nonzero(asked.strength[:, row])
        words = f"has {shared} of the question's {len(asked.terms)} search words"
        meaning = f", and a cosine of {asked.cosine[row]:.2f} to it" if asked.embedder else ""
        return f"Its passage {words}{meaning}."

    def _link(self, step: RouteStep) -> str:
        """The index holds no text, so the name is looked for again in the sentence that the link left."""
        assert step.source is not None and step.key is not None and step.place is not None
        index, origin = self._asked.index, self._sources[step.source].origin
        wanted = int(index.keys[step.key])
        number = int(index.passages.word_sentence[index.passages.word_starts[step.source] + step.place])
        text = plainly_spaced(self._outline.sentences[step.source][max(number - 1, 0)].text)
        words = index_words(text)
        runs = (words[at : at + count] for count in range(1, LONGEST + 1) for at in range(len(words)))
        if run := next((run for run in runs if key(run) == wanted), None):
            return f"“{_as_written(run, text)}”"
        names = origin.title, section_name(origin.section or ""), *(span.of(text) for span in mentions(text))
        found = (name for name in names if any(each == wanted for each, _, _ in keys_of(name)))
        return next((f"“{name}”" for name in found), "a shared name")


def _relation(role: Role) -> str:
    return "is about" if role >= Role.CONTEXT else "mentions"


def _as_written(words: Sequence[str], text: str) -> str:
    """Some neighbouring words of a text, with the punctuation that it has between them."""
    # Pairs of ideographs overlap.
    pieces = [
        word[1:] if is_unspaced(word) and before.endswith(word[0]) else word
        for before, word in pairwise(["", *words])
    ]
    found = re.search(r"\W*".join(map(re.escape, pieces)), text)
    return " ".join(found[0].split() if found else words)
