"""Finds a sentence's grammatical subject, where it is plain to see."""

import re
from dataclasses import dataclass

from wherefrom.language import english
from wherefrom.language.english import any_of
from wherefrom.language.names import LEAD
from wherefrom.model.text import Span

ADVERB = r"(?:(?:also|later|then|now|first|still|never|not|no longer|always|often|only|[a-z]{3,}ly) )"
PAST = rf"(?:[a-z]{{2,}}ed\b|{any_of(english.IRREGULAR_PAST)})"
_AUXILIARY = any_of(english.AUXILIARIES | english.MODALS)
_DEFINING = r"(?:means|refers to)\b"
_VERB = re.compile(rf"{ADVERB}{{0,2}}(?:{_AUXILIARY}|{PAST}|[a-z]{{2,}}[^\Wsui]s\b|lies|uses)")
_OPENING_PHRASE = re.compile(
    rf"(?i:{any_of(english.PREPOSITIONS | english.ADVERBS)})[^,;]{{0,60}}, (?:\d{{4}}, )?"
)
_ARTICLE = re.compile(r"(?i:the (?:term|word|phrase) |(the|an?) )?\s*[\"“‘'«`]{0,2}\s*")
_ASIDE = r"\((?:[^()]|\([^()]*+\))*+\)"
_AFTER_NAME = re.compile(
    r"\.?\s*[\"”’'»]{0,2}(?:,? (?:Jr|Sr|Inc|Ltd)\.?)?"
    rf"(?P<aside>(?:\s*{_ASIDE})*+)(?:, [^,;]{{1,80}},|,)?\s*"
)
_CONTENT_WORD = rf"(?!(?i:{any_of(english.FUNCTION_WORDS | english.OPENERS)})(?!-))[^\W\d_][\w-]*+"
_NOUN_PHRASE = re.compile(
    rf"({_CONTENT_WORD}(?: {_CONTENT_WORD}){{0,3}}?) (?=(?:also )?(?:{_AUXILIARY}|{_DEFINING}))"
)
# In "Critics believe Acme is..." the words before "is" hold a verb, and are no noun phrase.
_VERB_LIKE = re.compile(rf" (?:{PAST}|(?:\w+s|{any_of(english.REPORTING)}) )|^\w+[^\Wsui]s [a-z]+ ")


@dataclass(frozen=True)
class Subject:
    span: Span
    verb: int  # where the verb, or its adverb, starts
    named: bool  # a name or a defined term, as against a common noun phrase
    article: str  # in lower case, or empty
    leads: bool  # no phrase stands before it, so nothing there limits the claim
    aside: str = ""  # what stands in brackets after it


def subject(text: str, names: list[Span]) -> Subject | None:
    lead = LEAD.match(text)
    start = lead.end() if lead else 0
    if found := _subject_at(text, names, start, leads=True):
        return found
    phrase = _OPENING_PHRASE.match(text, start)
    return _subject_at(text, names, phrase.end(), leads=False) if phrase else None


def _subject_at(text: str, names: list[Span], start: int, leads: bool) -> Subject | None:
    opening = _ARTICLE.match(text, start)
    head, article = (opening.end(), (opening[1] or "").lower()) if opening else (start, "")
    name = next((span for span in names if span.start in (start, head)), None)
    after = _AFTER_NAME.match(text, name.end) if name else None
    phrase = _NOUN_PHRASE.match(text, head)
    if phrase and _VERB_LIKE.search(phrase[1]):
        phrase = None
    # In "Acme trucks are slow" the name only qualifies the subject.
    if name and after and _VERB.match(text, after.end()) and not (phrase and phrase.end(1) > name.end):
        return Subject(name, after.end(), True, article if name.start == head else "", leads, after["aside"])
    return Subject(Span(*phrase.span(1)), phrase.end(), False, article, leads) if phrase else None
