"""Fits the weights by which a route through chunks is grown. fit_text.py runs it."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from softmax import Choice
from text_sets import TextSet
from wherefrom.catalog.chunks import chunks_of
from wherefrom.catalog.versions import Timeline
from wherefrom.index.text.indexes import Indexes
from wherefrom.inference.embedder import Embedder
from wherefrom.language.words import tokens
from wherefrom.model.edges import Limits
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.route_weights import RouteWeights, score
from wherefrom.retrieve.text.routes import RouteSearch, RouteStep

_SET_WEIGHT = 80  # each set counts as this many questions, so that the largest does not decide alone
_MOST_QUESTIONS = 200  # of a set


class RouteData:
    def __init__(self, source: TextSet, model: Embedder | None) -> None:
        with source.opened() as app:
            collection = app.collection()
            self.index = Indexes(collection, Timeline(collection)).current(collection.state())
            documents = {
                row["version"]: row["document"].value for row in collection.select("text/current.rq")
            }
            stored = {each.iri: each for each in chunks_of(collection, documents)}
        chunks = [stored[self.index.chunk(row)] for row in range(len(self.index))]
        self.texts = [_spaced(each.chunk.text) for each in chunks]
        self.rows: dict[str, list[int]] = {}
        for row, each in enumerate(chunks):
            self.rows.setdefault(documents[each.version], []).append(row)
        self.lines = [line for line in source.questions if line["answers"]][:_MOST_QUESTIONS]
        self.weight = min(_SET_WEIGHT / len(self.lines), 2) * (3 if source.is_multi_hop else 1)
        self.parsed = cache(lambda text: ParsedQuestion(text, self.index, model))

    def gold(self, line: dict) -> list[set[int]]:
        """For each hop, the chunks that would do for it."""
        if "sources" not in line:
            hops = [*([phrase] for phrase in line.get("through", ())), line["answers"]]
            return [self._having(phrases, range(len(self.texts))) for phrases in hops]
        facts = [triple[2] for triple in line.get("evidence", ())] or line["answers"]
        return [self._having(facts, rows) or {rows[0]} for rows in map(self.rows.get, line["sources"])]

    def choices(self, current: RouteWeights) -> Iterator[Choice]:
        for place, line in enumerate(self.lines):
            yield from step_choices(
                self, line, line["question"] if place % 5 else line["question"].lower(), current
            )

    def _having(self, phrases: Sequence[str], rows: Sequence[int]) -> set[int]:
        return {row for phrase in map(_spaced, phrases) for row in rows if phrase in self.texts[row]}


def _spaced(text: str) -> str:
    return f" {' '.join(tokens(text))} "


def step_choices(data: RouteData, line: dict, text: str, current: RouteWeights) -> Iterator[Choice]:
    """The choice at each step of the right route, taken in the order that the current weights prefer."""
    search, left = RouteSearch(data.parsed(text), Limits(), current), data.gold(line)
    route, everything = search.empty, set().union(*left)
    while len(route.steps) < Limits().max_path_length:
        offers, wanted = search.offers(route), set().union(*left)
        blocks = [steps.features | features for steps, features in offers]
        rows = np.concatenate([steps.rows for steps, _ in offers])
        right, open_ = np.isin(rows, [*wanted]), ~np.isin(rows, [*everything - wanted])
        if route.steps and (right.any() or not left):
            ending = (np.append(rows, -1), np.append(right, not left), np.append(open_, True))
            yield Choice([*blocks, search.ending(route)], *ending, data.weight, later=True)
        elif right.any():
            yield Choice(blocks, rows, right, open_, data.weight)
        if not right.any():
            return
        table = current.later if route.steps else current.first
        scores = np.concatenate([score(block, table) for block in blocks])
        options = [(steps, place) for steps, _ in offers for place in range(len(steps.rows))]
        steps, place = options[np.where(right, scores, -np.inf).argmax()]
        step = RouteStep(int(steps.rows[place]), 1, steps.source)
        route, left = (
            search.extended(route, steps, place, step, 1),
            [hop for hop in left if step.row not in hop],
        )
