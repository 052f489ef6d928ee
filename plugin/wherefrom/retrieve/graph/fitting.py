"""How well each word of one question fits each predicate and class."""

from collections.abc import Mapping, Sequence

from pyoxigraph import NamedNode

from wherefrom.retrieve.graph.linking import Mention
from wherefrom.retrieve.graph.predicate_match import Meanings, root
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.wording import Asked, Word

_FAINT = 0.1
_NAMES_A_CLASS = 0.65  # a word that is only related to a class, as "CEO" is to "organisation", fits less
_MOST_WORDS = 16


class Fits:
    """Call `view.look_at` on the mentions' nodes first."""

    def __init__(
        self, words: tuple[Word, ...], mentions: Sequence[Mention], view: View, meanings: Meanings
    ) -> None:
        self.words = words
        self.meanings = meanings
        self._view = view
        self._mentions = mentions
        self._asked: dict[frozenset[int], Asked] = {}
        self._fits: dict[NamedNode, dict[Word, float]] = {}
        self._class_fits: dict[frozenset[NamedNode], dict[Word, float]] = {}
        best = mentions[0]
        self._names = {
            word for mention in mentions if mention.is_sure for word in mention.words if word.capital
        }
        content = self.asked(frozenset()).content
        self._content = sorted(
            content, key=lambda word: (word in self._names, abs(word.place - best.words[0].place))
        )
        del self._content[_MOST_WORDS:]
        self._roots = {root(word.token) for word in content}
        self._text = self.asked(frozenset(word.place for word in self._names) or best.places).text[:300]

    def asked(self, named: frozenset[int]) -> Asked:
        if named not in self._asked:
            self._asked[named] = Asked(self.words, named)
        return self._asked[named]

    def of(self, term: NamedNode) -> Mapping[Word, float]:
        """The words that fit a predicate or a class at all, each from 0 to 1."""
        if term not in self._fits:
            found = {word: self._fit(word, term) for word in self._content}
            self._fits[term] = {word: fit for word, fit in found.items() if fit > _FAINT}
        return self._fits[term]

    def of_classes(self, classes: frozenset[NamedNode]) -> Mapping[Word, float]:
        if classes not in self._class_fits:
            found = {
                word: max((self.of(kind).get(word, 0) for kind in classes), default=0)
                for word in self._content
            }
            self._class_fits[classes] = {word: fit for word, fit in found.items() if fit > _NAMES_A_CLASS}
        return self._class_fits[classes]

    def is_spelt(self, term: NamedNode) -> bool:
        return any(self.meanings.spelling(word.token, term) for word in self._content)

    def closeness(self, predicate: NamedNode) -> float:
        """The cosine with the whole question, which catches a paraphrase that no one word does."""
        return self.meanings.lead(self._text, predicate) if self._text else 0.0

    def is_background(self, word: Word) -> bool:
        return word not in self._names and not word.is_stand_in and self.meanings.is_background(word.token)

    def _fit(self, word: Word, term: NamedNode) -> float:
        spelling = self.meanings.spelling(word.token, term)
        if spelling and self.meanings.is_whole_name(word.token):
            # "Product" asks for "product manager" only if the question says "manager" too.
            return spelling * (
                1 if any(roots <= self._roots for roots in self.meanings.term(term).roots) else 0.8
            )
        if spelling or word in self._names or self._is_value_of(word, term):
            return spelling
        fit = self.meanings.fit(word.meaning, term, general=word.is_stand_in)
        if word.meaning == word.token and self.meanings.is_vocabulary(word.token):
            return fit / 2  # the graph has a better use for this word
        return fit / 3 if self.is_background(word) and fit < 0.5 else fit

    def _is_value_of(self, word: Word, predicate: NamedNode) -> bool:
        """ "Black" is near "colour" because it is one, and does not ask for one."""
        return any(
            step.predicate == predicate and not step.forward
            for mention in self._mentions
            if mention.whole and word in mention.words
            for node in mention.nodes
            for step in self._view.outlines[node].steps
        )
