"""Picks the few sentences that carry the chain and the answer, within the answer's length."""

import re
from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from wherefrom.answer.sentences import length
from wherefrom.catalog.edges import Source
from wherefrom.language.sentences import TAKES_BACK
from wherefrom.model.edges import Limits
from wherefrom.retrieve.text.arrays import Array, best
from wherefrom.retrieve.text.asked import SURE, Asked
from wherefrom.retrieve.text.chains import Found, Step
from wherefrom.retrieve.text.index import Index
from wherefrom.retrieve.text.passages import Role
from wherefrom.retrieve.text.sentences import REFERS_BACK, Sentence, Sentences, sentences_in

_RIVAL = 0.08  # a sentence is worth its words if it has this share of the best one's chance
_RIVAL_WHEN_SETTLED = 0.6
_MOST_RIVALS = 4
_BRANCH = 0.15  # the chance from which a chunk about another name of the question is quoted too
_FARTHEST_PIECE = 3  # chunks; only text with no punctuation runs on for longer
_HEADING = re.compile(r"(?<=\n\n)[A-Z0-9][^\n:]{0,60}\w(?=\n\n)")
_ITEM = re.compile(r"[-•*–]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|[a-z]")


class Why(Enum):
    ANSWER = auto()
    RIVAL = auto()
    BRIDGE = auto()
    PIECE = auto()
    LIMIT = auto()
    ITEM = auto()
    LEAD_IN = auto()
    ANTECEDENT = auto()


@dataclass(frozen=True)
class Pick:
    sentence: Sentence
    why: Why
    leads_to: Step | None = None  # for a bridge


def runs_into(index: Index, row: int) -> list[int]:
    """The chunks that hold the rest of this one's first and last sentences."""
    continues, counts = index.passages.continues, index.passages.sentence_starts
    rows = []
    for way in (-1, 1):
        for other in range(row + way, row + way * (_FARTHEST_PIECE + 1), way):
            if not 0 <= other < len(index) or not continues[min(other, other - way)]:
                break
            rows.append(other)
            if counts[other + 1] - counts[other] > 1:
                break
    return rows


class Reading:
    def __init__(
        self, asked: Asked, found: Found, scored: Sentences, sources: Mapping[int, Source], limits: Limits
    ) -> None:
        self._asked, self._found, self._scored, self._sources = asked, found, scored, sources
        self._rows = np.array([sentence.row for sentence in scored.listed])
        self._words, self._edges = limits.max_words, min(limits.edge_limit, limits.max_subgraph_size)
        self._picks: dict[str, Pick] = {}  # by text, since a document may repeat itself
        self._order: dict[int, tuple[int, int]] = {}
        self._chunks: dict[int, list[Sentence]] = {}
        for sentence in scored.listed:
            self._chunks.setdefault(sentence.row, []).append(sentence)

    def picks(self, chances: Array) -> list[Pick]:
        """In chain order. What matters most is taken first, so that it is the rest that does not fit."""
        found, listed = self._found, self._scored.listed
        top, *rivals = best(chances, 1 + _MOST_RIVALS).tolist()
        self._take_with_path(listed[top], Why.ANSWER)
        for row in sorted(self._chunks, key=lambda row: -found.ends[row]):
            if found.chances[row] >= _BRANCH and self._is_another_branch(row):
                self._take_with_path(self._best_in(row, chances), Why.ANSWER)
        while onward := self._onward(chances):
            if not self._take([*self._bridges(onward), Pick(onward, Why.ANSWER)]):
                break
        for pick in list(self._picks.values()):
            self._take_companions(pick)
        least = chances[top] * (_RIVAL_WHEN_SETTLED if self._is_settled() else _RIVAL)
        rivals = [place for place in rivals if chances[place] >= least and not self._strays(place)]
        for rival in (Pick(listed[place], Why.RIVAL) for place in rivals):
            wanted = [*self._bridges(rival.sentence), *self._antecedent(rival.sentence), rival]
            if not self._is_namesake(rival.sentence.row) and self._take(wanted):
                self._take_companions(rival)
        return sorted(
            self._picks.values(), key=lambda pick: (self._order[pick.sentence.row], pick.sentence.number)
        )

    def _onward(self, chances: Array) -> Sentence | None:
        """A sentence with a word of the question that is still missing, about a name that a pick has."""
        scored, index = self._scored, self._asked.index
        missing = scored.terms @ (self._asked.weight * ~self._covered())
        for place in best(missing * chances, _MOST_RIVALS).tolist():
            sentence = scored.listed[int(place)]
            role, arrival = self._found.arrival(index, sentence.row)
            is_about = role == Role.SUBJECT or (role == Role.TOPIC and arrival == sentence.number)
            is_linked = is_about and not self._only_shares_a_title(sentence.row)
            if missing[place] and is_linked and not self._is_namesake(sentence.row):
                bridges = self._bridges(sentence)
                if bridges and all(bridge.sentence.text in self._picks for bridge in bridges):
                    return sentence
        return None

    def _only_shares_a_title(self, row: int) -> bool:
        """Every chunk of a document has its title, so a link by that says nothing."""
        index, step = self._asked.index, self._found.path_to(row)[-1]
        if step.source is None or index.document[step.source] != index.document[row]:
            return False
        return not index.passages.word_sentence[index.passages.word_starts[step.source] + step.place]

    def _covered(self) -> Array:
        """Which of the question's terms the picks have."""
        picked = [sentence.text in self._picks for sentence in self._scored.listed]
        return np.asarray(self._scored.terms[picked].any(axis=0))

    def _strays(self, place: int) -> bool:
        """Whether a sentence only stands near the one that a link leads to, and has a subject of its own."""
        scored, sentence = self._scored, self._scored.listed[place]
        role, arrival = self._found.arrival(self._asked.index, sentence.row)
        is_near = role == Role.TOPIC and arrival not in (0, sentence.number)
        if is_near and not (scored.terms[place].any() or REFERS_BACK.match(sentence.text)):
            return True
        return self._is_under_another_heading(sentence)

    def _is_under_another_heading(self, sentence: Sentence) -> bool:
        """Whether a heading parts it from all of its chunk's sentences that have a name of the question.
        In a PDF or in plain text, one chunk may hold several short sections."""
        text, scored = self._sources[sentence.row].text, self._scored
        headings = [found.start() for found in _HEADING.finditer(text)]
        naming = (self._rows == sentence.row) & (scored.terms @ (self._asked.named > SURE) > 0)
        sections = {bisect(headings, scored.listed[place].span.start) for place in np.flatnonzero(naming)}
        is_about = self._asked.is_about(sentence.row)
        return bool(sections) and not is_about and bisect(headings, sentence.span.start) not in sections

    def _is_namesake(self, row: int) -> bool:
        """Whether another document was already taken for the name that leads to this one."""
        document = self._asked.index.document

        def about(other: int) -> object:
            step = self._found.path_to(other)[-1]
            is_subject = self._found.arrival(self._asked.index, other)[0] == Role.SUBJECT
            return (step.source, step.place) if is_subject else other

        return any(
            document[other] != document[row] and about(other) == about(row)
            for other in self._order
            if other in self._chunks
        )

    def _is_another_branch(self, row: int) -> bool:
        """Whether it starts from a name of the question that nothing picked so far starts from."""
        root = self._found.path_to(row)[0].row
        document = self._asked.index.document
        taken = {
            document[self._found.path_to(other)[0].row] for other in self._order if other in self._chunks
        }
        return row in self._chunks and document[root] not in taken and self._asked.is_anchored(root)

    def _is_settled(self) -> bool:
        """Whether the picks have every word of the question, and the kind of thing that it asks for."""
        scored = self._scored
        picked = [sentence.text in self._picks for sentence in scored.listed]
        return bool(self._covered().all() and scored.fits[picked].any())

    def _take_with_path(self, sentence: Sentence, why: Why) -> None:
        """As much of the path as there is room for. The very first sentence is taken whatever its length."""
        bridges, wanted = self._bridges(sentence), Pick(sentence, why)
        if not self._take([*bridges, wanted]):
            self._place([step.row for step in self._found.path_to(sentence.row)])
            for pick in [*bridges, wanted] if self._picks else [wanted, *bridges]:
                self._take([pick], always=not self._picks)

    def _take_companions(self, pick: Pick) -> None:
        """What a reader needs beside a sentence to make sense of it."""
        sentence = pick.sentence
        if sentence.text.endswith((":", "：")):
            for item in self._chunk(sentence.row)[sentence.number :]:
                if not self._take([Pick(item, Why.ITEM)]):
                    break
        if pick.why != Why.PIECE:
            self._take(self._antecedent(sentence))

    def _take(self, picks: list[Pick], *, always: bool = False) -> bool:
        """All of them or none, each with its other pieces and with the exception that follows it."""
        new = {each.sentence.text: each for pick in picks[::-1] for each in self._whole(pick)[::-1]}
        fresh = [pick for text, pick in reversed(new.items()) if text not in self._picks]
        if always and sum(length(pick.sentence.text) for pick in fresh) > self._words:
            fresh = [pick for pick in fresh if pick.why != Why.LIMIT]
        words = sum(length(pick.sentence.text) for pick in fresh)
        if not always and (words > self._words or len(fresh) > self._edges):
            return False
        self._words, self._edges = self._words - words, self._edges - len(fresh)
        self._picks |= {pick.sentence.text: pick for pick in fresh}
        for bridge in (pick for pick in picks if pick.leads_to):
            taken = self._picks[bridge.sentence.text]
            self._picks[bridge.sentence.text] = replace(taken, why=Why.BRIDGE, leads_to=bridge.leads_to)
        self._place([pick.sentence.row for pick in fresh])
        return True

    def _place(self, rows: list[int]) -> None:
        """Chunks keep the order in which they come, except that those of one sentence stay together."""
        for row in rows:
            groups = (self._order[other][0] for other in self._around(row) if other in self._order)
            self._order.setdefault(row, (next(groups, len(self._order)), row))

    def _around(self, row: int) -> list[int]:
        return [other for other in runs_into(self._asked.index, row) if other in self._sources]

    def _whole(self, pick: Pick) -> list[Pick]:
        sentence, chunk = pick.sentence, self._chunk(pick.sentence.row)
        around = sorted(self._around(sentence.row))
        before = [self._chunk(row)[-1] for row in around if row < sentence.row and sentence.number == 1]
        after = [self._chunk(row)[0] for row in around if row > sentence.row and sentence == chunk[-1]]
        last = after[-1] if after else sentence
        following = self._chunk(last.row)[last.number : last.number + 1]
        return [
            *(Pick(piece, Why.PIECE) for piece in before),
            pick,
            *(Pick(piece, Why.PIECE) for piece in after),
            *(Pick(each, Why.LIMIT) for each in following if TAKES_BACK.match(each.text)),
        ]

    def _chunk(self, row: int) -> list[Sentence]:
        return self._chunks.get(row) or sentences_in(self._asked.index, row, self._sources[row])

    def _best_in(self, row: int, scores: Array) -> Sentence:
        return self._scored.listed[int(np.where(self._rows == row, scores, -1).argmax())]

    def _bridges(self, sentence: Sentence) -> list[Pick]:
        """For each link, the sentence with its name or, if the title has it, the one nearest the question."""
        passages, bridges = self._asked.index.passages, []
        for step in self._found.path_to(sentence.row):
            if step.source is not None and step.source in self._chunks:
                number = passages.word_sentence[passages.word_starts[step.source] + step.place]
                nearest = self._best_in(step.source, self._scored.terms @ self._asked.weight)
                bridges.append(
                    Pick(self._chunks[step.source][number - 1] if number else nearest, Why.BRIDGE, step)
                )
        return bridges

    def _antecedent(self, sentence: Sentence) -> list[Pick]:
        """The earlier sentence without which this one would seem to be about something else."""
        earlier = self._chunk(sentence.row)[: sentence.number - 1]
        if _ITEM.match(sentence.text):
            return [Pick(each, Why.LEAD_IN) for each in earlier if each.text.endswith(":")][-1:]
        if not earlier:
            return []
        if REFERS_BACK.match(sentence.text):
            named = [each for each in earlier if not REFERS_BACK.match(each.text)]
            return [Pick(each, Why.ANTECEDENT) for each in named[-1:]]
        return [Pick(earlier[0], Why.ANTECEDENT)] if self._is_unnamed(sentence.row) else []

    def _is_unnamed(self, row: int) -> bool:
        """Whether a chunk opens with a name of the question that no pick has."""
        scored = self._scored
        opening = scored.terms[int(np.argmax(self._rows == row))] > 0
        return bool((opening & ~self._covered() & (self._asked.named > SURE)).any())
