"""Chunks as they are read for a question: with their headings, their documents' titles and their order."""

from collections.abc import Iterable

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.edges import sources_of
from wherefrom.errors import StoreError
from wherefrom.model.chains import Chain
from wherefrom.model.edges import Limits
from wherefrom.retrieve.text.chains import ChainMaker
from wherefrom.retrieve.text.outline import Outline, context_rows
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.precedence import Precedence
from wherefrom.retrieve.text.proposals import Proposal
from wherefrom.retrieve.text.quoting import Quoting
from wherefrom.retrieve.text.reasons import Reasons
from wherefrom.retrieve.text.routes import Routes
from wherefrom.retrieve.text.titles import date_to_show, dates_of, has_dated_heading, title_of
from wherefrom.retrieve.text.units import Drafter


class ChunkGoneError(StoreError):
    """The index has a chunk that the store has not."""


class Reading:
    def __init__(
        self,
        collection: Collection,
        asked: ParsedQuestion,
        found: Routes,
        limits: Limits,
        rows: Iterable[int],
        listed: Iterable[int] = (),
    ) -> None:
        """Of the `listed` chunks, only the source is wanted."""
        self.collection, self.asked, self.found, self.limits = collection, asked, found, limits
        index, read = asked.index, [*rows]
        around = {other for row in read for other in context_rows(index, row)}
        wanted = {*around, *listed, *index.document.searchsorted(index.document[read]).tolist()}
        chunks = {row: index.chunk(row) for row in sorted(wanted)}
        stored = sources_of(collection, chunks.values())
        if len(stored) < len(chunks):
            raise ChunkGoneError("a document was erased while the question was being answered; ask again")
        self.sources = {row: stored[chunk] for row, chunk in chunks.items()}
        self.outline = Outline(index, {row: self.sources[row] for row in around})
        self.drafter = Drafter(self.outline, limits)
        self.dates = dates_of(self.sources)
        self.titles = {row: title_of(each, self.dates) for row, each in self.sources.items()}
        self.precedence = Precedence(asked, self.sources, self.titles)

    def date_of(self, row: int) -> str:
        """Of a chunk's document, unless its title or its heading shows that."""
        first = self.sources[self.precedence.first_of(row)]
        return "" if has_dated_heading(self.sources[row].origin) else date_to_show(first)

    def chains(self, proposed: Iterable[Proposal], is_respelt: bool = False) -> tuple[list[Chain], Quoting]:
        """With what gives them their units."""
        asked, found, outline, sources = self.asked, self.found, self.outline, self.sources
        maker = ChainMaker(asked, found, outline, sources, self.titles, self.precedence, is_respelt)
        made, reasons = maker.of(proposed), Reasons(asked, found, outline, sources)
        by_wording = {chain.wording: proposal for chain, proposal in made}
        quoting = Quoting(self.collection, asked, sources, self.dates, reasons, self.drafter, by_wording)
        return [chain for chain, _ in made], quoting
