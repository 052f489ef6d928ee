"""Tells whether a property's values are people, firms, places or money, which its label may not say."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from wherefrom.index.graph.summary import NUMBER, TEXT, Profile
from wherefrom.index.graph.terms import node_of
from wherefrom.inference.embedder import Vectors
from wherefrom.language.words import tokens
from wherefrom.retrieve.graph.planner.words import CURRENCIES, ENGLISH_WORDS

# Each is embedded as a further name of the property.
PERSON, FIRM, PLACE, MONEY = "person", "company", "location", "money"
_JOB = "job"  # which would pass for a person
_SAMPLES = ENGLISH_WORDS["samples"]
_SYNONYM = 0.6
_SIGN = re.compile("[$€£¥₹]")
_EXAMPLES = 4
_LONGEST = 40  # characters
_ALIKE = 0.56  # the cosine between the mean of some values and that of the samples


def kind_of(
    names: Sequence[str], profile: Profile, vector: Callable[[str], Vectors], is_a_word: Callable[[str], bool]
) -> str | None:
    """`names` are the property's."""
    if profile.literal and profile.look == NUMBER:
        is_money = any(_SIGN.search(name) or not CURRENCIES.isdisjoint(tokens(name)) for name in names)
        is_money |= any(vector(names[0].lower()) @ vector(each) >= _SYNONYM for each in _SAMPLES[MONEY])
        return MONEY if is_money else None
    if not profile.literal or profile.look != TEXT:
        return None
    values = [node_of(key).value for key in profile.examples[:_EXAMPLES]]
    if not values or any(len(each) > _LONGEST or any(map(str.isdigit, each)) for each in values):
        return None

    def mean(texts: Sequence[str]) -> Vectors:
        total: Vectors = np.sum([*map(vector, texts)], axis=0)
        return total / np.linalg.norm(total)

    cosine, kind = max((mean(values) @ mean(_SAMPLES[each]), each) for each in (PERSON, PLACE, _JOB))
    if cosine >= _ALIKE:
        return kind
    all_values = [node_of(key).value for key in profile.examples]
    are_titles = all(word[0].isupper() for each in values for word in each.split() if len(word) > 3)
    coined = sum(" " in each and not all(map(is_a_word, tokens(each))) for each in all_values)
    return FIRM if are_titles and 2 * coined >= len(all_values) else None
