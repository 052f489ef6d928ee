"""What kind of thing an English question word asks for, and how that looks in a sentence."""

import re

from wherefrom.language import english
from wherefrom.retrieve.text.asked import Asked

_NUMBER = (
    r"\d|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozen|hundred"
    r"|(?:twen|thir|fou?r|fif|six|seven|eigh|nine)t(?:y|een))\b"
)
_MONTH = english.any_of(english.MONTHS - {"may"})
_KINDS = {
    "time": (
        r"^\W*when\b|\bwhen\W*$|\b(?:what|which) (?:year|date|day|month|time|decade|century)\b",
        rf"\b\d{{3,4}}s?\b|\d(?:th|:\d\d| ?[ap]\.?m)\b|\b(?i:{_MONTH})"
        r"|\b(?:within|before|until|hours|days|weeks)\b",
    ),
    "frequency": (
        r"\bhow (?:often|frequently)\b",
        r"\b(?:every|each|once|twice|times|(?:dai|week|month|year|quarter|annual)ly)\b",
    ),
    "amount": (
        r"\bhow (?:many|much|long|old|far|large|big|high|tall|soon|quickly)\b|\bwhat percent",
        _NUMBER,
    ),
    "place": (r"^\W*where\b|\bwhere\W*$|\bplace\b", r"\b(?:in|at|near|from) (?:the )?[A-Z]"),
    "agent": (r"^\W*(?:\w+ )?whom?\b|\bwhom?\W*$", r"\b[A-Z][\w.]+ (?:[a-z]{2,3} )?[A-Z]\w"),
    "cause": (r"^\W*why\b", r"\b(?:because|caused?|due to|reason|so that|in order to)\b"),
}
_PATTERNS = [(re.compile(f"(?i){asks}"), re.compile(gives)) for asks, gives in _KINDS.values()]


def kind_wanted(asked: Asked) -> re.Pattern[str] | None:
    return next((gives for asks, gives in _PATTERNS if asks.search(asked.text)), None)


def definition_wanted(asked: Asked) -> re.Pattern[str] | None:
    """The term that is asked about, before "is" or "means", after "called", or in brackets."""
    if not asked.wants_definition or not asked.written:
        return None
    term = re.escape(asked.written[-1])
    return re.compile(
        rf"(?i)\b{term}\W{{0,3}}(?:\([^()]*\) )?(?:is|are|was|were|means|refers|has come to mean)\b"
        rf"|\(\W?{term}\W?\)|\b(?:called|known as) (?:\S+ ){{0,3}}\W?{term}\b"
    )
