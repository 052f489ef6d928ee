"""The prefixes that a query uses and declares. No guard may rely on these rough patterns."""

import re

from wherefrom.vocab import PREFIXES

STRINGS_AND_IRIS = (
    r"""<[^<>\s]*>|#.*|\\.|(?s:"{3}(?:[^\\]|\\.)*?"{3}|'{3}(?:[^\\]|\\.)*?'{3})"""
    r"""|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
)
_USE = re.compile(rf"{STRINGS_AND_IRIS}|[?$]\w+|(PREFIX\s*)?([^\W\d_][\w-]*+)(:[\w:%-]*+)?", re.IGNORECASE)


def undeclared(query: str) -> list[str]:
    """In the order of their first use."""
    names = [(keyword, name) for keyword, name, rest in _USE.findall(query) if rest]
    declared = {name for keyword, name in names if keyword}
    return list(dict.fromkeys(name for _, name in names if name not in declared))


def with_prefixes(query: str) -> str:
    """The query, made to stand alone."""
    missing = sorted(PREFIXES.keys() & set(undeclared(query)))
    return "".join(f"PREFIX {prefix}: <{PREFIXES[prefix]}>\n" for prefix in missing) + query
