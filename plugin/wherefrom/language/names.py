"""Finds the names in a sentence, from capitals, quotation marks and the words that join a name's parts."""

import re
from collections.abc import Collection, Iterator

from wherefrom.language import english
from wherefrom.language.english import any_of
from wherefrom.model.text import Span

_LONGEST = 120
_UPPER = "[Ａ-Ｚ" + "".join(filter(str.isupper, map(chr, range(0x2000)))) + "]"
_ALNUM = r"[^\W_\u2e80-\ud7ff]"
_LETTERS = rf"(?:{_ALNUM}|[\u0300-\u036f])"
# Text from page layouts often has a stray space beside a hyphen.
_HYPHEN = r"(?:[-‐‑]|- (?!and\b|or\b)| -)"
_WORD = re.compile(
    rf"(?<!{_ALNUM})(?<![/@])(?:(?:{_UPPER}\.){{2,}}+"
    r"|(?:[ae]l-|[dl]['’]|[a-z]|\d{1,2}|\d{1,3}(?:st|nd|rd|th) )?"
    rf"{_UPPER}{_LETTERS}*+(?!\$)"
    rf"(?:(?:{_HYPHEN}(?!(?:based|born|language|speaking|owned|led|style|era|related|winning)\b)"
    rf"|['’](?!(?:[sSdmt]|ll|re|ve)\b)|&|(?<=[A-Z\d])–(?=\d)|(?<=\d)\.(?=\d)){_LETTERS}++)*+(?:\+\+|#)?)"
)
_POSSESSIVE = re.compile(r" ?['’]s? ")
_NUMBER = re.compile(
    rf" \d{{1,3}}(?:\.\d+)*+(?![\w%/–-]|[,:]\d| (?i:{any_of(english.MONTHS)})| (?:years|times|people|days)\b)"
)
_QUOTED = re.compile(
    r'"([^"]{1,100})"|“([^“”]{1,100})”|«([^«»]{1,100})»|[《「『]([^《》「」『』。！？]{1,30})[》」』]'
    r"|``([^`]{1,100}?)''|(?<!\w)['‘](\w[^'‘’]{0,60})['’](?!\w)"
)
_DEFINES = re.compile(r"\s*\)|\s*(?:shall )?(?:means?|refers? to|is defined as|includes)\b")
_IDEOGRAPHS = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
LEAD = re.compile(r"[\W_]*+(?:(?:\d{1,3}(?:\.\d{1,3})*|[a-zA-Z](?=\))|[a-z]|[ivx]{1,4})[.)]\s*)?")
_OPENING = re.compile(r"(?:[:;|—.!?“‘•]\s*|\s\")$")
_ACTS = re.compile(
    rf" ?\(|['’]s\b|, (?:an?|the|who|which|whose)\b|(?: and| of|,) {_UPPER}| (?:also |later |then )?"
    rf"(?:is|was|has|had|[a-z]{{2,}}ed|{any_of(english.IRREGULAR_PAST)}"
    r"|owns|makes|runs|leads|lies|lives|works|plays|uses|supplies|sells|operates|manages|reports)\b"
)
_ORDINARY_ENDING = re.compile(r"...(?:ing|ed|tions?|sions?|ments?|ness|ity|ities|ally|ously|ful|ees|ors)$")
_INTRODUCED = re.compile(r" ?(?:\([^()]{0,200}\) ?)?(?:is|was) an? ")
_NOT_FIRST = english.FUNCTION_WORDS | english.OPENERS
_NOT_ALONE = english.FUNCTION_WORDS | english.CALENDAR | english.ADJECTIVES
_SUFFIXES = english.words("jr sr inc ltd co corp llc phd no id mr mrs ms miss dr sir st")


def mentions(text: str, known: Collection[str] = ()) -> list[Span]:
    """The names in one sentence, in order and never overlapping.

    `known` are names from its context, such as the title. They are found whole, whatever their shape.
    """
    found = list(_runs(text))
    for span in (*_quoted(text), *_foreign(text), *_known(text, known)):
        touched = [other for other in found if other.start < span.end and span.start < other.end]
        if all(span.start <= other.start and other.end <= span.end for other in touched):
            found = [*(other for other in found if other not in touched), span]
    return sorted(span for span in found if span.end - span.start <= _LONGEST)


