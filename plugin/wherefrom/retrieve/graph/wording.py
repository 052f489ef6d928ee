"""What the small words of a question say: what it asks for, and what it wants done with the matches.

They are English. In another language no such hint is found, and paths are ranked by their labels alone.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from wherefrom.retrieve.graph.indexing import spelt_out
from wherefrom.retrieve.words import STOP_WORDS, fold, stem, written_words


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PREPOSITIONS = _set("about as at by for from in into of on to under with within")
SHARING = _set("same share shares shared sharing also co together too common alongside other else fellow")
EMPTY = (
    STOP_WORDS
    | PREPOSITIONS
    | _set(
        """anyone anything call called come comes came currently dr each every everyone exactly few find get
        give go goes got know let list listed look mr mrs ms miss name named names need now one ones out please
        prof show someone something tell thing things up use used uses want
        der die das den dem des ein eine einer ist sind hat haben von vom im zu mit und wer wen wem wie wo wann
        welche welcher welches welchem welchen wurde le les un une du est sont qui quel quelle quels quelles ou
        quand dans par ce qu l d al con quem qual quais onde em na da di il chi"""
    )
) - {"about"}
_ASKING = _set("who whom what which when where how")
_BE = _set("is are was were s")
_AUXILIARIES = _BE | _set("am do does did has have had can could will would should")
# Small words that stand for a noun.
_STANDS_FOR = {"when": "date", "where": "place", "about": "topic"}

COUNT, COMPARISON, NEGATION, YES_OR_NO = "count", "comparison", "negation", "yes or no"
_TASKS = {
    COUNT: re.compile(r"\b(?:how many|number of|count|total|sum of|average|percentage|cuant[oa]s|wie viele|combien)\b"),
    COMPARISON: re.compile(
        r"""\b(?:most|least|best|worst|first|last|top\ \d+|m(?:ax|in)(?:imum)?|than|more|fewer|less|exceeds?|before
        |after|(?:over|under|above|below|between|since)\ \d+|\w+er(?=\ .*\bor\b)(?<=older|later|arger|igger|avier|eaper)
        |(?!(?:inter|for|requ|harv|prot|cont|inv|sugg|dig|manif|arr|hon|mod|conqu|pri|qu|gu|ch|cr|ing|att|midw
        |northw|southw)est\b)\w{3,}est)\b""",
        re.VERBOSE,
    ),
    NEGATION: re.compile(r"\b(?:not|no|never|without|except|neither|nobody|\w+n t)\b"),
}


@dataclass(frozen=True)
class Word:
    place: int
    written: str
    token: str  # without case or accents
    stem: str
    capital: bool  # where only a name would have one

    @property
    def is_empty(self) -> bool:
        return self.token in EMPTY and self.token not in _STANDS_FOR

    @property
    def meaning(self) -> str:
        return _STANDS_FOR.get(self.token, self.token)


@dataclass(frozen=True)
class Asked:
    """A question without the names in it."""

    words: tuple[Word, ...]  # all of them, names too
    named: frozenset[int]  # the places that names take

    @cached_property
    def free(self) -> list[Word]:
        return [word for word in self.words if word.place not in self.named]

    @cached_property
    def text(self) -> str:
        return " ".join(word.token for word in self.free)

    @cached_property
    def content(self) -> list[Word]:
        """The words that a path has to account for."""
        return [word for word in self.free if not word.is_empty and word.token not in SHARING]

    @cached_property
    def shares(self) -> bool:
        """Whether it goes along a relation and back, as "the same director" does."""
        return any(word.token in SHARING for word in self.free)

    @cached_property
    def asking(self) -> Word | None:
        """The word that asks. One that follows a noun, as in "list the people who…", only joins a clause."""
        for word in self.free:
            if word.token in _ASKING:
                first = not any(other.place < word.place for other in self.content)
                if first or not (self.words[0].token in EMPTY - {"the", "a"} and not self._after_name(word)):
                    return word
        return None

    @cached_property
    def focus(self) -> tuple[Word, ...]:
        """The words that say what is wanted: "release year" in "what is the release year of X"."""
        asking = self.asking
        if asking and asking.token in ("when", "where"):
            return (asking,)
        if self.is_yes_or_no:
            return ()
        start = asking.place + 1 if asking else 0
        found: list[Word] = []
        for word in self.words[start:]:
            if word.place in self.named:
                if found or not (self.token(word.place - 1) in _ASKING or word.place - 1 in self.named):
                    break
                if self.token(word.place + 1) in _AUXILIARIES:
                    break
            elif word in self.content and word.token != "about":
                if found and (word.token.endswith(("ed", "ing")) or self.token(word.place + 1) == "by"):
                    break
                found.append(word)
                if word.token.endswith("s"):
                    break
            elif found:
                break
        return tuple(found[:3])

    @cached_property
    def wants_a_kind(self) -> bool:
        """Whether the focus is a kind of thing ("which films") and not a relation ("the budget of")."""
        return bool(self.focus) and self.token(self.focus[-1].place + 1) != "of"

    @cached_property
    def is_yes_or_no(self) -> bool:
        polite = self.token(1) in ("you", "i", "we") and self.token(0) in ("can", "could", "would", "will")
        return self.token(0) in _AUXILIARIES and not polite and not any(w.token in _ASKING for w in self.free)

    @cached_property
    def tasks(self) -> list[tuple[str, str]]:
        """What it wants done with the matches, and the words that say so."""
        text = " ".join(self.token(word.place) or "_" for word in self.words)
        found = [(task, match[0]) for task, pattern in _TASKS.items() for match in pattern.finditer(text)]
        return [*found, (YES_OR_NO, "")] if self.is_yes_or_no else found

    def token(self, place: int) -> str:
        """Empty for a name, and beyond either end."""
        return self.words[place].token if 0 <= place < len(self.words) and place not in self.named else ""

    def far_end_acts(self, word: Word, start: int) -> bool | None:
        """Whether the word's doer is further from the name at `start` than what it is done to. True in "who
        manages X" and "X's manager", false in "who is managed by X" and "whom does X manage"."""
        passive = self.token(word.place + 1) == "by"
        if word.place < start:
            return not passive
        if passive or self.token(word.place - 1) == "s":
            return True
        if word in self.focus:
            return True
        inverted = any(self.token(place) in _AUXILIARIES for place in range(start))
        return False if inverted and not word.token.endswith("s") else None

    def _after_name(self, word: Word) -> bool:
        return word.place - 1 in self.named or word.place >= len(self.words) - 2


def words_of(question: str) -> tuple[Word, ...]:
    written = written_words(spelt_out(question))
    # Capitals tell nothing where every word has one.
    telling = any(word[0].islower() for word in written)
    return tuple(
        Word(place, word, fold(word), stem(fold(word)), telling and place > 0 and word[0].isupper() and word != "I")
        for place, word in enumerate(written)
    )
