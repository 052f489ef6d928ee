"""Whether a later text changes an answer. It seldom repeats the question's words, as the first did."""

from collections.abc import Sequence

from wherefrom.inference.cross_encoders import Ranker, Reader
from wherefrom.language.bands import amounts_in
from wherefrom.language.words import terms
from wherefrom.model.chains import Wording

_MOST_RANKED, _MOST_READ = 12, 4


def overtaking(
    best: Wording, span: str, later: Sequence[Wording], ranker: Ranker, reader: Reader
) -> int | None:
    """The place of the one that gives another answer than `span`. It quotes that amount beside a new one; or
    it has a word of the question, and the reader finds another answer in it."""
    said, asked = {*terms(best.core.of(best.text))}, {*terms(best.question)}
    cores = [each.core.of(each.text) for each in later]
    old = {*amounts_in(span)}
    for place, core in enumerate(cores):
        own = {*amounts_in(core)}
        if {each.unit for each in own & old if each.unit} & {each.unit for each in own - old}:
            return place
    shared = [len(asked.intersection(terms(core))) for core in cores]
    near = sorted((place for place, count in enumerate(shared) if count), key=lambda place: -shared[place])
    near = near[:_MOST_RANKED]
    scores = dict(zip(near, ranker.scores(best.question, [later[each].text for each in near]), strict=True))
    near = sorted(near, key=lambda place: -scores[place])[:_MOST_READ]
    for place, found in zip(
        near, reader.read(best.question, [later[each].text for each in near]), strict=True
    ):
        text, read = later[place].text, found.best(later[place].core)
        if read and read[1] > 0 and not said.issuperset(terms(read[0].of(text))):
            return place
    return None
