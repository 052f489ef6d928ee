"""Whether the reader's span may stand alone, as the first line of an answer."""

import re
from collections.abc import Mapping
from dataclasses import replace

from wherefrom.language.bands import bands_in
from wherefrom.language.closed_classes import PROPOSING, is_negated
from wherefrom.language.layout import cells
from wherefrom.language.words import terms
from wherefrom.model.chains import Chain, Wording
from wherefrom.model.edges import Value

VALUE_FROM = 0.8  # the probability that both the answer and the span are right
_LONGEST = 12  # words
# Signs. No span answers by yes or no. Asked for something that no document has a word for, the reader gives
# the nearest thing of another kind. An amount in a neighbour that it has not read may be the true one.
_NO_VALUE = (
    "asks_polar",
    "branches",
    "list",
    "any_absent",
    "tentative",
    "span_only_asked",
    "no_clock",
    "amount_beside",
)


def with_value(chain: Chain, span: str, signs: Mapping[str, float]) -> Chain:
    """A span that is most of its sentence would only repeat it."""
    assert chain.wording
    wording, unit, size = chain.wording, chain.units[-1], len(span.split())
    pieces = [each for each in unit.pieces if span in " ".join(each.edge.quotes[0].split())]
    is_short = size <= _LONGEST and 3 * size <= 2 * len(wording.core.of(wording.text).split())
    if not (pieces and is_short) or any(map(signs.get, _NO_VALUE)) or _misleads_alone(span, wording):
        return chain
    core = unit.pieces[unit.core]
    if signs.get("row") and not _is_asked_cell(span, core.edge.quotes[0], wording.question):
        return chain
    source = core if core in pieces else pieces[0]
    return replace(chain, values=(Value(re.sub(r"(?<=[%)”])[.,;]$", "", span), (source.edge.triple,)),))


def _misleads_alone(span: str, wording: Wording) -> bool:
    core, asked = wording.core.of(wording.text), {*terms(wording.question)}
    is_its_number = core.startswith(span) and re.fullmatch(r"\d+(?:\.\d+)*\.|\d+(?:\.\d+)+", span)
    is_only_proposed = PROPOSING.search(core) and not PROPOSING.search(wording.question)
    # What "shall not store more than 50 litres" allows is not "more than 50 litres".
    is_forbidden = bands_in(span) and is_negated(wording.text[: wording.core.end].rpartition(span)[0])
    # The "recovery time objective (RTO)" is not the RTO of anything.
    short = re.search(rf"{re.escape(span)} \(([A-Z]+)\)", core)
    is_spelt_out = short and {*terms(short[1])} < asked.intersection(terms(core))
    return bool(is_its_number or is_only_proposed or is_forbidden or is_spelt_out)


def _is_asked_cell(span: str, row: str, question: str) -> bool:
    """The reader never learnt tables, so its cell must be the one whose heading is most like the question."""
    asked = set(terms(question))
    fits = sorted((len(asked.intersection(terms(heading))), span in value) for heading, value in cells(row))
    return bool(fits) and fits[-1][1] and (len(fits) == 1 or fits[-2][0] < fits[-1][0])
