"""A question as words, and what its closed-class words are. They are English: in another language a question
is read by its names and labels alone."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from wherefrom.index.graph.indexing import spelt_out
from wherefrom.language.closed_classes import ENGLISH, function_words, language_of, without_courtesies
from wherefrom.language.words import STOP_WORDS, THOUSANDS, fold, is_unspaced, stem, written_words

ENGLISH_WORDS = tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))


def _listed(name: str) -> frozenset[str]:
    return frozenset(ENGLISH_WORDS[name].split())


AUXILIARIES, REQUESTS, DENYING = map(_listed, ("auxiliaries", "requests", "denying"))
_SPELLINGS = [frozenset(each.split()) for each in ENGLISH_WORDS["units"] + ENGLISH_WORDS["currencies"]]
UNITS = frozenset[str]().union(*_SPELLINGS)
CURRENCIES = frozenset(" ".join(ENGLISH_WORDS["currencies"]).split()) - {"pound", "pounds"}
FUNCTION_WORDS = STOP_WORDS | _listed("idle")
_LIGHT = frozenset(map(stem, _listed("light")))
_DERIVED = re.compile(r"\w{3,}(?:[eo]rs?|al)")  # "container" and "personal" say more than their stems
ASKING = ("who", "whom", "whose", "what", "which", "when", "where", "how")
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]+"|“[^”]+”|['‘`]\S(?:.*?\S)??['’])(?!\w)""")
_CONTRACTED = re.compile(r"(?i)\b(can|won|\w+(?=n['’]t))n?['’]t\b")
_INFLECTED = re.compile(r"\w{2,}ed|\w{3,}ing")
_BEFORE_A_REQUEST = ("i", "you", "we", "to", "also", "please", "just", "me", "d", "would", "m")
_BEFORE_NOUNS = (
    "the",
    "a",
    "an",
    "of",
    "their",
    "its",
    "each",
    "every",
    "per",
    "all",
    "any",
    "s",
    "whose",
    "many",
    "which",
)
_BEFORE_VERBS = ("who", "that", "not", "to", "they", "we", "have", "has", "been", "be")
_BEFORE_A_PERIOD = ("each", "every", "per", "by", "which", "what", "calendar", "and", "the")
_AFTER_VERBS = ("in", "on", "at", "to", "for", "with", "by", "the", "a", "an", "from", "")
_SPEAKERS = frozenset(("i", "me", "my", "you"))
_LONGEST_OPENING = 6  # words that run on into the question: "do you happen to know who …"
POSSESSIVES = ("its", "their", "his", "her")
MOST_WORDS = 60


def spellings_of(unit: str) -> frozenset[str]:
    return frozenset[str]().union(*(each for each in _SPELLINGS if unit in each))


@dataclass(frozen=True, eq=False)
class Word:
    place: int
    written: str
    token: str  # without case or accents
    stem: str
    gap: str  # what stands between it and the word before
    capital: bool  # where only a name would have one
    quote: str | None  # the quotation that it is in
    is_function: bool  # it needs no term of the graph
    opens: bool  # a sentence
    is_aside: bool = False  # it is in a remark before the question: "I can't remember, who …"

    @property
    def is_light(self) -> bool:
        """Where a script has no spaces, many pairs of characters are no word at all."""
        is_light = self.stem in _LIGHT and not (
            _DERIVED.fullmatch(self.token) and not self.stem.endswith("r")
        )
        return self.is_aside or is_light or self.token in REQUESTS or is_unspaced(self.token)

    @property
    def stands_out(self) -> bool:
        return self.capital or self.quote is not None or any(map(str.isdigit, self.token))


