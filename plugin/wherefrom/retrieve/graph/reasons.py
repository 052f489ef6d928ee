"""Says in plain words why a walk was taken."""

from collections.abc import Iterator, Sequence

from wherefrom.retrieve.graph.alignment import Ask
from wherefrom.retrieve.graph.scoring import Reading
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Walk
from wherefrom.retrieve.graph.wording import Word


def reason(reading: Reading, view: View) -> str:
    asks = iter(reading.asks)
    parts = [_told(walk, asks, view) for walk in (reading.walk, *reading.walk.branches)]
    text = ". That meets another path: ".join(parts) + "."
    others = {
        word: fit
        for word, fit in reading.covered.items()
        if all(word is not ask.word for ask in reading.asks)
    }
    if covered := [word for word, fit in others.items() if fit >= 0.5]:
        text += f" Also matched: {quoted(covered)}."
    if left := [word for word, fit in others.items() if fit < 0.5]:
        text += f" Not matched: {quoted(left)}."
    return text


def quoted(words: Sequence[Word]) -> str:
    return ", ".join(dict.fromkeys(f"'{word.written}'" for word in words[:8]))


def _told(walk: Walk, asks: Iterator[Ask], view: View) -> str:
    mention = walk.mention
    what = f"{len(mention.nodes)} nodes" if mention.nodes[1:] else view.label(mention.nodes[0])
    verb = "names the class" if mention.is_class else "names" if mention.whole else "is part of the name of"
    steps = [_step(next(asks), view) for _ in walk.steps]
    return f"'{mention.text}' {verb} {what}" + (f"; followed {', then '.join(steps)}" if steps else "")


def _step(ask: Ask, view: View) -> str:
    why = f" (for '{ask.word.written}')" if ask.word else " (for what is shared)" if ask.shared else ""
    return f"'{view.label(ask.step.predicate)}'{'' if ask.step.forward else ' backwards'}{why}"
