"""Decides whether the best walk answers the question, and says why in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

from wherefrom.retrieve.graph.linking import Mention
from wherefrom.retrieve.graph.scoring import Reading, Scorer
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Walk
from wherefrom.retrieve.graph.wording import COUNT, YES_OR_NO, Word

_MATCHED = 0.25
_ABOUT_THE_GRAPH = 0.34  # a word this near all the labels at hand names what they describe


@dataclass(frozen=True)
class Verdict:
    confidence: float
    doubt: str | None  # why the walk is no answer
    unworked: str | None  # what the question wants done with the matches


def judge(reading: Reading, also: Sequence[Reading], mentions: Sequence[Mention], scorer: Scorer) -> Verdict:
    """`also` are walks along the same steps from other names, as in "who directed X and Y"."""
    walk, asked = reading.walk, reading.asked
    named = walk.named.union(*(other.walk.named for other in also))
    tasks = [(task, words) for task, words in asked.tasks if not _is_stored(task, words, reading, scorer)]
    task_words = {token for _, words in asked.tasks for token in words.split()}
    fits = {
        word: max(min(1.0, 2 * fit), 0.7 * (scorer.usual(word) > _ABOUT_THE_GRAPH and not word.capital))
        for word, fit in reading.covered.items()
        if word.place not in named and word.token not in task_words
    }
    for word in asked.focus:
        if word in fits:
            fits[word] = max(fits[word], min(1.0, 2 * reading.focus))
    weights = {word: 2.0 if word.capital else 1.0 for word in fits}
    explained = sum(weights[word] * fit for word, fit in fits.items())
    link = max(mention.quality for mention in walk.mentions)
    confidence = (link + explained) / (1 + sum(weights.values())) * min(1.0, link + 0.25)
    missed = [word for word, fit in fits.items() if fit < 2 * _MATCHED]
    doubt = _doubt(reading, missed, [each for each in mentions if not each.places & named], bool(tasks))
    if not doubt and confidence < 0.45 and not tasks:
        doubt = "too little of the question is matched"
    unworked = next((task for task, _ in tasks), None)
    return Verdict(round(confidence * (0.5 if doubt else 1.0), 4), doubt, unworked)


def _is_stored(task: str, words: str, reading: Reading, scorer: Scorer) -> bool:
    """Whether the graph states what would otherwise be worked out: a population, or a "first name"."""
    if task == YES_OR_NO:
        return False
    if task == COUNT:
        return len(reading.walk.routes) == 1 and scorer.ends_in_numbers(reading.walk) and words.startswith(("how", "number"))or _spelt(words, reading, scorer)
    return _spelt(words, reading, scorer)


def _spelt(words: str, reading: Reading, scorer: Scorer) -> bool:
    steps = list(reading.walk.all_steps())
    return any(scorer.meanings.spelling(words.split()[0], step.predicate) > 0.8 for step in steps)


def _doubt(reading: Reading, missed: Sequence[Word], unused: Sequence[Mention], has_task: bool) -> str | None:
    walk, asked = reading.walk, reading.asked
    if names := [word for word in missed if word.capital]:
        return f"nothing on it matches {_quoted(names)}"
    if walk.mention.is_class and missed and not has_task:
        return f"nothing on it matches {_quoted(missed)}"
    if reading.focus < 0:
        return "it ends in the wrong kind of value"
    if asked.focus and reading.focus < _MATCHED / 2 and not has_task:
        return f"it does not end in {_quoted(asked.focus)}"
    if max(reading.support) < _MATCHED / 2 and reading.focus < 0.5 and not walk.branches:
        return "no word of the question asks for it"
    if missed and min(reading.support[: len(walk.steps)]) < 0.1 and not walk.branches and not has_task:
        return f"nothing on it matches {_quoted(missed)}"
    return None


def reason(reading: Reading, view: View) -> str:
    heads = iter(reading.heads)
    parts = [_told(walk, [next(heads) for _ in walk.steps], view) for walk in (reading.walk, *reading.walk.branches)]
    text = ". That meets another path: ".join(parts) + "."
    others = [word for word, fit in reading.covered.items() if fit >= 0.6 and word not in reading.heads]
    if others:
        text += f" It also covers {_quoted(others)}."
    if left := [word for word, fit in reading.covered.items() if fit < _MATCHED and word not in reading.heads]:
        text += f" Not matched: {_quoted(left)}."
    return text


def _told(walk: Walk, heads: Sequence[Word | None], view: View) -> str:
    mention = walk.mention
    count = len(mention.nodes)
    what = f"{count} nodes" if count > 1 else view.label(mention.nodes[0])
    verb = "names the class" if mention.is_class else "names" if mention.whole else "is part of the name of"
    steps = [
        f"'{view.label(step.predicate)}'{'' if step.forward else ' backwards'}"
        + (f" (for '{head.written}')" if head else "")
        for step, head in zip(walk.steps, heads, strict=True)
    ]
    return f"'{mention.text}' {verb} {what}" + (f"; followed {', then '.join(steps)}" if steps else "")


def _quoted(words: Sequence[Word]) -> str:
    return ", ".join(dict.fromkeys(f"'{word.written}'" for word in words[:8]))
