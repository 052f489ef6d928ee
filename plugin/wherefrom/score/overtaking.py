"""Whether a later text changes an answer. It seldom repeats the question's words, as the first did."""

from collections.abc import Sequence

from wherefrom.inference.cross_encoders import Ranker, Reader
from wherefrom.language.bands import amounts_in
from wherefrom.language.closed_classes import CARDINALS, is_negated, months_in
from wherefrom.language.names import mentions
from wherefrom.language.words import terms, tokens
from wherefrom.model.chains import Wording

_MOST_RANKED, _MOST_READ = 12, 4
_NEAR = -2  # the ranker's score that is enough for a text with several of the question's words
_FAR = -5  # and that below which a text outside the series is not read
_SAME = 5  # and that above which it is on the very same point
_SURE = 5  # the reader's log odds, for a text that has the question's words only in its heading


def overtaking(
    best: Wording, span: str, later: Sequence[Wording], ranker: Ranker, reader: Reader, *, in_series: bool
) -> int | None:
    """The place of the one that gives another answer than `span`. It quotes that amount or name beside a new
    one, or says the opposite. Or what the reader finds in it is sure, or on the topic and of one kind.
    Outside its series most texts are on other topics, so the ranker counts for more."""
    first = best.core.of(best.text)
    said, asked = {*terms(first)}, {*terms(best.question)}
    cores, old = [each.core.of(each.text) for each in later], {*amounts_in(span)}
    for place, core in enumerate(cores):
        own = {*amounts_in(core)}
        if {each.unit for each in own & old if each.unit} & {each.unit for each in own - old}:
            return place
    shared = [len(asked.intersection(terms(core))) + (span in core) for core in cores]
    headed = (place for place, each in enumerate(later) if not asked.isdisjoint(terms(each.text)))
    near = sorted(headed, key=lambda place: -shared[place])[:_MOST_RANKED]
    scores = dict(zip(near, ranker.scores(best.question, [later[each].text for each in near]), strict=True))
    near = sorted(
        (place for place in near if in_series or scores[place] >= _FAR), key=lambda place: -scores[place]
    )
    texts = [later[each].text for each in near[:_MOST_READ]]
    for place, text, found in zip(near, texts, reader.read(best.question, texts), strict=False):
        other, odds = (read[0].of(text), read[1]) if (read := found.best(later[place].core)) else ("", 0)
        is_new = not said.issuperset(terms(other))
        is_the_same_point = not in_series and shared[place] > 1 and scores[place] > _SAME
        if is_new and (is_the_same_point or odds > (0 if shared[place] else _SURE)):
            return place
        names = [each.of(cores[place]) for each in mentions(cores[place])]
        is_replaced = span in names and any(said.isdisjoint(terms(each)) for each in names)
        is_denied = is_negated(cores[place]) != is_negated(first) and (asked & said).issubset(terms(text))
        is_on_topic = scores[place] > (_NEAR if shared[place] > 1 else 0)
        is_of_one_kind = is_on_topic and is_new and _kinds(other) & _kinds(span)
        if is_of_one_kind or (scores[place] > 0 and (is_replaced or is_denied)):
            return place
    return None


def _kinds(text: str) -> set[str]:
    """Of its amounts, by their units."""
    if months_in(f"on {text}"):
        return {"a date"}
    return {each.unit for each in amounts_in(text)} or {"" for each in tokens(text) if each in CARDINALS}
