"""Office files, most of them as LibreOffice saves them."""

import datetime
import io
import random
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Alignment, Font
from reading import cause, document, paragraphs, results, sections, stored

from wherefrom.read import Unreadable, is_outdated, read

SAMPLES = Path(__file__).parent / "samples"
RULES = [
    (
        "1 Fees",
        "The mooring fee is 60 pounds at Café Quay.\n\nA booking may be cancelled free of charge.[^1]\n\n"
        "[^1]: Only until noon on Friday.",
    ),
    (
        "1 Fees › 1.1 Tolls",
        "Selk (Bridge) — Vehicle: Car; Toll: 1.50\n\nSelk (Bridge) — Vehicle: Van; Toll: 2.90",
    ),
    (
        "2 Water",
        "Keep it at −20 degrees, with under 10⁵ germs and 5 µg of lead.\n\nTested: ☐ Yes ☑ No\n\n"
        "Add 3/4 kg of salt.\n\n7. Boats must carry:\n\n  (a) a lamp;\n\n  (b) an anchor.\n\n"
        "8. The gate is locked at midnight.\n\nThese are not allowed:\n\n• Open fires\n\n• Drones\n\n"
        "To start the logger, run:\n\n```\ncd /opt/tide\n  ./tide --port 7040\n```",
    ),
]


@pytest.mark.parametrize("suffix", ["docx", "odt", "rtf", "doc"])
def test_one_text_reads_the_same_in_every_format(suffix):
    (found,) = read(SAMPLES / f"rules.{suffix}")
    equation = "[equation]" if suffix == "doc" else "3/4"  # there it is a picture
    assert found.title == "Harbour Rules"
    assert [(part.heading, part.text) for part in found.parts] == [
        (heading, text.replace("3/4", equation)) for heading, text in RULES
    ]


def test_the_same_text_printed_to_pdf_has_the_same_blocks():
    (found,) = read(SAMPLES / "rules.pdf")
    blocks = [block for block in found.parts[0].text.split("\n\n")[1:] if not block.startswith("#")]
    assert sorted(blocks) == sorted(block for _, text in RULES for block in text.split("\n\n"))


@pytest.mark.parametrize(
    ("name", "text"),
    [("form.doc", "The supplier is: ☐ approved ☑ rejected"), ("hidden-style.doc", "The limit is 50 euros.")],
)
def test_an_old_word_file_reads_as_it_shows(name, text):
    assert next(read(SAMPLES / name)).parts[0].text == text


BOX = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres%d\ffdefres0}}}{\fldrslt }}"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"May {\deleted not\par be }go{\v  caf\'e9 \u8364?}.", "May go."),
        (r"5 {\f1 m}g at {\field{\*\fldinst SYMBOL 45 \\f " '"Symbol"' r" \\s 12}{\fldrslt\f1}}2",
         "5 µg at −2"),
        (r"10\super -3\nosupersub  on the 1{\super \'e8re} of caf\'e9", "10⁻³ on the 1ère of café"),
        (f"{BOX % 25} Yes {BOX % 1} No", "☐ Yes ☑ No"),
    ],
)  # fmt: skip
def test_rtf_as_word_writes_it(tmp_path, body, text):
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\froman\fcharset2{\*\panose 0505}Symbol;}}"
    assert stored(tmp_path, "a.rtf", rf"{{\rtf1\ansi\ansicpg1252{fonts}\pard\f0 {body}\par}}") == text


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_row_is_named_by_its_sheet_and_number_and_reads_as_displayed(suffix):
    found, *notes = read(SAMPLES / f"budget.{suffix}")
    rows = {part.heading.replace(" Harbour Board budget 2025 ›", ""): part.text for part in found.parts}
    assert {heading: text for heading, text in rows.items() if heading.startswith("Budget")} == {
        "Budget › row 2": "Harbour Board budget 2025",
        "Budget › row 5": "Dredging (Item) — Site: North Quay; Due: 14 Mar 2025; Cost: £41,500.00; "
        "Share: 42.5%; Paid: TRUE",
        "Budget › row 6": "Fenders (Item) — Site: North Quay; Due: 1 Jun 2025; Cost: (£1,200.50); "
        "Share: 7.0%; Paid: FALSE",
        "Budget › row 9": "Lights (Item) — Site: South Quay; Due: 30 Sep 2025; Cost: £1,234,567.89; "
        "Share: 50.5%; Paid: TRUE",
        "Budget › row 10": "Total (Item) — Cost: $1,274,867",
        "Budget › row 14": "Berth B-1 — Fee: 60",
        "Budget › row 15": "Berth B-2 — Fee: 10³",
    }
    shown = [text.partition(": ")[2] for heading, text in rows.items() if heading.startswith("Formats")]
    assert "|".join(shown) == (
        "Value|2:30 PM|36:00|3/4/2025|March 2025|2025-03-04 09:05|00501|3/4|1.23E+04|0.3|42k||4.5 kg"
        "|$1,234.50|#DIV/0!|0.333333333333333|✓"
    )
    assert [(note.skipped, "hidden" in note.cause) for note in notes] == [(True, True)] * 2


