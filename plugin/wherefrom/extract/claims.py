"""Reads definitions and relationships from a sentence, only where the wording is clear.

A claim either keeps everything after its verb, conditions and all, or is a part of a sentence that holds no
negation, hedge or condition anywhere.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wherefrom.extract.subjects import ADVERB, PAST, Subject
from wherefrom.language import english
from wherefrom.language.english import any_of
from wherefrom.model.text import Span

_LONGEST_VALUE = 300
_PARTICIPLE = rf"(?:(?:co-)?[a-z]{{2,}}ed\b|{any_of(english.IRREGULAR_PARTICIPLES)})"
_PREPOSITION = any_of(english.PREPOSITIONS)
_NOUN = rf"(?!{any_of(english.FUNCTION_WORDS)}|{_PARTICIPLE}|[a-z]+ing\b)[a-z][a-z-]*+"

_QUALIFIED = re.compile(
    r"n['’]t\b|\b(?:not|no|never|neither|nor|without|if|unless|except|until|provided|subject to|only"
    r"|whether"
    r"|when|whenever|where|while|assuming|pending|but|although|though|however|either|or|may|might|could|would"
    r"|should|will|perhaps|possibl[ey]|probabl[ey]|(?:un)?likely|alleged(?:ly)?|reported(?:ly)?|reputed(?:ly)?"
    r"|suppos\w+|apparent(?:ly)?|presum\w+|purported(?:ly)?|rumou?r\w*|false(?:ly)?|wrongly|mistakenly"
    r"|according|said|says|claim\w*|believed|thought|disputed|denied|legend\w*|almost|nearly|planned|proposed"
    r"|originally|initially|formerly|contingent|condition\w*|long as|in case|in the event)\b"
)
_SPEECH = re.compile(
    rf"\b(?:{any_of(english.SPEAKERS)}|sa(?:id|ys?)|asked|cried|replied|remarked|answered|according to"
    r"|(?:claim|state|argue|allege|believe|suggest|report|assert|note|think|thought|wrote|write)"
    r"(?:s|d|ed)? that)\b"
    r"|, [\w ]{1,40} (?:claim|argue|allege|believe|suggest|report|insist|think)(?:s|d|ed)?\.$"
    r"|\b(?<![a-z] )I\b|\bI [a-z]+ed\b|\bI (?:am|have|had|could|shall|think)\b"
)
_DEFINITION = re.compile(
    r"(?:(?:is|are|was|were) (?=an? |the )|(?:means|shall mean|refers to|is defined as) )"
)
_POINTS_ON = re.compile(r"\b(?:the following|as follows|below)\b")
_NOT_A_KIND = re.compile(r"(?:an? (?:bit|little|lot|few|result)|the (?:same|following))\b")
_RULE = re.compile(
    rf"{any_of(english.MODALS - {'would', 'could'})} {ADVERB}{{0,2}}"
    rf"(?:be {ADVERB}?{_PARTICIPLE}(?: {_PREPOSITION})?"
    rf"|(?!{any_of(english.FUNCTION_WORDS - {'have', 'be'})})[a-z]+(?: (?:with|to|for|on)\b)?) (?!and\b|or\b)"
)
_PRESENT = any_of(
    english.words(
        """borders contains employs governs includes leads lies lives makes manages manufactures operates owns
        produces regulates replaces reports requires runs sells serves stars supplies supports uses works"""
    )
)
_ACTION = re.compile(
    rf"(?:(?:is|are|was|were|has been|have been) {ADVERB}{{0,2}}"
    rf"(?:{_PARTICIPLE}|(?:(?:an?|the) )?(?:{_NOUN} ){{0,2}}{_NOUN}) {_PREPOSITION}"
    rf"|(?:is|are) in|(?:has |have )?{ADVERB}?(?:{PAST}|{_PRESENT})(?: {_PREPOSITION})?) (?:the )?"
)
_KIND = re.compile(
    rf"(?:is|was) an? (?:(?!{_PREPOSITION}|(?:that|which|who|whose|starring|featuring)\b)[\w-]++,? ){{1,8}}?"
    rf"(?=(?:{_PARTICIPLE}(?:,| and) |{_PARTICIPLE} {_PREPOSITION}|starring ))"
)
_MODIFIER = re.compile(
    rf",? ?(?:and )?((?:{_PARTICIPLE}(?:,? and|,) ){{0,3}}{_PARTICIPLE} (?:by|in|at)|starring) (?:the )?"
)
# In "the Upper and Lower Canals" the first word is only half of a name.
_SHARED_NOUN = re.compile(r"the \w+ and [A-Z]\w* \w")
_LIST = re.compile(r",? and |, ")
_ENDS_OBJECT = re.compile(
    rf"\s*(?:[,(]|\.?$)| (?:and|starring|{_PARTICIPLE})\b"
    r"| (?:in|on|at|from|since|between|during) (?:the )?[\dA-Z]"
)
_DATE = r"(?:\d{1,2} [A-Z][a-z]+,? |[A-Z][a-z]+ \d{1,2}, |[A-Z][a-z]+ )?\d{3,4}"
_LIFE_EVENT = re.compile(rf"[(;] ?(born|died) ({_DATE})(?= ?[);]| in [A-Z])")


@dataclass(frozen=True)
class Claim:
    relation: str | None  # None for a definition
    value: str
    named: bool = False  # the value is a name


def claims(text: str, subject: Subject, names: list[Span]) -> list[Claim]:
    found = list(_worded(text, subject, names))
    return [] if found and _SPEECH.search(text) else found


def _worded(text: str, subject: Subject, names: list[Span]) -> Iterator[Claim]:
    rest = text[subject.verb :]
    before = text[subject.span.end : subject.verb]
    if not subject.leads or not rest.rstrip("\"”’')").endswith("."):
        return
    if _QUALIFIED.search(before.replace(subject.aside, "")) or _limits(subject.aside):
        return
    body = rest.removesuffix(".").rstrip()
    if (definition := _DEFINITION.match(body)) and _can_be_defined(subject, definition[0]):
        value = body[definition.end() :]
        if len(value) <= _LONGEST_VALUE and not _NOT_A_KIND.match(value):
            # "Was the chair" is a past role, which a definition would state as a present one.
            past = definition[0].startswith("w") and value.startswith("the ")
            yield Claim(definition[0].rstrip() if past else None, value)
    elif rule := _RULE.match(body):
        if len(body) <= _LONGEST_VALUE and not _POINTS_ON.search(body):
            value = body[rule.end() :]
            name = value.removeprefix("the ")
            named = any(span.of(text) == name for span in names)
            yield Claim(rule[0].rstrip(), name if named else value, named)
        return
    specific = subject.named or any(name.start == subject.span.start for name in names)
    if specific and subject.article not in ("a", "an"):
        yield from (Claim(found[1], found[2]) for found in _LIFE_EVENT.finditer(subject.aside))
        if not _QUALIFIED.search(rest):
            yield from _relationships(text, subject.verb, {span.start: span for span in names})


def _limits(aside: str) -> bool:
    return bool(re.search(r"\b(?:if|unless|except|excluding|other than|only|not|when|allegedly)\b", aside))


def _can_be_defined(subject: Subject, verb: str) -> bool:
    """A common noun is defined by "A duck is a...", not by "The door was a..."."""
    if subject.named or not verb.startswith(("is ", "are ", "was ", "were ")):
        return True
    return subject.article != "the" and verb.startswith(("is", "are"))


def _relationships(text: str, verb: int, names: dict[int, Span]) -> Iterator[Claim]:
    """What the verb links the subject to, and then "directed by A and starring B" after "is a film"."""
    position = None
    if (action := _ACTION.match(text, verb)) and (objects := _objects(text, action.end(), names)):
        relation = action[0].rstrip().removesuffix(" the")
        yield from (Claim(relation, span.of(text), named=True) for span in objects)
    elif kind := _KIND.match(text, verb):
        position = kind.end()
    while position and (modifier := _MODIFIER.match(text, position)):
        objects = _objects(text, modifier.end(), names)
        yield from (Claim(modifier[1], span.of(text), named=True) for span in objects)
        position = objects[-1].end if objects else None
        # In "based on a book written by B" and "by A, born in C", the next verb is not the subject's.
        if position and not text.startswith((" and ", ", and ", " starring", ", starring"), position):
            return


def _objects(text: str, start: int, names: dict[int, Span]) -> list[Span]:
    """The name at `start`, if it is the whole object, and the rest of a list that it begins."""
    found: list[Span] = []
    if _SHARED_NOUN.match(text, start - len("the ")):
        return found
    while name := names.get(start):
        if not _ENDS_OBJECT.match(text, name.end):
            break
        found.append(name)
        gap = _LIST.match(text, name.end)
        if len(found) > 1 and text.endswith("and ", 0, start):
            # A verb after "and B" means that B begins another clause.
            whole = re.match(r"\s*(?:[.,]|$)| and | starring ", text[name.end :])
            return found if whole and "of " not in text[found[0].start - 3 : found[0].end] else found[:1]
        if not gap:
            break
        start = gap.end()
    # Without "and", commas set off a place's region or a person's rank.
    return found[:1]