def _known(text: str, known: Collection[str]) -> Iterator[Span]:
    for name in sorted(known, key=lambda name: (len(name), name)):
        start = text.find(name)
        end = start + len(name)
        whole = not text[max(start - 1, 0) : start].isalnum() and not text[end : end + 1].isalnum()
        if start >= 0 and (whole or _IDEOGRAPHS.match(name)) and name.lower() not in english.FUNCTION_WORDS:
            yield Span(start, end)


def _quoted(text: str) -> Iterator[Span]:
    """Titles and defined terms, but not speech."""
    for found in _QUOTED.finditer(text):
        inside = found[found.lastindex or 0]
        name = inside.strip().rstrip(",.; ")
        if not name or not name[0].isalnum() or len(parts := name.split()) > 12:
            continue
        plain = [word for word in parts if word.islower() and word not in english.SMALL_WORDS]
        spoken = inside.rstrip()[-1] in ",.!?" and (len(parts) == 1 or found.start() == 0)
        titled = not name[0].islower() and not plain and not spoken and not name.isdigit()
        defined = len(parts) <= 5 and _DEFINES.match(text, found.end())
        if (titled or defined) and name.lower() not in english.FUNCTION_WORDS:
            start = text.index(name, found.start())
            yield Span(start, start + len(name))


def _foreign(text: str) -> list[Span]:
    """Ideographs have no capitals, but a few of them amid other writing are a name."""
    spans = [] if text.isascii() else [Span(*found.span()) for found in _IDEOGRAPHS.finditer(text)]
    return spans if 2 * sum(span.end - span.start for span in spans) < len(text) else []


def _runs(text: str) -> Iterator[Span]:
    """Capitalised words, joined into names."""
    if text.isupper() and text.count(" ") > 2:
        return
    lead = LEAD.match(text)
    first = lead.end() if lead else 0
    words = list(_WORD.finditer(text, first))
    run: list[re.Match[str]] = []
    opens = False
    if titled := _titled(text, words, first):
        yield Span(first, words[titled - 1].end())
    for index in range(titled, len(words)):
        word = words[index]
        if run and not _joins(text, run, words[index : index + 4]):
            yield from _name(text, run, opens)
            run = []
        if not run:
            opens = word.start() == first or _opens_clause(text, word)
            if opens and _is_opener(text, word):
                continue
        run.append(word)
    yield from _name(text, run, opens)


def _titled(text: str, words: list[re.Match[str]], first: int) -> int:
    """How many words a work's title takes at the start, as in "Gone with the Wind is a novel"."""
    if not words or words[0].start() != first or words[0][0].lower() in english.PREPOSITIONS:
        return 0
    for count in range(2, min(len(words), 10) + 1):
        gap = text[words[count - 2].end() : words[count - 1].start()].split()
        if not english.SMALL_WORDS.issuperset(gap) or "is" in gap:
            break
        if _INTRODUCED.match(text, words[count - 1].end()):
            small = set(text[words[0].end() : words[count - 1].start()].split()) & english.SMALL_WORDS
            return count if small - english.PARTICLES and words[0][0].lower() not in _NOT_FIRST else 0
    return 0


def _opens_clause(text: str, word: re.Match[str]) -> bool:
    """True in "Note: Keep it dry", but not in "Owner: Acme"."""
    mark = _OPENING.search(text, max(word.start() - 3, 0), word.start())
    return mark is not None and (mark[0][0] not in ":;|—" or text.startswith((" ", ":"), word.end()))


def _is_opener(text: str, word: re.Match[str]) -> bool:
    if word[0] in ("Will", "May", "Per", "Can") and _WORD.match(text, word.end() + 1):
        return text.endswith("?")
    initial = len(word[0]) == 1 and text.startswith(".", word.end())
    return word[0].lower() in _NOT_FIRST and not initial and not (word[0].isupper() and len(word[0]) > 1)