def workbook(rows, change=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book.active)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["Site", "Flow"], ["North", 4], [], ["South", 6], ["East", 9]], "South (Site) — Flow: 6"),
        ([["Exported", "May"], ["Site", "Flow", "Head"], ["South", 6, 1], ["East", 9, 2]],
         "South (Site) — Flow: 6; Head: 1"),
        ([[None, 2023, 2024], ["South", 6, 1], ["East", 9, 2]], "South — 2023: 6; 2024: 1"),
        ([["Site", "Flow", None, "Name", "Age"], ["South", 6, None, "Ana", 30], ["East", 9, None, "Bo", 40]],
         "Ana (Name) — Age: 30"),
        ([["Site", "Flow"], [None, "m³/h"], ["South", 6], ["East", 9]], "South (Site) — Flow (m³/h): 6"),
        ([["Boat", "Tern"], ["Port", "Selk"], ["Owner", "Ana"]], "Port: Selk"),
        ([["Site", "Due"], ["South", datetime.date(2025, 3, 4)], ["East", 9]],
         "South (Site) — Due: 2025-03-04"),
    ],
    ids=["gap", "note above", "years", "side by side", "units", "form", "date"],
)  # fmt: skip
def test_a_sheets_tables_are_found_where_people_put_them(tmp_path, rows, expected):
    assert expected in paragraphs(tmp_path, "a.xlsx", workbook(rows))


def test_a_sheet_of_accounts_keeps_its_merged_header_and_its_groups(tmp_path):
    def style(sheet):
        sheet.merge_cells("B1:C1")
        sheet.merge_cells("D1:E1")
        sheet["A4"].alignment = Alignment(indent=1)
        for cell in (*sheet[1], *sheet[2], sheet["A3"]):
            cell.font = Font(bold=True)

    rows = [
        [None, "North", None, "South"],
        ["Crop", "Low", "High", "Low", "High"],
        ["Grain"],
        ["Oats", 1, 2, 3, 4],
    ]
    assert sections(tmp_path, "a.xlsx", workbook(rows, style))[-1] == (
        "Sheet › row 4",
        "Oats (Crop) (Grain) — North Low: 1; North High: 2; South Low: 3; South High: 4",
    )


def test_formulas_with_no_results_are_named(tmp_path):
    _, note = results(tmp_path, "a.xlsx", workbook([["Total", "=1+1"]]))
    assert note.skipped and "no results" in note.cause


@pytest.mark.parametrize("suffix", ["pptx", "odp"])
def test_a_slide_keeps_its_number_and_only_what_it_shows(suffix):
    found, note = read(SAMPLES / f"plan.{suffix}")
    parts = {part.heading: (part.page, part.text.split("\n\n")) for part in found.parts}
    assert found.title == "Harbour plan" and "hidden slides (3)" in note.cause
    assert "North — 2024: 0.4" in parts.pop("Slide 5")[1]
    assert parts == {
        "Slide 1": (1, ["# Harbour plan", "Board meeting, May 2025"]),
        "Slide 2": (
            2,
            ["# Works", "• Dredge the basin", "  • Start in March", "• The fee is 60 for 10³ litres"],
        ),
        "Slide 2 › Notes": (2, ["# Works", "Mention the grant."]),
        "Slide 4": (4, ["# Slide 4", "Pump P-1 — Flow: 4; Maker: Acme", "Pump P-2 — Flow: 9; Maker: Acme"]),
        "Slide 6": (6, ["# Steps", "3. Ask", "4. Sign"]),
    }


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="b/c.opf"/></container>',
    "b/c.opf": """<package xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Tides</dc:title>
    <item id="n" href="end%20notes.xhtml" media-type="application/xhtml+xml"/>
    <item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
    <item id="s" href="s.css" media-type="text/css"/><itemref idref="a"/><itemref idref="n"/></package>""",
    "b/s.css": ".old { text-decoration: line-through }",
    "b/a.xhtml": """<html><head><title/></head><body><h1><a id="n1"/>Springs</h1><p>It rises
    <span class="old">4</span>6 m.<a epub:type="noteref" href="end%20notes.xhtml#n1">1</a></p>
    </body></html>""",
    "b/end notes.xhtml": '<html><body><aside id="n1"><p>At Selk.</p></aside></body></html>',
}


