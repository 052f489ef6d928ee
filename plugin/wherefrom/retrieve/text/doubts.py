"""The causes for which a sentence cannot be the answer, however well it reads."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

import numpy as np

from wherefrom.index.arrays import Array, best, find, members
from wherefrom.index.text.names import NameForm, index_words, keys_of
from wherefrom.language.bands import amounts_in, is_an_amount
from wherefrom.language.closed_classes import (
    ADOPTING,
    FUTURE,
    PROPOSING,
    QUARTER,
    REFUSING,
    any_of,
    divisions_in,
    months_in,
    quarters_in,
    status_mark,
)
from wherefrom.language.layout import Kind, row_name
from wherefrom.language.names import mentions
from wherefrom.language.sentences import plainly_spaced
from wherefrom.retrieve.text.outline import Sentence
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.parties import other_party
from wherefrom.retrieve.text.proposals import Proposal
from wherefrom.retrieve.text.twins import Twins
from wherefrom.retrieve.text.units import Draft, Need

_MOST_CHUNKS = 40  # in which a name's words are looked for side by side
_SLACK = 2  # other words that may stand among a name's
_CODE = re.compile(r"(?<![\w.])(?:[A-Za-z]{1,4}-?)?\d+(?:[.,]\d+)*")
_CODE_AT_FIRST = re.compile(r"(?:The )?[A-Z]{1,4}-?\d+ [a-z]")
_MINUTES, _WHY = re.compile(r"(?i)\b(?:minutes|meeting)\b"), re.compile(r"(?i)\bwhy\b")
# "Class B", but no one's initial.
_LETTERED = re.compile(r"\b([^\W\d]{3,}) ([A-HJ-Z])\b(?![.'’&/-]\w|\. [A-Z])")
_PAST = re.compile(rf"(?i){any_of('past')}|\b\w{{2,}}ed\b")
_DONE = re.compile(rf"(?i)who \w+ed\b|(?:who|when|where|how \w+(?: \w+)?)? ?{any_of('past')}")
_SAID_OF_IT = re.compile(r"-[a-z]+ed$")  # "Leeds-based"
_INITIALS = re.compile("[A-Z]{2,4}s?")


@lru_cache(maxsize=256)
def codes_in(text: str) -> frozenset[str]:
    """Its numbers and identifiers, each in one spelling.

    >>> sorted(codes_in("E-4110 costs 1,200 under 2.4"))
    ['1200', '2.4', '4110', 'e4110']
    """
    whole = {re.sub("[-,]", "", found).lower() for found in _CODE.findall(text)}
    return frozenset(whole | {code.lstrip("abcdefghijklmnopqrstuvwxyz") for code in whole})


class Doubts:
    def __init__(
        self, asked: ParsedQuestion, places: Mapping[int, tuple[str, str]], openings: Mapping[int, str]
    ) -> None:
        """`places` has the title and the section of each chunk that was found, and `openings` the first chunk
        of each document."""
        titles = {int(asked.index.document[row]): title for row, (title, _) in places.items()}
        self._places, self._openings = places, openings
        self._months, self._quarters = {*months_in(asked.text)}, {*quarters_in(asked.text)}
        self._lettered = _LETTERED.findall(asked.text)
        self._asks_of_a_proposal = any(each.search(asked.text) for each in (PROPOSING, REFUSING, _WHY))
        self._asks_what_was_done = bool(_DONE.match(asked.text)) and not FUTURE.search(asked.text)
        self._asked, self._codes = asked, codes_in(QUARTER.sub("", asked.text)) - asked.divisions
        self._amounts = {f"{end:.12g}" for each in amounts_in(asked.text) for end in (each.low, each.high)}
        names = _names_in(asked, titles.values())
        self._unknown = next((name for name in names if not _is_known(asked, name, titles)), None)
        self._twins, self._names = Twins(asked, places, names), " ".join(names)

    def about(
        self, proposal: Proposal, head: str, shown: str, numbers: set[str | None], signs: Mapping[str, float]
    ) -> dict[str, str]:
        """Each cause, by its name as a sign. `head` is its title and headings, `shown` all of its chain,
        and `numbers` those of the sections and clauses that it is in."""
        draft, opening = proposal.draft, self._openings.get(self._asked.index.document[proposal.row], "")
        found = {"unknown_name": f"no document mentions “{self._unknown}”"} if self._unknown else {}
        if code := self._mistaken_code(draft, shown, has_band=bool(signs.get("has_band"))):
            found["other_number"] = f"the closest text is about another number than {code.upper()}"
        elif other := _other_letter(self._lettered, shown):
            found["other_number"] = f"the closest text is about {other}"
        elif (
            (wanted := self._asked.divisions)
            and wanted.isdisjoint(numbers)
            and not self._cites(wanted, shown)
        ):
            found["other_number"] = f"the closest text is not in a section or clause numbered {min(wanted)}"
        elif period := self._other_period(proposal.row, head, shown):
            found["other_number"] = f"the closest text is from another {period}"
        if signs.get("other_band"):
            found["other_band"] = "the closest text is the rule for other amounts"
        if cause := self._not_adopted(proposal, is_polar=bool(signs.get("asks_polar"))):
            found["refused"] = cause
        elif self._asks_what_was_done and _is_to_come(draft.core.text):
            found["only_planned"] = "the closest text says what was to happen, and not that it did"
        if row := self._better_row(draft.core, head):
            found["other_row"] = f"the closest text is another row than “{row}”"
        elif name := self._name_of_no_row((*proposal.bridges, draft)[0].core, shown):
            found["other_row"] = f"the closest text is a row that is not about “{name}”"
        if cause := self._twins.doubt(proposal):
            found["other_subject"] = cause
        elif party := other_party(self._asked.text, draft.core.text, opening):
            found["other_party"] = f"the closest clause is about what the {party} may or must do"
        if not proposal.bridges and (word := self._twins.namesake(proposal.row)):
            found["namesake"] = f"another document of the same title is the one about “{word}”"
        if (mark := status_mark(head.removesuffix(":"))) and not self._asks_for(mark, head):
            found["out_of_force"] = f"the closest text is marked “{mark}”"
        return found

    def _other_period(self, row: int, head: str, shown: str) -> str | None:
        if self._months and (dated := months_in(head)) and self._months.isdisjoint(dated + months_in(shown)):
            return "month"
        own = quarters_in(" ".join([*self._places[row], shown.replace(head, "")])) if self._quarters else []
        return "quarter" if own and self._quarters.isdisjoint(own) else None

    def _not_adopted(self, proposal: Proposal, *, is_polar: bool) -> str | None:
        """In minutes, a proposal is no fact until a sentence says that it was agreed."""
        draft = proposal.draft
        is_put = PROPOSING.search(draft.core.text) or Need.OUTCOME in draft.needs.values()
        if not is_put or self._asks_of_a_proposal:
            return None
        decisions = (each.text for each, need in draft.needs.items() if need in (Need.CORE, Need.OUTCOME))
        said = " ".join(decisions)
        if refusal := REFUSING.search(said):
            return None if is_polar else f"the closest text is about a proposal that was “{refusal[0]}”"
        is_open = _MINUTES.search(self._places[proposal.row][0]) and not ADOPTING.search(said)
        return (
            "the closest text is about a proposal, and does not say that it was agreed" if is_open else None
        )

    def _better_row(self, core: Sentence, head: str) -> str | None:
        """The name of a row of its table that has the question's words that its own name has, and more."""
        paragraph, terms_in = core.paragraph, self._asked.terms_in
        if paragraph.kind != Kind.ROW or not paragraph.parent:
            return None
        own, said = terms_in(row_name(paragraph.text)), terms_in(f"{head} {paragraph.text}")
        names = (row_name(each.text) for each in paragraph.parent.children if each.kind == Kind.ROW)
        return next(
            (each for each in names if terms_in(each)[own].all() and terms_in(each)[~said].any()), None
        )

    def _name_of_no_row(self, core: Sentence, shown: str) -> str | None:
        """One of the question's that a row lacks, since a row has no pronoun to stand for it. Where capitals
        do not mark the names, only if nothing in the question tells the row from the others of its table."""
        paragraph, asked = core.paragraph, self._asked
        if paragraph.kind != Kind.ROW or not paragraph.parent or asked.side_of(shown) is not None:
            return None
        rows = [asked.terms_in(each.text) for each in paragraph.parent.children if each.kind == Kind.ROW]
        is_any = len(rows) > 1 and not (asked.terms_in(paragraph.text) & ~np.all(rows, axis=0)).any()
        goes_without_saying = asked.pervading[:, asked.index.document[core.row]] == 1
        names = asked.is_proper if is_any else asked.terms_in(self._names) & ~goes_without_saying
        return " ".join(asked.spelled(names & asked.is_proper & ~asked.terms_in(shown)))

    def _cites(self, wanted: set[str], shown: str) -> bool:
        """Text about a statute's "section 341" is not itself in a section 341."""
        return any(number in wanted for _, number in divisions_in(shown))

    def _asks_for(self, mark: str, head: str) -> bool:
        is_dated = any(len(code) >= 4 for code in self._codes & codes_in(head))
        return bool(is_dated or self._asked.terms_in(mark).any() or status_mark(self._asked.text))

    def _mistaken_code(self, draft: Draft, shown: str, *, has_band: bool) -> str | None:
        """One of the question's, where the text has another of the same shape in its place. A short number
        is as often an amount to be compared, so it counts only against a row."""
        if not self._codes or self._asked.side_of(shown) is not None:  # one side lacks the other's code
            return None
        own = codes_in(shown)
        subject = _CODE_AT_FIRST.match(draft.core.text)  # "The TX-9 weighs …", in the data sheet of another
        named = sorted(each for each in self._codes if each[0].isalpha())
        if subject and named and codes_in(draft.core.text).isdisjoint(named):
            return named[0]
        for code in sorted(self._codes - own, key=lambda each: (-len(each), each)):
            if has_band and code in self._amounts:
                continue
            is_absent = not (self._asked.counts[self._asked.terms_in(code)] > 0).all()
            is_identifier = draft.core.paragraph.kind == Kind.ROW or not code.isdigit()
            is_replaced = any(_shape(code) == _shape(other) for other in own - self._codes)
            if (is_absent and is_identifier) or (is_replaced and len(code) > 2):
                return code
        return None


