"""The words in SmartArt and the values in a chart, which Word and PowerPoint keep in parts of their own."""

import re

from wherefrom.limits import check_table
from wherefrom.read.archive import Element
from wherefrom.read.blocks import BULLET_MARKER, Block, Item
from wherefrom.read.cells import TableCell
from wherefrom.read.tables import table_paragraphs

_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?")


def drawing_blocks(part: Element) -> list[Block]:
    if part.tag.endswith("}chartSpace"):
        return _chart(part)
    return [Item(text, BULLET_MARKER) for text in map(words_of, part.iter("{*}p")) if text]


def words_of(element: Element) -> str:
    runs = (run for run in element.iter("{*}t", "{*}v") if not _is_struck(run))
    return "".join(run.text or "" for run in runs)


def _is_struck(text: Element) -> bool:
    return any(each.get("strike", "noStrike") != "noStrike" for each in text.itersiblings(preceding=True))


def _chart(chart: Element) -> list[Block]:
    """A row for each category, from the values that the chart was last drawn with."""
    header, rows = [TableCell("", header=True)], dict[str, dict[int, str]]()
    for column, series in enumerate(chart.iter("{*}ser"), 1):
        header.append(TableCell("".join(map(words_of, series.findall("{*}tx"))), header=True))
        categories = _points(series, "cat") or _points(series, "xVal")
        for position, value in (_points(series, "val") or _points(series, "yVal")).items():
            rows.setdefault(categories.get(position, ""), {})[column] = value
    check_table(len(header), len(rows))
    rows.pop("", None)
    grid = [
        [TableCell(name), *(TableCell(row.get(n, "")) for n in range(1, len(header)))]
        for name, row in rows.items()
    ]
    titles = [words_of(title) for title in chart.iter("{*}title")]
    return [*titles, *(table_paragraphs([header, *grid]) if grid else [])]


def _points(series: Element, name: str) -> dict[str | None, str]:
    from wherefrom.read.sheets.display import displayed

    code = series.findtext(f"{{*}}{name}//{{*}}numCache/{{*}}formatCode")
    texts: dict[str | None, str] = {}
    for point in series.iterfind(f"{{*}}{name}//{{*}}pt"):
        texts.setdefault(point.get("idx"), words_of(point))
    numbers = {text: (float(text), code) for text in texts.values() if code and _NUMBER.fullmatch(text)}
    shown = displayed(numbers.values())
    return {position: shown[numbers[text]] if text in numbers else text for position, text in texts.items()}
