"""What the small words of a question say: what it asks for, and what it wants done with the matches.

They are mostly English. In another language few such hints are found, and paths are ranked by their labels.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from wherefrom.language.words import STOP_WORDS, fold, stem, written_words
from wherefrom.model.tasks import COMPARISON, COUNT, NEGATION, YES_OR_NO
from wherefrom.retrieve.graph.indexing import spelt_out


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PREPOSITIONS = _set("about as at by for from in into of on to under with within")
SHARING = _set("same share shares shared sharing also co together too common alongside other else fellow")
_PEOPLE = _set("person people persons")
_FILLERS = _set(
    """anyone anything called came come comes currently describe described describes describing dr each
    every everyone exactly few find get give go goes got know let list listed look mr mrs ms name named names
    need now one ones out please prof show someone something tell thing things up want
    der das den dem des ein eine einer ist sind hat haben von vom im zu mit und wer wen wem wie wo wann
    welche welcher welches welchem welchen wurde le les un une du est sont qui quel quelle quels quelles ou
    quand dans par ce qu l d al con quem qual quais onde em na da di il chi"""
)
EMPTY = STOP_WORDS | PREPOSITIONS | SHARING | _PEOPLE | _FILLERS
# Verbs that ask for whichever relation there is.
_VAGUE = frozenset(
    map(
        stem,
        _set("appear applicable apply associate base belong connect contain fall feature include involve"),
    )
) | frozenset(map(stem, _set("link locate make relate use work")))
_DESCRIBING = frozenset(map(stem, _set("describe applicable")))
_GERMAN = _set("ist sind wer welche von")  # beside which "die" is an article
_ASKING = _set("who whom what which when where how")
_BE = _set("is are was were s")
_AUXILIARIES = _BE | _set("am do does did has have had can could will would should")
_STANDS_FOR = {"when": "date", "where": "place", "about": "topic"} | dict.fromkeys(
    _set("kind kinds sort sorts type types"), "category"
)

_TASKS = {
    COUNT: re.compile(
        r"\b(?:how many|(?<=the )number of|count|total|sum of|average|percentage|cuant[oa]s)\b"
    ),
    COMPARISON: re.compile(
        r"\b(?:most|least|best|worst|first|last|top \d+|m(?:ax|in)(?:imum)?|than|more|fewer|less|exceeds?"
        r"|before|after|(?:over|under|above|below|between|since) \d+|(?:is|was|came) \w+er(?= _[ _]* or _)"
        r"|(?!(?:inter|for|requ|harv|prot|cont|inv|sugg|dig|manif|arr|conqu|pri|(?:mid|north|south)w)est\b)"
        r"\w{3,}est)\b"
    ),
    NEGATION: re.compile(r"\b(?:not|no|never|without|except|neither|nobody|\w+n t)\b"),
}


@dataclass(frozen=True, eq=False)
class Word:
    place: int
    written: str
    token: str  # without case or accents
    stem: str
    capital: bool  # where only a name would have one

    @property
    def is_empty(self) -> bool:
        return self.token in EMPTY

    @property
    def is_vague(self) -> bool:
        return self.stem in _VAGUE or self.token == "about"

    @property
    def is_adverb(self) -> bool:
        """It says what kind of value is wanted, and leaves it to the verb to say which."""
        return self.token in ("when", "where")

    @property
    def is_stand_in(self) -> bool:
        return self.token in _STANDS_FOR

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
        return [word for word in self.free if not word.is_empty or word.is_stand_in]

    @cached_property
    def shares(self) -> bool:
        """Whether it goes along a relation and back, as "the same director" does."""
        return any(word.token in SHARING for word in self.free)

    @cached_property
    def asking(self) -> Word | None:
        """The word that asks. One that follows a noun, as in "list the people who…", only joins a clause."""
        ordered = self.token(0) in _FILLERS
        for word in self.free:
            if word.token in _ASKING and not (ordered and any(w.place < word.place for w in self.content)):
                return word
        return None

    @cached_property
    def wants_someone(self) -> bool:
        asking = self.asking
        return bool(asking and (asking.token in ("who", "whom") or self.token(asking.place + 1) in _PEOPLE))

    @cached_property
    def focus(self) -> tuple[Word, ...]:
        """The words that say what is wanted: "release year" in "what is the release year of X"."""
        asking = self.asking
        if asking and asking.is_adverb:
            return (asking,)
        if self.is_yes_or_no:
            return ()
        start = asking.place + 1 if asking else 0
        if not any(word.place >= start for word in self.content):  # "X was directed by whom?"
            return tuple(word for word in self.content[-1:] if word.place >= start - 3 and not word.is_vague)
        found: list[Word] = []
        for word in self.words[start:]:
            token, after = self.token(word.place), self.token(word.place + 1)
            if not token and (found or not self._leads_to_focus(word, start)):
                break
            if asking and token in _AUXILIARIES - _BE - {"has", "have", "had"}:
                break
            if word in self.content:
                if word.is_vague or (found and (token.endswith(("ed", "ing")) or after == "by")):
                    break
                found.append(word)
                if token.endswith(("s", "ed")) or (word.place == start and self.wants_someone):
                    break
            elif found and token != "s":
                break
        return tuple(found[-3:])

    @cached_property
    def wants_a_kind(self) -> bool:
        """Whether the focus is a kind of thing ("which films"), and not a relation ("the budget of")."""
        if not self.focus or self.wants_someone or self.focus[-1].is_stand_in:
            return False
        return self.token(self.focus[-1].place + 1) != "of" and self.token(self.focus[0].place - 1) != "s"

    @cached_property
    def wants_a_measure(self) -> bool:
        """As "how tall" and "how much" do."""
        after = self.token(self.asking.place + 1) if self.asking else ""
        return self.opens_with("how") and after not in _AUXILIARIES and after != "many"

    @cached_property
    def wants_description(self) -> bool:
        """As "describe X" and "who is X" do."""
        if any(word.stem in _DESCRIBING for word in self.free):
            return True
        tokens = {word.token for word in self.free}
        plain = not self.tasks and all(word.token == "about" for word in self.content)
        return plain and not tokens & (PREPOSITIONS - {"about"} | {"list", "all", "has", "have"})

    @cached_property
    def is_yes_or_no(self) -> bool:
        polite = self.token(1) in ("you", "i", "we") and self.token(0) in ("can", "could", "would", "will")
        german = self.token(1) in ("ist", "sind", "hat")
        return self.token(0) in _AUXILIARIES and not (polite or german or self.asking)

    @cached_property
    def tasks(self) -> list[tuple[str, str]]:
        """What it wants done with the matches, and the words that say so."""
        text = " ".join(self.token(word.place) or "_" for word in self.words)
        found = [(task, match[0]) for task, pattern in _TASKS.items() for match in pattern.finditer(text)]
        return [*found, (YES_OR_NO, "")] if self.is_yes_or_no else found

    def opens_with(self, token: str) -> bool:
        return self.asking is not None and self.asking.token == token

    def token(self, place: int) -> str:
        """Empty for a name, and beyond either end."""
        return self.words[place].token if 0 <= place < len(self.words) and place not in self.named else ""

    def names_a_relation(self, word: Word) -> bool:
        """As "mother" does in "the mother of X" and in "X's mother"."""
        return not word.is_stand_in and (
            self.token(word.place + 1) in ("of", "s")
            or (
                self.token(word.place - 1) == "s"
                and word.place - 2 in self.named
                and word is self.content[-1]
            )
        )

    def one_phrase(self, one: int, other: int) -> bool:
        """Whether the words at two places belong together: "release year", "starred which actors"."""
        first, last = sorted((one, other))
        return all(self.token(place) in ("what", "which") for place in range(first + 1, last))

    def far_end_acts(self, word: Word, start: int) -> bool | None:
        """Whether the word's doer is further from the name at `start` than what it is done to. True in "who
        manages X" and "X's manager", false in "who is managed by X" and "whom does X manage"."""
        passive = self.token(word.place + 1) == "by"
        if word.place < start:
            # "Was born in X" could be stated as "born in" or as "birthplace".
            stative = self.token(word.place - 1) in _BE and self.token(word.place + 1) in ("in", "at", "on")
            return None if stative else not passive
        if passive or self.token(word.place - 1) == "s":
            return True
        before = {self.token(place) for place in range(start)}
        inverted = before & (_AUXILIARIES - _BE) or self.token(word.place + 1) in PREPOSITIONS
        return False if inverted and word not in self.focus else None

    def _leads_to_focus(self, name: Word, start: int) -> bool:
        """A name may come before the focus, as in "which French suppliers" and "what is X's price"."""
        if any(self.token(place) in _AUXILIARIES - _BE for place in range(start, name.place)):
            return False
        after = next((word for word in self.free if word.place > name.place), None)
        opens = not any(map(self.token, range(start, name.place))) and not self.wants_someone
        return bool(after and (after.token == "s" or (opens and after in self.content)))


def words_of(question: str) -> tuple[Word, ...]:
    written = written_words(spelt_out(question))
    if not _GERMAN.isdisjoint(written):
        written = ["der" if word.lower() == "die" else word for word in written]
    # Capitals tell nothing where every word has one.
    telling = any(word[0].islower() for word in written)
    return tuple(
        Word(
            place,
            word,
            fold(word),
            stem(fold(word)),
            telling and place > 0 and word[0].isupper() and word != "I",
        )
        for place, word in enumerate(written)
    )
