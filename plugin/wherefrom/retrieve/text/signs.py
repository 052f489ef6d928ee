"""The general signs that a sentence answers a question. The scorer's weights say what each is worth."""

import re
from functools import cache
from itertools import pairwise
from math import log

import numpy as np

from wherefrom.index.arrays import Array
from wherefrom.index.text.passages import Role
from wherefrom.language.bands import amounts_in
from wherefrom.language.closed_classes import AUXILIARIES, CARDINALS, DEGREES, QUESTION_WORDS
from wherefrom.language.layout import Kind
from wherefrom.language.words import fold, tokens
from wherefrom.retrieve.text.doubts import codes_in
from wherefrom.retrieve.text.outline import Outline, Sentence
from wherefrom.retrieve.text.parsed import SURE, ParsedQuestion
from wherefrom.retrieve.text.proposals import Proposal
from wherefrom.retrieve.text.routes import Routes
from wherefrom.retrieve.text.thresholds import Thresholds
from wherefrom.retrieve.text.units import Need, can_answer, refers_back

_YEAR = re.compile(r"\b(?:1\d|20)\d\d")
_NUMBER = re.compile(rf"(?i)\d|\b(?:{'|'.join(CARDINALS[1:])})\b")
_CLOCK = re.compile(r"(?i)\d(?:[:.]\d\d| ?[ap]\.?m\b)|\b(?:noon|midday|midnight|o.clock)\b")
_CLAUSE = re.compile(r"[.?!,;:] +(?=\w)")


