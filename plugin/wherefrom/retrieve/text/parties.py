"""The parties to a contract, whose clauses read alike but for who may or must do the thing."""

import re
from functools import lru_cache

from wherefrom.language.closed_classes import any_of
from wherefrom.language.words import terms

_DEFINED = re.compile(r"\((?:[\w ]* )?[\"“‘']([A-Z][a-z]+)[\"”’']\)")  # (the "Supplier")
_NAME = re.compile(r"\b(?:between|and|\(\d\)) ([A-Z]\w+)")
_ASKED_OF = re.compile(rf"(?i){any_of('auxiliaries')} (?:the )?(\w+) (?:(?:have|need) to )?((?-i:[a-z]+))")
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
    for party, verb in _ASKED_OF.findall(question):
        if bound[1] in roles.values() and (role := roles.get(party.lower(), bound[1])) != bound[1]:
            # The clause may name it as the one to whom that very thing is done.
            before, *after = re.split(rf"(?i)\b{role}\b|\bother party\b", clause)
            if not after or {*terms(verb)} & {*terms(before)}:
                return bound[1]
    return None


@lru_cache(maxsize=64)
def _roles(opening: str) -> dict[str, str]:
    pieces = _DEFINED.split(opening)
    return {
        word.lower(): role
        for before, role in zip(pieces[::2], pieces[1::2], strict=False)
        for word in (role, *_NAME.findall(before)[-1:])
    }
