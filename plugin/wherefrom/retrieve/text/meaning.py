"""Uses the embedder on a question and, where words do not tell a passage's sentences apart, on those."""

import numpy as np

from wherefrom.inference.embedder import DEFAULT, Embedder
from wherefrom.language.words import is_foreign
from wherefrom.retrieve.text.arrays import Array, best
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.chains import Found
from wherefrom.retrieve.text.sentences import Sentences

_CLEAR = 0.4  # the share of the question's words from which the best sentence needs no second opinion
_FAINT = 0.1  # of the best sentence's chance
_MOST_EMBEDDED = 6
_WEIGHT = 13  # log odds for a cosine of 1


def understands(embedder: Embedder, text: str) -> bool:
    """To the default embedder all text in one foreign language is much alike, which would bury the words."""
    return embedder.name != DEFAULT or not is_foreign(text)


def reconsidered(
    chances: Array, scored: Sentences, found: Found, embedder: Embedder, asked: Asked
) -> tuple[Array, Array]:
    """New chances, and each sentence's cosine or else 0. The end of a longer chain is left as it is, because
    most of the question is about the steps before it."""
    cosines = np.zeros(len(chances))
    rivals = best(chances, _MOST_EMBEDDED)
    top = int(rivals[0])
    rivals = rivals[chances[rivals] >= _FAINT * chances[top]]
    is_clear = scored.terms[top] @ asked.rarity >= _CLEAR * asked.rarity.sum()
    if asked.vector is None or is_clear or len(found.chains[0].steps) > 1:
        return chances, cosines
    for place in rivals:
        cosines[place] = round(float(embedder.embed_one(scored.listed[place].text) @ asked.vector), 4)
    odds = chances[rivals] * np.exp(_WEIGHT * cosines[rivals])
    changed = chances / 10
    changed[rivals] = odds / odds.sum() * (1 - changed.sum() + changed[rivals].sum())
    return changed, cosines