def _is_to_come(text: str) -> bool:
    """Unless it reports that, as "The board agreed that it will" does.

    >>> [*map(_is_to_come, ["It will open in May.", "Due to rain, Will Roe left."])]
    [True, False]
    """
    found = FUTURE.search(text)
    return bool(found and not _PAST.search(text[: found.start()]))


def _other_letter(asked: list[tuple[str, str]], shown: str) -> str | None:
    """The "Class A" of a text that does not have the question's "class B"."""
    for kind, letter in asked:
        others = [" ".join(each) for each in _LETTERED.findall(shown) if each[0].lower() == kind.lower()]
        if others and not re.search(rf"[\w,(] ?\b{letter}\b", shown):  # an "A" may open a sentence
            return others[0]
    return None


def _shape(code: str) -> str:
    return re.sub("[a-z]", "a", re.sub(r"\d+" if "." in code else r"\d", "0", code))


def _names_in(asked: ParsedQuestion, titles: Collection[str]) -> list[str]:
    """Initials are as often an everyday word, unless a title has them or begins with their words."""
    text = plainly_spaced(asked.text)
    found = (span.of(text) for span in mentions(text) if span.start > 0 or " " in span.of(text))
    names = (_SAID_OF_IT.sub("", each) for each in found if not QUARTER.match(each))
    names = (
        each
        for each in names
        if not _INITIALS.fullmatch(each) or any(_calls(each, title) for title in titles)
    )
    return [name for name in names if not is_an_amount(name)] if asked.cased else []


