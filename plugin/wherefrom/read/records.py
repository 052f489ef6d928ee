"""JSON Lines as people write it, for documents and for questions."""

import json
from collections.abc import Iterator

from wherefrom.errors import InputError
from wherefrom.limits import too_deep

Record = dict[str, object]


def numbered_lines(text: str, *, name: object = "it") -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    first, _, rest = text.lstrip().partition("\n")
    if first.startswith("[") and not rest.startswith("{"):
        raise InputError(
            f"{name} holds a JSON array; write one JSON object a line, with no brackets around them"
        )
    # Not splitlines: U+2028 and its like may stand unescaped in a JSON string.
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.strip().removeprefix("\ufeff"):  # files joined by `cat` keep their marks
            yield number, line


def parse_record(line: str, key: str) -> Record:
    """Its keys in any case. `key` is the one that a message shows as an example."""
    try:
        # Numbers stay as they were written, so that a title such as 1984 or an answer such as 1.10 is read.
        record = json.loads(line, strict=False, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}") from None
    except RecursionError:
        raise too_deep() from None
    if not isinstance(record, dict):
        raise InputError(f'it is not a JSON object like {{"{key}": "…"}}')
    return {name.strip().lower(): value for name, value in record.items()} | record
