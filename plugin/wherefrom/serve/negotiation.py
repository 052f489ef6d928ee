"""Which result formats a client accepts, best first."""

import re

from wherefrom.api.protocol import FORMATS

_TYPES = {name: format.media_type.partition(";")[0] for name, format in FORMATS.items() if name != "csv"}
_VERSION_PARAMETER = re.compile(r';\s*version\s*=\s*"?1\.2(?!-)', re.IGNORECASE)
_VERSION_DECLARATION = re.compile(
    r"""(?:\s|#[^\r\n]*|(?:PREFIX|BASE)[^<]*<[^>]*>)*+VERSION\s*["']1\.2["']""", re.IGNORECASE
)
_ALSO = {
    "json": ["application/json"],
    "xml": ["application/xml", "text/xml"],
    "turtle": ["application/turtle", "application/x-turtle"],
    "ntriples": ["text/plain"],
    "rdfxml": ["application/xml"],
    "jsonld": ["application/json"],
}


def acceptable(accept: str) -> list[str]:
    """By quality, then by how exactly the client named the type, then by the client's order, then by ours."""
    ranges: dict[str, tuple[float, int]] = {}
    for place, item in enumerate((accept.strip() or "*/*").lower().split(",")):
        media_range, *parameters = (part.strip() for part in item.split(";"))
        ranges.setdefault(media_range, (_quality(parameters), place))
    ranks = {}
    for name, media_type in _TYPES.items():
        # The most specific range that matches decides, so `text/csv;q=0, */*` excludes CSV.
        matching = [media_type, *_ALSO.get(name, ()), media_type.partition("/")[0] + "/*", "*/*"]
        found = next((media_range for media_range in matching if media_range in ranges), None)
        if found and ranges[found][0] > 0:
            quality, place = ranges[found]
            ranks[name] = -quality, found.count("*"), place
    return sorted(ranks, key=ranks.__getitem__)


def asks_for_rdf_1_2(accept: str, query: str) -> bool:
    """By a media type's `version`, or by the query's own VERSION. Most clients can read no triple term."""
    return bool(_VERSION_PARAMETER.search(accept) or _VERSION_DECLARATION.match(query))


def _quality(parameters: list[str]) -> float:
    for parameter in parameters:
        if parameter.startswith("q="):
            try:
                return float(parameter[2:])
            except ValueError:
                return 0
    return 1
