import io
import random
from itertools import product

import pytest
from drawing import column, drawn
from reading import paragraphs
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

NAMES = [
    "Alder",
    "Birch",
    "Cedar",
    "Damson",
    "Elder",
    "Fir",
    "Gorse",
    "Hazel",
    "Ivy",
    "Juniper",
    "Larch",
    "Maple",
]
ENDINGS = ["", " Vale", " Hill and the lower farms", " Cross"]


def text(x, y, words, *, bold=False, right=False):
    def draw(canvas):
        canvas.setFont("Helvetica-Bold" if bold else "Helvetica", 9)
        (canvas.drawRightString if right else canvas.drawString)(x, 800 - y, words)

    return draw


def line(x1, y1, x2, y2):
    return lambda canvas: canvas.line(x1, 800 - y1, x2, 800 - y2)


@pytest.mark.parametrize(
    ("order", "rules", "length"),
    list(product(["rows", "columns", "shuffled"], ["none", "grid", "across", "down"], [3, 40])),
)
def test_figures_stay_in_their_rows_and_columns(tmp_path, order, rules, length):
    chance = random.Random(f"{order}{rules}{length}")
    names = chance.sample([name + ending for name in NAMES for ending in ENDINGS], length)
    header = ["District", "2023", "2024", "Change"]
    rows = [[name, *(f"{chance.randint(1, 99_999):,}" for _ in range(3))] for name in names]
    for row in rows[1::5]:
        row[chance.randint(1, 2)] = ""
    cells = {
        (r, c): text(200 + 70 * c if c else 72, 120 + 14 * r, value, bold=not r, right=c > 0)
        for r, row in enumerate([header, *rows])
        for c, value in enumerate(row)
    }
    places = sorted(cells, key=lambda place: place[::-1] if order == "columns" else place)
    if order == "shuffled":
        chance.shuffle(places)
    ys = [110 + 14 * r for r in range(length + 2)]
    across = {"none": [], "down": [*ys[:2], ys[-1]]}.get(rules, ys)
    down = [68, 215, 275, 345, 415] if rules in ("grid", "down") else []
    page = [
        (72, 85, "Sheep were counted in June."),
        *(line(68, y, 415, y) for y in across),
        *(line(x, ys[0], x, ys[-1]) for x in down),
        *map(cells.get, places),
        (72, ys[-1] + 30, "The count is repeated each year."),
    ]
    assert paragraphs(tmp_path, "a.pdf", drawn(page)) == [
        "Sheep were counted in June.",
        *(
            f"{row[0]} (District) — "
            + "; ".join(f"{a}: {b}" for a, b in zip(header[1:], row[1:], strict=True) if b)
            for row in rows
        ),
        "The count is repeated each year.",
    ]


def test_a_long_table_of_words_that_is_drawn_by_columns_keeps_its_rows(tmp_path):
    rows = [["Site", "Keeper"], *([f"{a} Quay", f"{b} Ng"] for a, b in product(NAMES[:6], NAMES[6:]))]
    page = [
        text(72 + 150 * c, 100 + 14 * r, row[c], bold=not r) for c in (0, 1) for r, row in enumerate(rows)
    ]
    assert paragraphs(tmp_path, "a.pdf", drawn(page)) == [f"{a} (Site) — Keeper: {b}" for a, b in rows[1:]]


def built(rows, *style, **options):
    SimpleDocTemplate(buffer := io.BytesIO()).build([Table(rows, style=list(style), **options)])
    return buffer.getvalue()


@pytest.mark.parametrize("ruled", [True, False])
def test_a_name_over_several_columns_is_part_of_each(tmp_path, ruled):
    rows = [["", "North", "", "South", ""], ["Crop", "2023", "2024", "2023", "2024"]]
    rows += [["Oats", "1.5", "2.5", "3.5", "4.5"], ["Rye", "5.5", "6.5", "7.5", "8.5"]]
    style = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    style += [
        ("FONT", (0, 0), (-1, 1), "Helvetica-Bold"),
        *[("GRID", (0, 0), (-1, -1), 0.5, "black")] * ruled,
    ]
    assert paragraphs(tmp_path, "a.pdf", built(rows, *style, colWidths=60))[-1] == (
        "Rye (Crop) — North 2023: 5.5; North 2024: 6.5; South 2023: 7.5; South 2024: 8.5"
    )