def _joins(text: str, run: list[re.Match[str]], ahead: list[re.Match[str]]) -> bool:
    last, word = run[-1][0], ahead[0][0]
    gap = text[run[-1].end() : ahead[0].start()]
    if gap.isspace():
        return word != "I" or not re.match(
            r" (?:[a-z]+ed|am|have|had|can|shall)\b", text[ahead[0].end() :][:20]
        )
    if gap.rstrip() == ".":
        return (len(last) == 1 or last in english.SHORT_FORMS) and word not in (
            "The",
            "He",
            "She",
            "It",
            "In",
        )
    if _POSSESSIVE.fullmatch(gap):
        return word in english.NAMED_AFTER or run[0][0] in (
            "St",
            "Saint",
            "People",
            "Women",
            "Men",
            "Children",
        )
    if gap == ", ":
        # "William" alone could be anyone; "William, Duke of Nassau" is a name.
        ordinal, _, rank = word.rpartition(" ")
        bare = len(run) == 1 or (len(run) == 2 and not last.strip("IVX"))
        return rank in english.RANKS and bool(ordinal or (bare and text.startswith(" of ", ahead[0].end())))
    between = gap.split()
    if not gap[:1].isspace() or not gap[-1].isspace() or word.lower() in english.CALENDAR or word == "I":
        return False
    if between == ["the"] and word.lower() in english.ADJECTIVES:
        return False
    if len(between) <= 2 and english.PARTICLES.issuperset(between):
        return len(run) > 1 or last.lower() not in english.CALENDAR
    if between in (["for"], ["for", "the"], ["on"]):
        return last in english.INSTITUTIONS and word.lower() not in english.ADJECTIVES
    return between == ["and"] and _one_institution(text, run, ahead)


def _one_institution(text: str, run: list[re.Match[str]], ahead: list[re.Match[str]]) -> bool:
    """True of "Ministry of Trade and Industry" and "Food and Drug Administration", not of "Ann and Bo"."""
    left = text[run[0].start() : run[-1].end()].split()
    right = text[ahead[0].start() : ahead[-1].end()].split()[:2]
    heads = [word.rstrip(",.;)") in english.INSTITUTIONS for word in right]
    if left[-1] in english.INSTITUTIONS or left[-1].isupper() or heads[0] or "and" in left:
        return False
    if english.INSTITUTIONS.isdisjoint(left):
        return any(heads)
    return not any(heads) and left[-2] in ("of", "for", "on")


def _name(text: str, run: list[re.Match[str]], opens: bool) -> Iterator[Span]:
    if len(run) > 2 and run[0][0] in english.HONORIFICS - {"Mrs"} and run[2].start() - run[1].end() <= 2:
        run = run[1:]
    if len(run) > 1 and run[-1][0] == "No":
        run = run[:-1]
    if not run:
        return
    start, end = run[0].start(), run[-1].end()
    name = text[start:end]
    parts = name.lower().replace("-", " ").split()
    if _NOT_ALONE.issuperset(parts) and not (name.isupper() and len(name) > 1 and name not in ("AD", "BC")):
        return
    if name.lower() in _SUFFIXES:
        return
    if parts[-1] not in english.CALENDAR and (number := _NUMBER.match(text, end)):
        end = number.end()
    elif len(name) == 1:
        if not (text[start - 1 : start].isspace() and text[end : end + 1] in ", ") and not _ACTS.match(
            text, end
        ):
            return
    elif opens and len(run) == 1 and not _names_alone(text, name, end):
        return
    yield Span(start, end)


def _names_alone(text: str, word: str, end: int) -> bool:
    """Whether a word that is capitalised for opening the sentence is also a name."""
    if not word[1:].islower() or not word.replace("-", "").isalpha():
        return True
    if word.lower() in english.ORDINARY or _ORDINARY_ENDING.search(word):
        return False
    return bool(_ACTS.match(text, end))
