"""The parties to a contract, whose clauses read alike but for who may or must do the thing."""

import re
from functools import lru_cache

from wherefrom.language.closed_classes import any_of

_DEFINED = re.compile(r"\((?:[\w ]* )?[\"“‘']([A-Z][a-z]+)[\"”’']\)")  # (the "Supplier")
_NAME = re.compile(r"\b(?:between|and|\(\d\)) ([A-Z]\w+)")
_ASKED_OF = re.compile(rf"(?i){any_of('auxiliaries')} (?:the )?(\w+) (?-i:[a-z])")
_BOUND = re.compile(r"(?:[\d.]+ )?(?:The )?([A-Z][a-z]+) (?:may|shall|must|will|can)\b")


def other_party(question: str, clause: str, opening: str) -> str | None:
    """The one that the clause binds, if the question asks what another does. A party goes by its role or by
    the first word of its name, as the `opening` of the contract gives them.

    >>> lease = 'Made between Ash Ltd (the "Landlord") and Elm Ltd (the "Tenant").'
    >>> [other_party(f"Can {who} end it?", "The Tenant may end it.", lease) for who in ("Ash", "Elm", "we")]
    ['Tenant', None, None]
    """
    if not (bound := _BOUND.match(clause)):
        return None
    roles = _roles(opening)
    asked = {roles.get(word.lower()) for word in _ASKED_OF.findall(question)} - {None}
    is_absent = asked and not any(re.search(rf"(?i)\b{role}\b|\bother party\b", clause) for role in asked)
    return bound[1] if is_absent and bound[1] in roles.values() else None


@lru_cache(maxsize=64)
def _roles(opening: str) -> dict[str, str]:
    pieces = _DEFINED.split(opening)
    return {
        word.lower(): role
        for before, role in zip(pieces[::2], pieces[1::2], strict=False)
        for word in (role, *_NAME.findall(before)[-1:])
    }