def test_a_book_is_read_in_order_with_its_styles_and_notes(tmp_path):
    assert document(tmp_path, "a.epub", zipped(BOOK)).title == "Tides"
    assert sections(tmp_path, "a.epub", zipped(BOOK)) == [("Springs", "It rises 6 m.[^1]\n\n[^1]: At Selk.")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xls", "Site\tFlow\nSouth\t6"),
        ("a.xls", "<table><tr><th>Site<th>Flow<tr><td>South<td>6</table>"),
        ("a.xls", workbook([["Site", "Flow"], ["South", 6], ["East", 9]])),
        ("a.doc", r"{\rtf1 South (Site) \emdash  Flow: 6\par}"),
    ],
    ids=["text", "web page", "xlsx", "rtf"],
)
def test_a_file_that_was_exported_under_another_name_is_read_as_what_it_is(tmp_path, name, content):
    assert paragraphs(tmp_path, name, content)[0] == "South (Site) — Flow: 6"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")),
        ("a.odt", zipped({"content.xml": "x", "META-INF/manifest.xml": "<a><encryption-data/></a>"})),
        ("a.epub", zipped(BOOK | {"META-INF/encryption.xml": '<a><CipherReference URI="b/a.xhtml"/></a>'})),
    ],
    ids=["xlsx", "odt", "epub"],
)
def test_an_encrypted_file_is_named(tmp_path, name, content):
    assert "encrypted" in cause(tmp_path, name, content)


@pytest.mark.parametrize("name", ["budget.xlsx", "budget.ods", "plan.pptx", "rules.odt"])
def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr("wherefrom.read.archive.MAX_UNPACKED_BYTES", 5000)
    assert "unpacked" in cause(tmp_path, name, (SAMPLES / name).read_bytes())


def test_cells_that_repeat_without_bound_are_refused(tmp_path):
    archive = zipfile.ZipFile(SAMPLES / "budget.ods")
    content = archive.read("content.xml").decode().replace("<table:table-row ", "<table:table-row x='' ")
    content = content.replace(' table:number-rows-repeated="', ' y="').replace(
        "x=''", "table:number-rows-repeated='99999999'"
    )
    assert "limit" in cause(tmp_path, "a.ods", zipped({"content.xml": content}))


FILES = sorted(path.name for path in SAMPLES.iterdir() if path.stem in ("rules", "budget", "plan"))
FILES.remove("rules.fodt")


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_cut_short_is_named(tmp_path, name):
    content = (SAMPLES / name).read_bytes()
    assert "damaged" in cause(tmp_path, name, content[: len(content) * 2 // 3])


def spoiled(content, chance):
    """With a few bytes changed. In an archive they are in its parts, past the checksums."""
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        parts = {name: archive.read(name) for name in archive.namelist()}
        for name in chance.sample(sorted(parts), len(parts) // 3):
            values = parts[name].split(b'"')
            for position in (
                chance.choices(range(1, len(values), 2), k=len(values) // 30) if values[1:] else ()
            ):
                if b"://" not in values[position] and b"urn:" not in values[position]:
                    values[position] = chance.choice([b"", b"0", b"-1", b"77", b"99999999", b"x", b"true"])
            parts[name] = b'"'.join(values)
        return zipped(parts)
    changed = bytearray(content)
    for position in chance.choices(range(len(changed)), k=12):
        changed[position] = chance.randrange(256)
    return bytes(changed)


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_text_or_a_cause(tmp_path, no_ocr, name):
    chance, content = random.Random(name), (SAMPLES / name).read_bytes()
    for _ in range(8):
        first, *_ = results(tmp_path, name, spoiled(content, chance))
        assert first.cause if isinstance(first, Unreadable) else all(part.text for part in first.parts)


@pytest.mark.parametrize("name", FILES)
def test_only_what_an_older_reader_stored_is_outdated(name):
    found = next(read(SAMPLES / name))
    kind = found.reader.split()[0]
    readers = [None, f"{kind} 0", found.reader, f"{kind} 99"]
    assert [is_outdated(found.media_type, reader) for reader in readers] == [True, True, False, False]
