"""Text that is safe to show on a terminal."""

import re

# Controls but tab and newline, and the marks that make a terminal show text in another order.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """The escapes are JSON's, so that JSON stays valid and equal."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found.group()):04x}", text)
