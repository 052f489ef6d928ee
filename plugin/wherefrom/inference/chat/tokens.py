"""Token counts without the model's tokenizer, which a chat server does not share."""

import re

# Errs a little high for prose and JSON, so that a prompt kept within a budget does fit.
_TOKEN = re.compile(r"[A-Za-z]{1,7}|[!-/:-@\[-`{-~]{1,2}|\S|\n")
# Tokenizers cut text into pieces like these first, and seldom join them again.
_PIECE = re.compile(r"[\u2e80-\ud7af]{1,2}|[^\W\d]+|\d{1,3}|[^\w\s]+")
_JOINED_AT_MOST = 0.75
_CHAT_MARKUP = 16
_SMALLEST_REAL_WINDOW = 500
_WINDOWS = [2**power for power in range(9, 21)]


def count(text: str) -> int:
    return len(_TOKEN.findall(text))


def estimate(system: str, prompt: str) -> int:
    return count(system) + count(prompt) + _CHAT_MARKUP


def was_cut(sent: str, reported: int) -> bool:
    """Whether a server that reports so many prompt tokens cannot have read all of `sent`.

    Ollama cuts a long prompt to its window and answers as if nothing had happened.
    """
    if any(abs(reported - window) <= 8 for window in _WINDOWS):
        return reported < _JOINED_AT_MOST * len(_PIECE.findall(sent))
    return _SMALLEST_REAL_WINDOW <= reported < len(sent.split())