def _calls(initials: str, title: str) -> bool:
    words = re.findall(r"\w+", title)
    return len(initials) > 2 and (
        initials in words or "".join(each[0] for each in words).startswith(initials)
    )


def _is_known(asked: ParsedQuestion, name: str, titles: Mapping[int, str]) -> bool:
    index = asked.index
    for key, form, term in keys_of(name):
        (place,) = find(index.keys, np.array([key], np.uint64))
        if place >= 0 and (form == NameForm.FULL or (form == NameForm.SHORT and not term)):
            forms = index.key_form[slice(*index.key_starts[place : place + 2])]
            if form == NameForm.FULL or (forms == NameForm.FULL).any():
                return True
    own = asked.terms_in(name)
    return _has_together(asked, name, own, True) or any(
        _has_together(asked, name, own & ~asked.terms_in(title), index.document == document)
        for document, title in titles.items()
        if (own & asked.terms_in(title)).any()
    )


def _has_together(asked: ParsedQuestion, name: str, wanted: Array, within: Array | bool) -> bool:
    """Whether one of some chunks has these terms of a name side by side."""
    index, terms = asked.index, np.flatnonzero(wanted)
    if not len(terms):
        return True
    rows = np.flatnonzero(asked.strength[terms].all(axis=0) & within)
    words, _ = members(index.passages.word_starts, rows[best(asked.bm25[rows], _MOST_CHUNKS)])
    window = len(index_words(name)) + _SLACK
    seen = np.cumsum(index.passages.word_term[words] == asked.terms[terms, None], axis=1)
    seen = np.pad(seen, ((0, 0), (window, 0)))
    return bool((seen[:, window:] > seen[:, :-window]).all(axis=0).any())
