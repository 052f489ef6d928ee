"""Cuts an answer where it cites, so that a query can ask which edges support which words."""

import re
from collections.abc import Iterator

from wherefrom.model.edges import Answer


def cited_sentences(answer: Answer) -> Iterator[tuple[str, list[int]]]:
    """Each part of the text, with its markers, and the numbers of the edges that it cites."""
    marker = r"\[(?:{})\]".format("|".join(map(str, answer.cited)) or "(?!)")
    endings = [
        r"(?P<code>(?P<fence>^`{3,})\n(?s:.*?)\n(?P=fence)$)",  # which may have a "[1]" of its own
        rf"(?P<markers>{marker}(?: ?{marker})*)[.,;:!?。]*",
        *(rf"{re.escape(sentence)}(?: \[[a-z]+\])?" for sentence in answer.unsupported if sentence),
    ]
    start = 0
    for ending in re.finditer("|".join(endings), answer.text, re.MULTILINE):
        if ending["code"]:
            continue
        numbers = set(map(int, re.findall(r"\d+", ending["markers"] or "")))
        yield answer.text[start : ending.end()].strip(), sorted(numbers)
        start = ending.end()
    if rest := answer.text[start:].strip():
        yield rest, []
