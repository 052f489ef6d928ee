"""What has become of a quote in another version of its document. It stands only if all around it does."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain

from wherefrom.audit.outline import Statement, VersionOutline, plain

NONE, GONE, MOVED, CONTEXT = "none", "gone", "moved", "context"

_MOST_SHOWN = 6


@dataclass(frozen=True)
class Fate:
    change: str
    says: str  # to follow "the document was revised, and"
    was: tuple[str, ...] = ()  # what went from around the evidence
    now: tuple[str, ...] = ()  # and what came


def fate_of(quote: str, old: VersionOutline, run: range, new: VersionOutline, *, whole_paths: bool) -> Fate:
    """`run` is where the quote stands in `old`. Release 0.1.0 did not store `whole_paths` of headings."""
    if not run:
        return Fate(GONE, "this cannot be found in it")
    first = old.sentences[run[0]]

    def headings(sentence: Statement) -> tuple[str, ...]:
        return sentence.headings if whole_paths else sentence.headings[-len(first.headings) :]

    def context(outline: VersionOutline, found: range) -> list[str]:
        before, after = outline.around(found)
        path = " › ".join(headings(outline.sentences[found[0]]))
        names = [f"{kind}: {name}" for kind, name in (("Title", outline.title), ("Heading", path)) if name]
        lead_ins = [texts[-1] for texts in outline.above(found) if texts and texts[-1].endswith((":", "："))]
        return [*names, *lead_ins, *before, *(outline.sentences[each].text for each in found), "", *after]

    def place(sentence: Statement) -> tuple[str, ...]:
        return *headings(sentence), *sentence.lead_ins

    then, texts = context(old, run), [old.sentences[each].text for each in run]
    runs = list(new.runs_of(texts))
    for found in runs:
        if context(new, found) == then:
            page = new.sentences[found[0]].page
            says = "still says this, in the same context" + f", now on page {page}" * (page != first.page)
            went, came = _difference(*(list(chain(*each)) for each in (old.above(run), new.above(found))))
            if went or came:
                says += "; the text under a higher heading has changed"
            return Fate(NONE, says, went, came)
    if not runs:
        known = {sentence.text for sentence in old.sentences}
        fresh = [sentence for sentence in new.sentences if sentence.text not in known]
        if holding := [sentence.text for sentence in fresh if plain(quote) in sentence.text]:
            return Fate(CONTEXT, "these words are now in a different sentence", tuple(texts), _shown(holding))
        instead = [sentence.text for sentence in fresh if headings(sentence) == headings(first)]
        instead.sort(key=lambda text: -len(set(text.split()) & set(quote.split())))
        return Fate(GONE, "no longer says this", tuple(texts), _shown(instead[:1]))
    best = max(
        runs,
        key=lambda found: (
            place(new.sentences[found[0]]) == place(first),
            headings(new.sentences[found[0]]) == headings(first),
        ),
    )
    there = new.sentences[best[0]]
    left = headings(there) != headings(first) or (first.lead_ins and there.lead_ins != first.lead_ins)
    if left and any(place(each) == place(first) for each in new.sentences):
        was, now = (" › ".join(place(each)) for each in (first, there))
        return Fate(MOVED, f"this was moved from {_named(was)} to {_named(now)}")
    return Fate(
        CONTEXT,
        "still has these words, but what stands around them has changed",
        *_difference(then, context(new, best)),
    )


def _named(place: str) -> str:
    return f"under “{place}”" if place else "the main text"


def _difference(then: list[str], now: list[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    edits = [edit for edit in SequenceMatcher(None, then, now).get_opcodes() if edit[0] != "equal"]
    went = [line for _, start, end, _, _ in edits for line in then[start:end] if line]
    came = [line for _, _, _, start, end in edits for line in now[start:end] if line]
    return _shown(went), _shown(came)


def _shown(lines: list[str]) -> tuple[str, ...]:
    more = len(lines) - _MOST_SHOWN
    return (*lines[:_MOST_SHOWN], f"… and {more:,} more") if more > 0 else tuple(lines)
