"""Cuts text into the words that retrieval compares: without case or accents, stemmed, in any script."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

import numpy as np
import Stemmer
from numpy.typing import NDArray

from wherefrom.language.english import words

_ENGLISH = words("""a about after all also am an and any are as at be been before being between both but by
    can could did do does doing during each for from had has have having he her here hers him his how i if in
    into is it its many may me might much must my of on or our s shall she should so some such t than that
    the their them then there these they this those to upon us was we were what when where whether which
    while who whom whose why will with would you your""")
# Only words that are not also English words or common names.
_OTHERS = words("""cual cuales cuando cuanta cuantas cuanto cuantos como donde que quien quienes de del
    el en es esta fue la las los para por se una y
    ما ماذا من متي اين كيف كم هل في علي الي عن هو هي التي الذي
    什么 哪里 哪个 多少 怎么 如何 是 的 了 吗 谁 哪""")
STOP_WORDS = _ENGLISH | _OTHERS

# Scripts that are written without spaces between words, and Korean, whose words carry their particles.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
)
_VOWEL_SIGNS = "\u0900-\u0963\u0966-\u0dff"  # of Indic scripts, which `\w` leaves out
_NUMBER = ("", r"[0-9]+(?:\.[0-9]+)+|")  # by whether it is dotted
_WORD = [re.compile(rf"{each}[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]+|[{_VOWEL_SIGNS}]+)+") for each in _NUMBER]
_ASCII_WORD = [re.compile(rf"{each}[A-Za-z0-9]+") for each in _NUMBER]
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_IS_ARABIC = re.compile("[\u0621-\u064a]")
_ACCENTS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670]")
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øłđðıħى", "olddihي", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)
THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
_DOER = re.compile(r"([a-z]{3,}[ts](?=or)|[a-z]{4,}(?=er)|own|buy|pay)[eo]rs?")
# A stemmer joins "directed" to "directs", but not "born" to "birth".
_FAMILIES = """die died dies dying dead death, birth born, child children, man men, woman women,
    person people, wife wives, life lives, foot feet, tooth teeth, mouse mice, begin began begun,
    become became, break broke broken, bring brought, build built, buy bought, catch caught,
    choose chose chosen, come came,
    draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feed fed, fight fought,
    fly flew flown, forbid forbade forbidden, get got gotten, give gave given, go goes went gone,
    grow grew grown, hear heard, hide hid hidden, hold held, keep kept, know knew known, lead led, lose lost,
    make made, mean meant, meet met, pay paid, run ran, say said, see seen, seek sought, sell sold, send sent,
    shoot shot, sing sang sung, sink sank sunk, speak spoke spoken, spend spent, steal stole stolen,
    take took taken, teach taught, tell told, think thought, wear wore worn, win won, write wrote written,
    bury burial"""
_IRREGULAR = {form: family.split()[0] for family in _FAMILIES.split(",") for form in family.split()}


def fold(text: str) -> str:
    """One spelling for upper and lower case, with accents and without."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def written_words(text: str, *, dotted: bool = False) -> list[str]:
    """The words with their case and accents. Where a script has no spaces, each two neighbours are a word.
    With `dotted`, "2.4" is one word, and so is not "4.2"."""
    text = THOUSANDS.sub("", text)
    if text.isascii():
        return _ASCII_WORD[dotted].findall(text)
    found: list[str] = []
    for word in _WORD[dotted].findall(_ACCENTS.sub("", unicodedata.normalize("NFKC", text))):
        if len(word) > 2 and _IS_UNSPACED.match(word):
            found += (word[start : start + 2] for start in range(len(word) - 1))
        else:
            found.append(word)
    return found


def is_unspaced(word: str) -> bool:
    return bool(_IS_UNSPACED.match(word))


def tokens(text: str) -> list[str]:
    """Every word, folded but not stemmed: for matching names."""
    return written_words(text.lower()) if text.isascii() else [fold(word) for word in written_words(text)]


@lru_cache(maxsize=200_000)
def stem(token: str) -> str:
    # A stemmer is cheap to make, and cannot be shared between threads.
    stemmer = Stemmer.Stemmer("arabic" if _IS_ARABIC.match(token) else "english", 0)
    # By itself it would keep "editor" from "edited", and "owner" from "owned".
    if doer := _DOER.fullmatch(token):
        token = doer[1] + "ed"
    return str(stemmer.stemWord(_IRREGULAR.get(token, token)))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(token) for token in tokens(text) if token not in STOP_WORDS]


def hashed(texts: Iterable[str]) -> NDArray[np.uint64]:
    """A number for each text, the same in every process, so that an index needs no table of strings."""
    digests = b"".join(blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(digests, dtype="<u8")
