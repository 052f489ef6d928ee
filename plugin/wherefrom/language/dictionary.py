"""Tells English words from slips and names."""

from collections.abc import Container
from functools import cache


def is_english(word: str) -> bool:
    return word.lower() in _words()


@cache
def _words() -> Container[str]:
    """They take a tenth of a second to load, so ask only of a word that nothing else knows."""
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary
