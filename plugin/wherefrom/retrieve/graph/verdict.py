"""Decides whether the best walk answers the question, and how much of the question it accounts for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wherefrom.model.tasks import COUNT, FACTS, YES_OR_NO
from wherefrom.retrieve.graph.detours import is_reversed, takes_detour
from wherefrom.retrieve.graph.ends import are_numbers
from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.linking import Mention
from wherefrom.retrieve.graph.reasons import quoted
from wherefrom.retrieve.graph.scoring import Reading
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.wording import Word

_MATCHED = 0.33
_SYNONYM = 0.45  # the fit that "the N of X" needs: a noun that is only related names another relation
_LEAST_CONFIDENCE = 0.45


@dataclass(frozen=True)
class Verdict:
    doubt: str | None  # why the walk is no answer
    unworked: str | None  # what the question wants done with the matches


class Judge:
    """`answers` are the best walk and those that answer beside it, as in "who directed X and Y"."""

    def __init__(
        self, answers: Sequence[Reading], mentions: Sequence[Mention], fits: Fits, view: View
    ) -> None:
        self._reading = reading = answers[0]
        self._walk, self._asked, self._fits, self._view = reading.walk, reading.asked, fits, view
        self._last = reading.asks[len(self._walk.steps) - 1]
        named = frozenset().union(*(each.walk.named for each in answers))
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
        if confidence < _LEAST_CONFIDENCE * (0.6 if self._tasks or self._asked.wants_description else 1):
            doubt = doubt or "too little of the question is matched"
        return Verdict(doubt, self._unworked())

    def _unworked(self) -> str | None:
        if (
            self._tasks == [YES_OR_NO]
            and self._walk.branches
            and not self._missed
            and all(ask.word for ask in self._reading.asks)
        ):
            return FACTS
        if (
            self._asked.wants_description
            and self._last.step.forward
            and not (self._tasks or self._walk.branches)
        ):
            return None if self._last.word and (self._asked.asking or not self._last.word.is_vague) else FACTS
        return next(iter(self._tasks), None)

    def _share(self, word: Word, fit: float) -> float:
        if word in self._asked.focus[-1:]:
            fit = max(fit, self._reading.focus)
        return max(min(1.0, fit / (2 * _MATCHED)), 0.7 * self._fits.is_background(word))

    def _is_stored(self, task: str, words: str) -> bool:
        """Whether the graph states what would otherwise be worked out: a head count, or a "first name"."""
        if task == YES_OR_NO:
            return False
        if any(
            self._fits.meanings.spelling(words.split()[0], ask.step.predicate) for ask in self._reading.asks
        ):
            return True
        one_number = len(self._walk.routes) == 1 and are_numbers(self._walk, self._view)
        asks_for_it = task == COUNT and words.startswith(("how", "number")) and self._reading.focus > _SYNONYM
        return one_number and asks_for_it

    def _doubts(self) -> Iterator[str]:
        reading, last, missed = self._reading, self._last, self._missed
        if names := [word for word in missed if word.capital or self._is_unmet_condition(word)]:
            yield f"nothing on it matches {quoted(names)}"
        if takes_detour(reading, self._view, leaves_words=bool(missed)):
            yield "it gives the facts of another thing than the one named"
        if is_reversed(reading, self._fits, self._view):
            yield "the graph has this relation only the other way round"
        describes = self._asked.wants_description and len(self._walk.steps) == 1 and last.step.forward
        if describes and all(reading.covered[word] for word in missed):
            return
        if relations := [word for word in missed if self._asked.names_a_relation(word)]:
            yield f"nothing on it matches {quoted(relations)}"
        if self._tasks and (any(ask.support for ask in reading.asks) or self._walk.branches):
            return  # the matches are only material, and need not be what is wanted
        yield from self._doubts_about_the_ends()
        worded = [ask for ask in reading.asks if ask.word]
        if len(self._walk.steps) > 1 and worded and max(ask.support for ask in worded) < 0.5:
            yield f"nothing on it matches {quoted([ask.word for ask in worded if ask.word])} well"
        # One word may ask for a step in a way that no label shows, if the rest of a long question fits.
        excused = len(missed) == 1 and sum(share == 1 for share in self._shares.values()) >= 3
        guessed = (reading.guesses and not excused) or last.support < _MATCHED or self._walk.mention.is_class
        lacking = [word for word in missed if guessed or self._fits.meanings.is_vocabulary(word.token)]
        if lacking := [word for word in lacking if all(word is not ask.word for ask in reading.asks[:-1])]:
            yield f"nothing on it matches {quoted(lacking)}"

    def _doubts_about_the_ends(self) -> Iterator[str]:
        asked, fit, last = self._asked, self._reading.focus, self._last
        if fit < 0:
            yield "it ends in the wrong kind of value"
        elif asked.opens_with("where"):
            # In "where did X study" the verb may be all that says so.
            by_verb = (
                last.word
                and (last.step.forward or last.support > 0.8)
                and last.word.place > self._walk.mention.words[0].place
            )
            if fit < _MATCHED and not by_verb:
                yield "it does not end in a place"
        elif asked.focus and (asked.wants_a_kind or not all(map(self._fits.is_background, asked.focus))):
            least = _SYNONYM if asked.names_a_relation(asked.focus[-1]) else _MATCHED / 2
            if fit < least:
                yield f"it does not end in {quoted(asked.focus)}"

    def _is_unmet_condition(self, word: Word) -> bool:
        """Whether it names a value that such things can have and these do not, as in "green cars"."""
        after_article = self._asked.token(word.place - 1) in ("the", "a", "an")
        qualifies = any(other.place == word.place + 1 for other in self._asked.content)
        if after_article and (self._asked.wants_someone or not qualifies):
            return False
        outlines = self._view.outlines
        steps = {
            step.back for node in self._walk.first_nodes for step in outlines[node].steps if step.forward
        }
        return any(
            not steps.isdisjoint(outlines[node].steps)
            for mention in self._unused
            if word in mention.words and mention.whole
            for node in mention.nodes
        )
