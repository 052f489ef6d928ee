"""Decides whether the best walk answers the question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wherefrom.retrieve.graph.linking import Mention
from wherefrom.retrieve.graph.reasons import quoted
from wherefrom.retrieve.graph.scoring import Reading, Scorer
from wherefrom.retrieve.graph.terms import Node
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.wording import COUNT, YES_OR_NO, Word

_MATCHED = 0.33
_SYNONYM = 0.45  # the fit that "the N of X" needs: a noun that is only related names another relation
_LEAST_CONFIDENCE = 0.45


@dataclass(frozen=True)
class Verdict:
    confidence: float
    doubt: str | None  # why the walk is no answer
    unworked: str | None  # what the question wants done with the matches


class Judge:
    """`also` are walks along the same steps from other names, as in "who directed X and Y"."""

    def __init__(
        self,
        reading: Reading,
        also: Sequence[Reading],
        mentions: Sequence[Mention],
        scorer: Scorer,
        view: View,
    ) -> None:
        self._reading, self._walk, self._asked = reading, reading.walk, reading.asked
        self._scorer, self._fits, self._view = scorer, scorer.fits, view
        named = self._walk.named.union(*(other.walk.named for other in also))
        self._unused = [each for each in mentions if not each.places & named and not each.is_class]
        self._tasks = [task for task, words in self._asked.tasks if not self._is_stored(task, words)]
        spent = {token for _, words in self._asked.tasks for token in words.split()}
        self._shares = {
            word: self._share(word, fit)
            for word, fit in reading.covered.items()
            if word.place not in named and word.token not in spent and not word.is_vague
        }
        self._missed = [word for word, share in self._shares.items() if share < 0.5]

    def verdict(self) -> Verdict:
        weights = {word: 2.0 if word.capital else 1.0 for word in self._shares}
        link = max(1.0 if mention.is_class else mention.quality for mention in self._walk.mentions)
        explained = link + sum(weights[word] * share for word, share in self._shares.items())
        confidence = explained / (1 + sum(weights.values())) * min(1.0, link + 0.25)
        doubt = next(self._doubts(), None)
        if (
            not doubt
            and not self._asked.wants_description
            and confidence < _LEAST_CONFIDENCE * (0.6 if self._tasks else 1)
        ):
            doubt = "too little of the question is matched"
        # A path that no word asks for should give way to a text that answers.
        asked_for = any(ask.word for ask in self._reading.asks)
        confidence *= 0.4 if doubt else 1.0 if asked_for and not self._tasks else 0.6
        return Verdict(round(confidence, 4), doubt, next(iter(self._tasks), None))

    def _share(self, word: Word, fit: float) -> float:
        if word in self._asked.focus[-1:]:
            fit = max(fit, self._reading.focus)
        return max(min(1.0, fit / (2 * _MATCHED)), 0.7 * self._fits.is_background(word))

    def _is_stored(self, task: str, words: str) -> bool:
        """Whether the graph states what would otherwise be worked out: a head count, or a "first name"."""
        if task == YES_OR_NO:
            return False
        predicates = [ask.step.predicate for ask in self._reading.asks]
        if any(self._fits.meanings.spelling(words.split()[0], predicate) for predicate in predicates):
            return True
        one_number = len(self._walk.routes) == 1 and self._scorer.ends_in_numbers(self._walk)
        return (
            task == COUNT
            and words.startswith(("how", "number"))
            and one_number
            and self._reading.focus > _SYNONYM
        )

    def _doubts(self) -> Iterator[str]:
        reading, asked, missed = self._reading, self._asked, self._missed
        last = reading.asks[len(self._walk.steps) - 1]
        if names := [word for word in missed if word.capital or self._is_unmet_condition(word)]:
            yield f"nothing on it matches {quoted(names)}"
        if any(self._is_detour(number) for number in reading.guesses):
            yield "it gives the facts of another thing than the one named"
        if any(self._is_reversed(number) for number in range(len(self._walk.steps))):
            yield "the graph has this relation only the other way round"
        if self._tasks and (any(ask.support for ask in reading.asks) or self._walk.branches):
            return
        if asked.wants_description and len(self._walk.steps) == 1 and len(missed) <= 1 and last.step.forward:
            if last.word or not missed:
                return
        if reading.focus < 0:
            yield "it ends in the wrong kind of value"
        relational = (
            asked.focus and asked.token(asked.focus[-1].place + 1) == "of" and not asked.focus[-1].is_stand_in
        )
        vague = asked.opens_with("where") or (
            last.word and all(map(self._fits.is_background, asked.focus)) and not asked.wants_a_kind
        )
        if asked.focus and not vague and reading.focus < (_SYNONYM if relational else _MATCHED / 2):
            yield f"it does not end in {quoted(asked.focus)}"
        if asked.opens_with("where") and not reading.focus and last.word is None:
            yield "it does not end in a place"
        if reading.guesses and last.word and last.support < 0.5:
            yield f"nothing on it matches {quoted([last.word])} well"
        guessed = reading.guesses or last.support < _MATCHED or self._walk.mention.is_class
        lacking = [word for word in missed if guessed or self._fits.meanings.is_vocabulary(word.token)]
        if lacking := [word for word in lacking if not any(word is ask.word for ask in reading.asks[:-1])]:
            yield f"nothing on it matches {quoted(lacking)}"

    def _is_unmet_condition(self, word: Word) -> bool:
        """Whether the word names a value that such things can have and these do not: "green" in "green cars"."""
        after_article = self._asked.token(word.place - 1) in ("the", "a", "an")
        qualifies = any(other.place == word.place + 1 for other in self._asked.content)
        if after_article and (self._asked.wants_someone or not qualifies):
            return False
        steps = {
            step.back for node in self._nodes() for step in self._view.outlines[node].steps if step.forward
        }
        return any(
            word in mention.words and mention.whole and not steps.isdisjoint(self._view.outlines[node].steps)
            for mention in self._unused
            if mention.quality >= 0.4
            for node in mention.nodes
        )

    def _is_detour(self, number: int) -> bool:
        """Whether a step that nothing asks for only swaps a thing that lacks a fact for a like one that has it."""
        nodes = self._nodes()
        asked_next = next(
            (at for at in range(number + 1, len(nodes) - 1) if at not in self._reading.guesses), number + 1
        )
        last = self._reading.asks[len(self._walk.steps) - 1]
        turns = number and self._walk.steps[number] == self._walk.steps[number - 1].back
        if turns and last.word and not self._missed:
            return False  # "who acted for the director of X" leaves out the films between
        return any(self._are_alike(before, nodes[asked_next]) for before in nodes[: number + 1])

    def _is_reversed(self, number: int) -> bool:
        """Between things of one kind, only the direction tells a manager from the one managed."""
        ask, nodes = self._reading.asks[number], self._nodes()
        if not ask.wrong_way or self._fits.meanings.term(ask.step.predicate).is_mutual:
            return False
        near, far = (self._view.outlines[node] for node in nodes[number : number + 2])
        one_kind = bool(near.classes & far.classes) or (
            not near.classes and ask.step in far.steps and ask.step.forward
        )
        return one_kind and len(self._walk.steps) == 1

    def _are_alike(self, one: Node, other: Node) -> bool:
        first, second = self._view.outlines[one], self._view.outlines[other]
        if first.classes and second.classes:
            return first.classes <= second.classes or second.classes <= first.classes
        shared = first.steps.keys() & second.steps.keys()
        return 2 * len(shared) > min(len(first.steps), len(second.steps))

    def _nodes(self) -> list[Node]:
        """Along the first route, without its branches."""
        start, hops = next(iter(self._walk.routes.values()))[0]
        nodes = [start]
        for hop in hops:
            if len(nodes) <= len(self._walk.steps) and (hop.near, hop.step) == (
                nodes[-1],
                self._walk.steps[len(nodes) - 1],
            ):
                nodes.append(hop.far)
        return nodes