class Signs:
    def __init__(self, asked: ParsedQuestion, found: Routes, outline: Outline, is_respelt: bool) -> None:
        self._asked, self._found, self._outline = asked, found, outline
        self._share = asked.rarity / max(
            asked.rarity.sum(), 1e-9
        )  # a word that the store lacks is the rarest
        self._pairs = {*pairwise(term for term in asked.term_of_word.tolist() if term >= 0)}
        self._codes = codes_in(asked.text)
        self._asks = _question_word(asked)
        self.thresholds = Thresholds(asked, is_polar=self._asks == "polar")
        self._asks_a_clock = "what time" in asked.text.lower()
        self._asks_how_much = "how much" in asked.text.lower()
        self._of_chunk = cache(self._chunk_signs)
        self._spread = cache(self._sentences_with)
        absent = asked.counts == 0
        self._of_question = {
            f"asks_{self._asks}": 1.0,
            "absent": float(self._share @ absent),
            "any_absent": float(absent.any()),
            "question_length": log(len(asked.terms) + 1),
            "clauses": asked.clauses,
            "respelt": float(is_respelt),
            "route_length": len(found.routes[0].steps) - 1,
            "route_chance": found.routes[0].chance,
            "branches": float(found.is_branched),
            "polar_branches": float(found.is_branched and self._asks == "polar"),
        }

    def of(
        self, proposal: Proposal, head: str, shown: str, subject: Array, numbers: set[str | None]
    ) -> dict[str, float]:
        """`shown` is all that the chain says, with its titles and headings. `subject` marks the terms that
        go without saying in its document, and `numbers` are those of the clauses that it is in."""
        asked, share, draft = self._asked, self._share, proposal.draft
        if subject.any() and not subject.all():
            share = share * ~subject / (share @ ~subject)
        is_numbered = not asked.divisions.isdisjoint(numbers)
        core, kind = draft.core, draft.core.paragraph.kind
        own, above, anywhere = asked.terms_in(core.text), asked.terms_in(head), asked.terms_in(shown)
        banded = self.thresholds.signs(core)
        if any(self.thresholds.signs(each.core).get("other_band") for each in proposal.bridges):
            banded |= {"other_band": 1.0}
        if banded.get("in_band"):
            own, anywhere = own | self.thresholds.terms, anywhere | self.thresholds.terms
            # The number alone must not carry a rule about something else.
            banded["in_band_on_topic"] = float(share @ anywhere) ** 2
        earlier = np.zeros(len(share), bool)
        for step in proposal.path[:-1]:
            earlier |= asked.strength[:, step.row] > 0
        # A word tells a chunk's sentences apart only if few of them have it.
        telling = own * share * (1 - 0.7 * above) / np.sqrt(self._spread(proposal.row))
        role, arrival = self._found.arrival(asked.index, proposal.path)
        linked = core.row == proposal.row and arrival == core.number
        is_named = asked.named > SURE
        leaned_on = " ".join(each.text for each, need in draft.needs.items() if need == Need.ANTECEDENT)
        codes = codes_in(shown) if self._codes else self._codes
        said = core.text.removeprefix(core.paragraph.marker)  # the number of an item is no amount
        shapes = {
            "number": bool(_NUMBER.search(said)),
            "year": bool(_YEAR.search(core.text)),
            "name": bool(asked.other_names_in(core.text)),
        }
        signs = {
            "in_sentence": share @ own,
            "in_heading": share @ above,
            "in_chain": share @ anywhere,
            "borrowed": share @ (asked.terms_in(leaned_on) & ~own & ~above),
            "all_in_chain": anywhere.all(),
            "unfollowed": asked.clauses * (len(proposal.path) == 1) * (not anywhere.all()),
            "rarest_missing": (asked.rarity * ~anywhere * (asked.counts > 0)).max(initial=0),
            "telling": telling @ ~earlier,
            "plain_terms": telling @ (1 - asked.named),
            "pairs": len(self._pairs & {*pairwise(asked.term_places(core.text))}) / max(len(self._pairs), 1),
            "name_missing": (is_named & ~anywhere).sum() / max(is_named.sum(), 1),
            "code_missing": bool(self._codes - codes),
            "code_found": bool(self._codes & codes),
            "subject": subject.any(),
            "in_numbered": is_numbered,
            "opens_numbered": is_numbered and _opens(core),
            "length": log(len(core.text.split()) + 1),
            "unit_length": log(draft.words + 1),
            "position": log(core.number),
            "opens": core.number == 1 and asked.index.passages.number[core.row] == 1,
            "row": kind == Kind.ROW,
            "item": kind == Kind.ITEM,
            "list": draft.is_list,
            "fragment": kind == Kind.TEXT and not (core.is_ended or draft.is_list),
            "refers_back": refers_back(core),
            "no_amount": self._asks_how_much and not any(each.unit for each in amounts_in(said)),
            "no_clock": self._asks_a_clock and not _CLOCK.search(core.text),
            **banded,
            "linked": linked,
            "linked_as_topic": linked and role == Role.TOPIC,
            **{f"{self._asks}_{shape}": is_there for shape, is_there in shapes.items()},
        }
        by_chunk = self._of_chunk(proposal.row, len(proposal.path))
        return self._of_question | by_chunk | {name: float(value) for name, value in signs.items()}

    def _chunk_signs(self, row: int, steps: int) -> dict[str, float]:
        asked, found = self._asked, self._found
        present = asked.strength[:, row] > 0
        signs = {
            "ends_route": log(found.ends.get(row, 0) + 1e-3),
            "on_route": log(found.chances.get(row, 0) + 1e-4),
            "links": steps - 1,
            "end": found.ends.get(row, 0),
            "in_chunk": float(self._share @ present),
            "in_document": float(
                self._share @ np.maximum(present, asked.pervading[:, asked.index.document[row]])
            ),
            "bm25": float(asked.bm25_within[row] / max(asked.bm25_within.max(), 1e-9)),
        }
        if asked.embedder:
            signs |= {
                "cosine": float(asked.cosine_within[row]),
                "cosine_gap": float(asked.cosine_within.max() - asked.cosine_within[row]),
            }
        return signs

    def _sentences_with(self, row: int) -> Array:
        counts = sum(self._asked.terms_in(each.text).astype(int) for each in self._outline.sentences[row])
        return np.maximum(counts, 1)


def _opens(sentence: Sentence) -> bool:
    """Whether it is the first that says anything, in its clause or under its heading."""
    paragraph = sentence.paragraph
    is_first = paragraph.kind == Kind.ITEM or (paragraph.parent and paragraph is paragraph.parent.children[0])
    return bool(is_first) and sentence is next(filter(can_answer, paragraph.sentences))


def _question_word(asked: ParsedQuestion) -> str:
    """`polar` if yes or no would do, and `amount` for "how many" and its like."""
    openers = [word for clause in _CLAUSE.split(asked.text) for word in tokens(clause)[:1]]
    if any(word in AUXILIARIES for word in openers) and not any(word in QUESTION_WORDS for word in openers):
        return "polar"
    folded = [fold(each) for each in asked.written]
    for word, following in pairwise([*folded, ""]):
        if word in QUESTION_WORDS:
            return "amount" if word == "how" and following in DEGREES else word.replace("which", "what")
    return "what"
