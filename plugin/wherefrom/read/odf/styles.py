"""What an OpenDocument file's styles say, through all that they inherit."""

import re
from collections.abc import Iterable, Mapping

from wherefrom.read.archive import Element

DRAW, OFFICE, PRESENTATION, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("drawing", "office", "presentation", "style", "table", "text")
)

Properties = Mapping[str, str]  # by their names without a namespace


def count(element: Element, name: str, default: int = 1) -> int:
    value = element.get(name, "")
    return int(value) if re.fullmatch("[0-9]{1,9}", value) else default


def points(length: str | None) -> float:
    found = re.fullmatch(r"(-?\d+\.?\d*)(cm|mm|in|pt)", length or "")
    return float(found[1]) * {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}[found[2]] if found else 0


def local(element: Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.attrib.items()}


class StyleSheet:
    def __init__(self, roots: Iterable[Element]) -> None:
        """Of two styles with one name, that of the later root counts."""
        self._styles: dict[tuple[str | None, str | None], Element] = {}
        self._known: dict[tuple[str | None, str | None], Properties] = {}
        self._fonts: dict[str, str] = {}
        self.lists: dict[str | None, Element] = {}
        self.outline: Element | None = None
        for root in roots:
            for each in root.iter(
                f"{STYLE}style", f"{STYLE}font-face", f"{TEXT}list-style", f"{TEXT}outline-style"
            ):
                name = each.get(f"{STYLE}name")
                if each.tag == f"{STYLE}style":
                    self._styles[each.get(f"{STYLE}family"), name] = each
                elif each.tag == f"{STYLE}font-face":
                    self._fonts[name or ""] = local(each).get("font-family", "")
                elif each.tag == f"{TEXT}list-style":
                    self.lists[name] = each
                else:
                    self.outline = each

    def of(self, family: str, name: str | None) -> Properties:
        """`lineage` holds the names of the style and of those that it is based on."""
        if (family, name) not in self._known:
            found: dict[str, str] = {}
            seen: list[str] = []
            current = name
            while (
                current and current not in seen and (style := self._styles.get((family, current))) is not None
            ):
                seen.append(current)
                for each in (style, *style):
                    stated = local(each)
                    if "font-name" in stated:
                        stated["font-family"] = self._fonts.get(stated["font-name"], stated["font-name"])
                    if kind := stated.get("text-line-through-type"):  # which spreadsheets give alone
                        stated.setdefault("text-line-through-style", kind)
                    found = stated | found
                current = style.get(f"{STYLE}parent-style-name")
            self._known[family, name] = found | {"lineage": " ".join(seen)}
        return self._known[family, name]