@pytest.mark.parametrize("rule", ["GRID", "LINEBELOW"])
@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
def test_cells_that_wrap_are_whole_between_their_rules(tmp_path, rule, align):
    rows = [
        ["Risk", "Owner", "Measure"],
        [
            "Flooding of the lower quay",
            "Harbour Master",
            "Raise the wall by one metre before the spring tides",
        ],
        ["Fire", "Safety Officer of the North Quay", "Hold a drill"],
        ["Theft of fuel", "Clerk", "Lock the pumps at night and count the keys"],
    ]
    cells = [rows[0], *([Paragraph(value, ParagraphStyle("cell")) for value in row] for row in rows[1:])]
    style = [(rule, (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), align)]
    content = built(cells, *style, ("FONT", (0, 0), (-1, 0), "Helvetica-Bold"), colWidths=100)
    assert paragraphs(tmp_path, "a.pdf", content) == [
        f"{a} (Risk) — Owner: {b}; Measure: {c}" for a, b, c in rows[1:]
    ]


def test_accounts_keep_their_groups_signs_and_wrapped_names(tmp_path):
    rows = [
        (72, "Current assets:", "", ""),
        (82, "Cash", "41,500", "9,100"),
        (82, "Amounts owed by members and", "", ""),
        (82, "other debtors", "(310)", "75"),
        (72, "Net assets", "41,190", "9,175"),
    ]
    page = [text(330, 100, "2020", bold=True, right=True), text(410, 100, "2019", bold=True, right=True)]
    for position, (x, name, first, second) in enumerate(rows):
        y = 114 + 12 * position
        page += [text(x, y, name), *[text(275, y, "$")] * (name == "Cash"), text(330, y, first, right=True)]
        page += [*[text(360, y, "$")] * (name == "Cash"), text(410, y, second, right=True)]
    assert paragraphs(tmp_path, "a.pdf", drawn(page)) == [
        "Current assets:",
        "Cash (Current assets) — 2020: $41,500; 2019: $9,100",
        "Amounts owed by members and other debtors (Current assets) — 2020: (310); 2019: 75",
        "Net assets — 2020: 41,190; 2019: 9,175",
    ]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_plain_header_is_carried_over_pages(tmp_path, ruled):
    rows = [["Berth", "Depth", "Fee"], *([f"Quay {n}", f"{n}.5", f"£{n}0"] for n in range(1, 70))]
    content = built(rows, *[("GRID", (0, 0), (-1, -1), 0.5, "black")] * ruled, colWidths=90)
    assert paragraphs(tmp_path, "a.pdf", content) == [
        f"{a} (Berth) — Depth: {b}; Fee: {c}" for a, b, c in rows[1:]
    ]


def test_a_table_that_counts_its_rows_keeps_their_numbers(tmp_path):
    rows = [["No", "Task"], *([str(n), f"Paint the {name} gate"] for n, name in enumerate(NAMES, 1))]
    content = built(rows, ("FONT", (0, 0), (-1, 0), "Helvetica-Bold"), colWidths=[40, 200])
    assert paragraphs(tmp_path, "a.pdf", content)[2] == "No 3 — Task: Paint the Cedar gate"


def test_a_frame_around_two_columns_of_prose_is_no_table(tmp_path):
    left = ["The board approved a plan for dredging of the", "outer basin in the spring, and it asked the"]
    right = ["clerk to find three firms that could do all of", "the work before the end of the summer."]
    rules = [line(66, y, 540, y) for y in (60, 86, 130)] + [line(x, 60, x, 130) for x in (66, 540)]
    page = [
        *rules,
        line(300, 86, 300, 130),
        (72, 78, "News", 14),
        *column(72, 100, left),
        *column(310, 100, right),
    ]
    assert paragraphs(tmp_path, "a.pdf", drawn(page))[-1] == " ".join(left + right)