class QuestionWords:
    def __init__(
        self, question: str, remarks: Callable[[Sequence[Word]], set[int]] = lambda words: set()
    ) -> None:
        text = unicodedata.normalize("NFKC", spelt_out(without_courtesies(question)))
        self.text = text = THOUSANDS.sub("", _CONTRACTED.sub(r"\1 not", text))
        language = language_of(text)
        self.is_english = language == ENGLISH
        small = FUNCTION_WORDS if language == ENGLISH else STOP_WORDS | function_words(language)
        written = written_words(text)
        self.is_cut = len(written) > MOST_WORDS
        # Capitals tell nothing where every word has one.
        telling = any(word[0].islower() for word in written)
        quotes = list(_QUOTED.finditer(text))
        words: list[Word] = []
        start = end = 0
        for place, word in enumerate(written[:MOST_WORDS]):
            # Where a script has no spaces, words overlap.
            start = max(text.find(word, end if word.isascii() else start + bool(place)), start)
            gap, token = text[end:start], fold(word)
            end = start + len(word)
            is_short = bool(place) and len(words[-1].token) <= 2 and words[-1].written[0].isupper()  # "Ms."
            opens = not place or bool(re.search(r"[?!]\s" if is_short else r"[.?!:]\s", gap))
            quote = next((each[0][1:-1] for each in quotes if each.start() < start < each.end()), None)
            capital = telling and not opens and word[0].isupper() and word != "I"
            before = words[-1] if words else None
            requests = token in REQUESTS and (opens or bool(before and before.token in _BEFORE_A_REQUEST))
            words.append(
                Word(place, word, token, stem(token), gap, capital, quote, token in small or requests, opens)
            )
        self.tokens = tuple(word.token for word in words)
        self._remarks = remarks(words) if self.is_english else set()
        self.words = tuple(words)
        if self.asking and not _SPEAKERS.isdisjoint(self.tokens[: self.asking]):
            opening = [word for word in words[: self.asking] if word.place not in self._remarks]
            leaves_out = "not" in self.tokens[: self.asking] and any(word.stands_out for word in opening)
            if len(opening) <= _LONGEST_OPENING and not leaves_out:
                self._remarks.update(word.place for word in opening)
        parting = {place + step for place in self.places("parting") for step in (0, 1)}
        self.words = tuple(
            replace(
                word,
                is_aside=word.place in self._remarks and not word.stands_out,
                is_function=word.is_function or word.place in parting,
            )
            for word in words
        )

    def token(self, place: int) -> str:
        """Empty beyond either end."""
        return self.tokens[place] if 0 <= place < len(self.tokens) else ""

    def written(self, start: int, end: int) -> str:
        return "".join(word.gap * (word.place > start) + word.written for word in self.words[start:end])

    def is_verb(self, place: int) -> bool:
        """As far as its ending and the words beside it tell."""
        before = self.token(place - 1)
        if before in _BEFORE_NOUNS:
            return False
        is_last = place == len(self.words) - 1  # which is a verb only after "does" and the like
        needs_one = not is_last or not {"do", "does", "did", "can", "will"}.isdisjoint(self.tokens)
        after_subject = needs_one and place > 0 and not self.words[place - 1].is_function
        return (
            bool(_INFLECTED.fullmatch(self.token(place)))
            or before in _BEFORE_VERBS
            or (after_subject and self.token(place + 1) in _AFTER_VERBS)
        )

    def small_word(self, place: int) -> str:
        """The word at a place if it is of a closed class, for the name of a feature."""
        if not 0 <= place < len(self.words):
            return "nothing"
        word = self.words[place]
        return word.token if word.is_function or word.token in ("per", "most", "than") else "a word"

    def places(self, name: str) -> set[int]:
        """Where the phrases of this list of english.toml begin."""
        phrases = [tuple(phrase.split()) for phrase in ENGLISH_WORDS[name]]
        return {
            word.place
            for word in self.words
            if not (word.stands_out or word.is_aside)
            and any(self.tokens[word.place : word.place + len(each)] == each for each in phrases)
        }

    @cached_property
    def period(self) -> Word | None:
        """The "month" of "per month" or "which month". "By year and month" is by month, the shorter."""
        named = (word for name in ENGLISH_WORDS["periods"] for word in self.words if word.token == name)
        return next((word for word in named if self.token(word.place - 1) in _BEFORE_A_PERIOD), None)

    @cached_property
    def offers_a_choice(self) -> bool:
        """As "which …, A or B" does."""
        has_names = any(one.capital and other.token == "or" for one, other in pairwise(self.words))
        return self.asks in ("what", "who") and has_names

    @cached_property
    def start(self) -> int:
        """The place at which the question begins, after any remarks."""
        own = (word for word in self.words if word.place not in self._remarks)
        return next((word.place for word in own if word.token not in ("so", "but", "please")), 0)

    @cached_property
    def asks_a_time(self) -> bool:
        """As "when" and "on what date" do."""
        is_dated = self.asks == "what" and self.token((self.asking or 0) + 1) in ("date", "day", "year")
        return self.asks == "when" or is_dated

    @cached_property
    def asking(self) -> int | None:
        """The place of the word that asks. One that follows a noun, as in "list the people who", does not."""
        orders = False
        for word in (each for each in self.words if each.place not in self._remarks):
            before = self.words[word.place - 1]
            follows_a_noun = bool(word.place) and not (
                before.is_function or before.token in REQUESTS or word.opens or word.gap.strip()
            )
            orders |= word.token in REQUESTS and word.is_function and self.token(word.place + 1) != "me"
            orders |= word.opens and word.token in ("count", "sort", "order")
            if word.token in ASKING and not word.quote and not word.capital:
                if not (follows_a_noun and (orders or self.token(self.start) in AUXILIARIES)):
                    return word.place
                if not orders:
                    return None
        return None

    @cached_property
    def asks(self) -> str:
        """Who, when, where, "how" for a measure, "what", "whether", or nothing for a request."""
        if not self.is_english:
            return ""
        if self.asking is None:
            own = self.tokens[self.start :]
            opening = [word for word in self.words[self.start :] if word.opens or word.place == self.start]
            is_polite = not {"if", "whether"} & {*own}
            opens = any(
                word.token in AUXILIARIES and not (is_polite and self.token(word.place + 1) in ("you", "i"))
                for word in opening
            )
            return "whether" if opens or "whether" in own[:6] else ""
        token, after = self.token(self.asking), self.token(self.asking + 1)
        if token == "how":
            return "what" if after in AUXILIARIES or after in ("many", "often") else "how"
        return {"whom": "who", "whose": "what", "which": "what"}.get(token, token)
