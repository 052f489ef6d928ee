"""Sets the units of the selected chains as text: lists as lists, code as code, and each under its heading."""

import re
from collections.abc import Mapping, Sequence

from pyoxigraph import Triple

from wherefrom.answer.citations import disarmed
from wherefrom.language.closed_classes import is_tentative
from wherefrom.language.layout import NOTE_MARK
from wherefrom.model.chains import Chain, Piece, Unit
from wherefrom.model.edges import Answer


def quoted(chains: Sequence[Chain], numbers: Mapping[Triple, int], *, titled: bool) -> Answer:
    """Titles are given if `titled`, if there are several sources, or if they tell of a draft or a date."""
    documents = {each.edge.evidence[0].version for chain in chains for each in chain.edges}
    lines: list[str] = []
    said: set[Triple] = set()
    told = {
        triple for chain in chains if not chain.wording for value in chain.values for triple in value.path
    }
    document = heading = None
    for chain in chains:
        for fact in chain.facts if chain.wording or not (chain.values or chain.computation) else ():
            if fact.edge.triple not in said and fact.edge.triple not in told:
                lines.append(f"{_flat(' '.join(fact.edge.labels))}. [{numbers[fact.edge.triple]}]")
                said.add(fact.edge.triple)
                document = heading = None
        for unit in chain.units:
            if said.issuperset(piece.edge.triple for piece in unit.pieces):
                continue
            origin = unit.edge.evidence[0]
            is_new = origin.version != document
            is_needed = titled or len(documents) > 1 or bool(origin.date) or is_tentative(origin.title)
            names = [origin.dated_title] * (is_new and is_needed)
            names += [unit.heading] * bool(unit.heading and (is_new or unit.heading != heading))
            document, heading = origin.version, unit.heading
            lines.append(_set(unit, _flat(" › ".join(names)), numbers, said))
    return Answer("\n".join(lines), tuple(sorted(numbers[triple] for triple in said)))


def _set(unit: Unit, head: str, numbers: Mapping[Triple, int], said: set[Triple]) -> str:
    """An item has its lead-in again, even if that has been shown."""
    is_flat = all(not piece.opening.strip("… ") for piece in unit.pieces)
    pieces = [each for each in unit.pieces if not (is_flat and each.edge.triple in said)]
    said.update(piece.edge.triple for piece in pieces)
    text = "".join(f"{piece.opening}{_quote(piece)}[{numbers[piece.edge.triple]}]" for piece in pieces)
    is_closed = head.endswith(("?", ":")) or (head.endswith(".") and text.startswith(" …"))
    text = head + ":" * (not is_closed) + text if head else text.lstrip("\n …")
    return f"{text}\n({unit.remark.capitalize()}.)" if unit.remark else text


def _quote(piece: Piece) -> str:
    quote = piece.edge.quotes[0]
    if not piece.is_code:
        return _flat(NOTE_MARK.sub(r" (note \1)", quote)) + " "
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", quote))])
    return f"{fence}\n{quote}\n{fence}\n"


def _flat(text: str) -> str:
    return disarmed(" ".join(text.split()))
