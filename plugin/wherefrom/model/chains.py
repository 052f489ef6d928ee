"""What retrievers propose, the scorer ranks and a selector picks from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from wherefrom.model.calls import Work
from wherefrom.model.edges import Edge, Selected, Value
from wherefrom.model.plan import Computation
from wherefrom.model.text import Span

ANSWERED_FROM = 0.6  # the confidence from which a chain is given as the answer
RIVAL = 0.4  # of the best chain's share, from which another is worth its words


@dataclass(frozen=True)
class Piece:
    """One quote of a unit."""

    edge: Edge
    reason: str
    opening: str = " "  # what parts it from the piece before: a space, or a new line with its list mark
    is_code: bool = False


@dataclass(frozen=True)
class Unit:
    """A sentence, row or list of one document, with all that a reader needs to trust it alone."""

    pieces: tuple[Piece, ...]  # in the document's order
    core: int  # the piece that it was found for
    heading: str = ""  # that it stands under, with its clause's number
    remark: str = ""  # says so if it has only a part of a list, or how it stands to another unit
    is_cut: bool = False  # by a limit, as against being one item of a list that was not asked for

    @property
    def edge(self) -> Edge:
        return self.pieces[self.core].edge

    @property
    def key(self) -> object:
        return tuple(piece.edge.triple for piece in self.pieces)

    @property
    def words(self) -> int:
        """The most that it adds to an answer, with its title, its marks and its citations."""
        pieces = sum(
            length(piece.opening + piece.edge.quotes[0]) + 2 * piece.is_code for piece in self.pieces
        )
        return pieces + length(f"{self.edge.evidence[0].dated_title} {self.heading} {self.remark}")

    def with_reason(self, reason: str) -> "Unit":
        """For its core."""
        pieces = list(self.pieces)
        pieces[self.core] = replace(pieces[self.core], reason=reason)
        return replace(self, pieces=tuple(pieces))


@dataclass(frozen=True, eq=False)
class Wording:
    """A chain of text, as models read it."""

    question: str  # without a greeting, and with slips mended
    text: str  # what an answer would show, after its titles and headings
    core: Span  # the part of that which might answer
    is_english: bool  # the question
    # The question and the text without the name of what the whole document is about, if the question has it.
    # To a ranker, a long name outweighs what is asked of it.
    unnamed: tuple[str, str] | None = None


@dataclass(frozen=True)
class Chain:
    """Edges that together could answer the question."""

    facts: tuple[Selected, ...] = ()  # from a graph, each with its reason
    units: tuple[Unit, ...] = ()  # from text: the steps that lead to the answer, and then the answer
    features: Mapping[str, float] = field(default_factory=dict)  # general signs, for the scorer
    wording: Wording | None = None  # if it ends in text
    beside: tuple[Edge, ...] = ()  # other edges that it passed by, which the trace lists as candidates
    branch: int | None = None  # which of the things that the question compares it is about
    values: tuple[Value, ...] = ()  # short answers, best first
    computation: Computation | None = None  # the query that gave the values, if the store worked them out
    work: Work = field(default_factory=Work)  # of the model that planned that query
    complete: bool = True  # whether no limit cut its list
    doubt: str | None = None  # a cause for which it cannot be the answer, whatever its score
    unmatched: tuple[str, ...] = ()  # the question's words that it lacks
    later: tuple[Wording, ...] = ()  # of other chains, from later texts of its series
    # The scorer sets these.
    share: float = 0.0  # the chance that it is the best of its retriever's chains
    confidence: float = 0.0  # the probability that an answer which leads with it is right
    is_paired: bool = False  # with the best chain, which it may change or be changed by
    is_calibrated: bool = True  # false where the scorer was not fitted for the language or the models

    @property
    def edges(self) -> tuple[Selected, ...]:
        """In the order in which an answer cites them."""
        quoted = tuple(Selected(piece.edge, piece.reason) for unit in self.units for piece in unit.pieces)
        return (*self.facts, *quoted) if self.wording else (*quoted, *self.facts)

    def dated(self, date: str) -> "Chain":
        """With the date of the document that it ends in."""
        *bridges, unit = self.units
        pieces = (replace(each, edge=each.edge.dated(date)) for each in unit.pieces)
        return replace(self, units=(*bridges, replace(unit, pieces=tuple(pieces))))

    def with_remark(self, remark: str) -> "Chain":
        *bridges, unit = self.units
        return replace(
            self, units=(*bridges, replace(unit, remark="; ".join(filter(None, (unit.remark, remark)))))
        )


@dataclass(eq=False)
class Sequel:
    """A sentence that may be later than a chain's, and may change what that says."""

    text: str
    lead: str  # the sentence before it, or its heading
    earlier: str  # the chain's own sentence, under its heading
    date: tuple[int, ...]  # on which it was written, as far as that is known
    signs: dict[str, float]
    by_meaning: Callable[[], dict[str, float]] | None  # more signs, which cost an embedder's time
    quoted: Callable[[], tuple[Chain, str]]  # its own chain, and the date of the earlier one's document
    chance: float = 0.0  # that it does change it


def length(sentence: str) -> int:
    """The words that a sentence adds to an answer, its citation among them. Two ideographs count as one."""
    ideographs = 0 if sentence.isascii() else sum("\u3040" <= each <= "\u9fff" for each in sentence)
    return len(sentence.split()) + ideographs // 2 + 1
