"""The closed classes of words in closed_classes.toml, and what is told by them."""

import re
import tomllib
from pathlib import Path

from wherefrom.language.words import fold, tokens

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_LANGUAGES = {name: frozenset(fold(listed).split()) for name, listed in _FILE["languages"].items()}

ENGLISH = "en"
MONTHS, AMENDING, DIVISIONS = (tuple[str, ...](_FILE[name]) for name in ("months", "amending", "divisions"))
IDENTIFIERS = tuple[str, ...](_FILE["identifiers"])
SUPERIORS = frozenset[str](_FILE["superiors"])
PAST = frozenset(_FILE["past"] + _FILE["status_labels"])
QUESTION_WORDS, DEGREES, AUXILIARIES, SUBORDINATORS, ANAPHORS, CARDINALS, ORDINALS = (
    tuple[str, ...](_FILE[name])
    for name in (
        "question_words",
        "degrees",
        "auxiliaries",
        "subordinators",
        "anaphors",
        "cardinals",
        "ordinals",
    )
)


def any_of(name: str, ending: str = "") -> str:
    return rf"\b(?:{'|'.join(_FILE[name])}){ending}\b"


_COURTESY = re.compile(
    rf"(?i)^\W*{any_of('greetings')}(?: [\w.'’-]+){{0,3}}? ?(?:[,!:;.\n]| [-–—])\s*"
    rf"|(?<=[?.,!])\s+{any_of('thanks')}(?:,? \w+){{0,2}}\W*$"
)
_NEGATOR = re.compile(rf"(?i){any_of('negators')}|n['’]t\b")
_DIVISION = re.compile(rf"(?i)(?:{any_of('divisions')}\.? ?(?:no\.? ?)?|§ ?)(\d+(?:\.\d+)*[a-z]?)\b")
_STATUS_MARK = re.compile(
    rf"(?i)(?<!not ){any_of('status_marks')}|[(\[]{any_of('status_labels')}[^()\[\]]*[)\]]"
    rf"|(?:^|[-–—:›] ){any_of('status_labels')}(?:$|:| [-–—›])"
)
_TENTATIVE, _AMENDING, PROPOSING, ADOPTING = (
    re.compile(f"(?i){any_of(name)}") for name in ("tentative", "amending", "proposing", "adopting")
)
REFUSING = re.compile(rf"(?i)(?<!\bbe )(?<!\bis )(?<!\bare ){any_of('refusing')}")  # but not in a rule
# The "proposal" of "The board rejected the proposal" is the sentence before, however that is worded.
THE_PROPOSAL = re.compile(
    rf"(?i)\b(?:the|this|that|his|her|their) {any_of('proposals')}(?! (?:to|for|that|of)\b)"
)
FUTURE = re.compile(rf"(?i){any_of('future')}")
QUARTER = re.compile(rf"(?i)\bq([1-4])\b|\b({'|'.join(ORDINALS[:4])})[ -]quarter\b")
_MONTH = re.compile(rf"(?<=\w ){any_of('months')}|^{any_of('months')}(?= \d)")


def language_of(text: str) -> str:
    """A language's code, or "" for another script. Text that gives no sign is taken for English."""
    found = tokens(text)
    counts = {name: sum(word in listed for word in found) for name, listed in _LANGUAGES.items()}
    counts[""] = sum(word[0] > "\u024f" for word in found)
    other = max(counts, key=counts.__getitem__)
    # A name may have foreign words in it: "Who directed La Vie de Bohème?"
    return (
        other if counts[other] > 2 * counts[ENGLISH] + (len(found) > 2 and not counts[ENGLISH]) else ENGLISH
    )


def function_words(language: str) -> frozenset[str]:
    return _LANGUAGES.get(language, frozenset())


def without_courtesies(message: str) -> str:
    """
    >>> without_courtesies("Hi Bob, what is the rate? Thanks, Ann")
    'what is the rate?'
    """
    return _COURTESY.sub("", message).strip() or message


def divisions_in(text: str) -> list[tuple[str, str]]:
    """
    >>> divisions_in("Does Section 2.4 beat rule 8?")
    [('Section 2.4', '2.4'), ('rule 8', '8')]
    """
    return [(found[0], found[1].lower()) for found in _DIVISION.finditer(text)]


def number_of(label: str) -> str | None:
    """The number with which a heading or an item opens, as in "2.4 Dues", "8." and "Article 3"."""
    found = _DIVISION.match(label) or re.match(r"\(?(\d{1,3}(?:\.\d+)*[a-z]?)(?:[.):]?\s|[.)]?$)", label)
    return found[1].lower() if found else None


def is_negated(text: str) -> bool:
    return bool(_NEGATOR.search(text))


def is_tentative(title: str) -> bool:
    return bool(_TENTATIVE.search(title.replace("_", " ")))


def is_amending(title: str) -> bool:
    return bool(_AMENDING.search(title))


def months_in(text: str) -> list[int]:
    """Those that it names, from 1.

    >>> months_in("May I see the minutes of 3 June?")
    [6]
    """
    return [MONTHS.index(found) + 1 for found in _MONTH.findall(text)]


def quarters_in(text: str) -> list[int]:
    """
    >>> quarters_in("Q3 beat the first quarter")
    [3, 1]
    """
    return [
        int(digit) if digit else ORDINALS.index(word.lower()) + 1 for digit, word in QUARTER.findall(text)
    ]


def status_mark(heading: str) -> str | None:
    """The words by which a title or heading says that its text is not in force."""
    found = _STATUS_MARK.search(heading)
    return found[0].strip(" -–—:›()[]") if found else None
