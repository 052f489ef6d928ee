"""The files in tests/cases, each of which once stored false text or lost some."""

import json
from pathlib import Path

import pytest

from wherefrom.read import read

CASES = Path(__file__).parents[1] / "cases"
# For each kind that concerns a reader, blocks that must be stored whole and in this order.
BLOCKS = {
    "docx-strikethrough": ["The annual rent for a full plot is 60 pounds."],
    "docx-equation": [
        "The amount of soda ash for one vat is 3/4 kg.",
        "The bacterial count must stay below 10⁵ per millilitre.",
    ],
    "html-mathml": ["The dose of tonic for one orchid is 1/8 litre."],
    "html-css-strikethrough": ["An adult return ticket costs £23.", "A child ticket costs £8."],
    "pdf-strikethrough": ["The daily pitch fee is 19 pounds.", "Generators must be placed behind the stall."],
    "pdf-long-table-torn": ["Dellrigg (Farm) — Ewes: 399; Rams: 72; Wool in kg: 2735"],
    "pdf-table-rowspan": [
        "Harn Bridge — Vehicle: Lorry; Toll: 7.80",
        "Selk Viaduct (Bridge) — Vehicle: Car; Toll: 1.50",
    ],
    "pdf-line-numbers": [],
    "pdf-hanging-clauses": [
        "## B DAMAGE",
        "(a) A member who breaks a blade through ordinary use will never be charged "
        "for the cost of a new one.",
    ],
    "docx-checkbox": ["Alcohol will be served: ☐ Yes ☑ No", "Garden Room — Projector: ✓; Piano: ✗"],
    "footnote-condition": [
        "A firing may be cancelled free of charge.[^1]",
        "[^1]: Only until noon on the previous Friday.",
    ],
    "code-block": ["```\n# from the install folder\ncd /opt/tidewatch\n./tidewatch start --port 7040\n```"],
    "html-icon-cells": ["Sauna (Feature) — Basic: Not included; Plus: Included"],
    "list-numbers-lost": ["8. The gate is locked at midnight."],
    "pdf-form-fields": ["Name of boat: Marigold Tern", "Berth number: C-47"],
    "docx-symbol-font": ["Store the sample at −20 degrees, with lead <5 µg per litre."],
    "docx-deleted-clause": ["1. Gifts must be declared.", "2. Orders need two signatures."],
    "docx-merged-paragraphs": ["Contractors may accept gifts Only If The Compliance Officer approves."],
    "docx-hidden-style": ["The limit is 50 euros."],
    "docx-legacy-checkbox": ["The supplier is: ☐ approved ☑ rejected"],
    "docx-embedded-chunk": ["Cover letter for the policy.", "Gifts are banned."],
    "pdf-totals-as-footers": [
        "Invoice 8230",
        "Sold to Norrel AS, for pump repairs.",
        "Total due: 9100 euros",
    ],
    "csv-empty-first-cell": ["Name: Alice Ng; Limit: unlimited"],
    "csv-unnamed-column": ["Alice Ng (Name) — Limit: none; manager", "Bob Ray (Name) — Limit: 500; clerk"],
    "csv-windows-1252": ["Crème brûlée (Item) — Price: £6"],
    "bracketed-number": ["The maximum number of guests shall equal [30]. Notice is given under clause [12]."],
    "list-under-a-prohibition": ["These are not allowed:", "• Casinos", "• Vineyard visits"],
}
LINES = {
    case["kind"]: case for case in map(json.loads, (CASES / "cases.jsonl").read_text("utf-8").splitlines())
}


def text_of(name):
    (document,) = read(CASES / name)
    return "\n\n".join(part.text for part in document.parts)


@pytest.mark.parametrize("kind", BLOCKS)
def test_the_stored_text_is_what_the_page_shows(kind):
    case = LINES[kind]
    text = text_of(case["file"])
    assert "\n\n".join(["", *BLOCKS[kind], ""]) in f"\n\n{text}\n\n"
    assert all(words in text for words in case["must_contain"])
    # In the long table, these words are another farm's row.
    where = BLOCKS[kind][0] if kind == "pdf-long-table-torn" else text
    assert not any(words in where for words in case["must_not_contain"])


def test_text_outside_the_page_is_not_stored():
    assert text_of("cropped.pdf") == "The limit is 50 euros."


def test_a_scan_is_named_though_it_has_a_stamp(no_ocr):
    document, unread = read(CASES / "stamped-scan.pdf")
    assert (
        document.unread_pages == (1,) and unread.skipped and "(1)" in unread.cause and "[ocr]" in unread.cause
    )
