import pytest
from reading import cause, paragraphs

ROWS = ["Pump P-200 — Flow: 4,5; Supplier: Acme", "Pump P-310 — Flow: 6,5; Supplier: Borealis"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Pump,Flow,Supplier\nP-200,"4,5",Acme\nP-310,"6,5",Borealis\n'),
        ("a.csv", "Pump;Flow;Supplier;\r\n;;;\r\nP-200;4,5;Acme;\r\n\r\nP-310;6,5;Borealis;"),
        ("a.csv", "sep=;\nPump;Flow;Supplier\nP-200;4,5;Acme\nPump;Flow;Supplier\nP-310;6,5;Borealis"),
        ("a.tsv", "Pump\tFlow\tSupplier\nP-200\t4,5\tAcme\nP-310\t6,5\tBorealis"),
        ("a.md", "Pump|Flow|Supplier\n-|-|-\nP-200|4,5|Acme\n**P-310**|6,5|Borealis"),
        ("a.html", "<table><tr><td>Pump<td>Flow<td>Supplier<tr><td>P-200<td>4,5<td>Acme"
                   "<tr><td>P-310<td>6,5<td>Borealis</table>"),
    ],
)  # fmt: skip
def test_each_cell_keeps_its_row_and_column_headings(tmp_path, name, text):
    assert paragraphs(tmp_path, name, text) == ROWS


def test_titles_above_the_header_are_not_taken_for_it(tmp_path):
    text = "Pumps, by site\nExported;May\n\nPump;Flow;Supplier\nP-200;4,5;Acme\nP-310;6,5;Borealis"
    assert paragraphs(tmp_path, "a.csv", text) == ["Pumps, by site", "Exported May", *ROWS]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Pump,Flow,Head\n,m³/h,m\nP-1,40,9", "Pump P-1 — Flow (m³/h): 40; Head (m): 9"),
        (",Flow,\nPump,Low,High\nP-1,40,90", "Pump P-1 — Flow Low: 40; Flow High: 90"),
        (
            "Place,,Flow,\nPump,Site,Low,High\nP-1,N,4,9",
            "Pump P-1 — Place Site: N; Flow Low: 4; Flow High: 9",
        ),
        ("Asset,,2024,,2023\nAll,,9,,8\nCash,4,,3,", "Cash (Asset) — 2024: 4; 2023: 3"),
        ("Site,2023,2024\nNorth,1990,2010", "North (Site) — 2023: 1990; 2024: 2010"),
        ("North,40,Acme\nSouth,65,Borealis", "South — 65; Borealis"),
    ],
)
def test_a_csv_header_may_have_two_rows_or_none(tmp_path, text, row):
    assert paragraphs(tmp_path, "a.csv", text)[-1] == row


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Site,Flow,,\nNorth,40,Acme,old\nSouth,65,Zed,new", "South (Site) — Flow: 65; Zed; new"),
        ("Site,Flow\nNorth,40,Acme\nSouth,65,Zed", "South (Site) — Flow: 65; Zed"),
        ("Author,Ada\nSite,Flow,Maker\nSouth,65,Zed\nEast,9,Zed", "East (Site) — Flow: 9; Maker: Zed"),
        (
            "Author,Ada\n,,\nSite,Owner,Maker\nSouth,Bo,Zed\nEast,Al,Zed",
            "East (Site) — Owner: Al; Maker: Zed",
        ),
        (
            "Remark\nIt leaks, so mend it\nIt is loud, hot, and slow\nIt is old, but fine",
            "It is old, but fine",
        ),
        ("Pumps\nSite, Owner\nNorth, Acme\nSouth, Zed", "South (Site) — Owner: Zed"),
    ],
)
def test_a_short_first_row_is_told_from_a_title(tmp_path, text, last):
    assert paragraphs(tmp_path, "a.csv", text)[-1] == last


def test_a_row_that_could_be_a_note_or_the_header_is_refused(tmp_path):
    assert '"Site, Owner"' in cause(tmp_path, "a.csv", "Site,Owner,\nNorth,Acme,old\nSouth,Zed,new")


def test_an_unclosed_quote_is_refused_rather_than_swallow_rows(tmp_path):
    assert "line 2" in cause(tmp_path, "a.csv", 'a,b\n1,"x\n2,y\n')


def test_merged_cells_apply_to_all_that_they_cover(tmp_path):
    page = """<table><caption>Flows</caption><tr><th rowspan=2>Pump<th colspan=2>Flow<th rowspan=2>Maker
    <tr><th>Low<th>High<tr><th colspan=4>North<tr><td>P-1<td>4<td>9<td rowspan=2>Acme
    <tr><td>P-2<td colspan=2>unknown</table>"""
    assert paragraphs(tmp_path, "a.html", page) == [
        "Flows",
        "North",
        "Pump P-1 (North) — Flow Low: 4; Flow High: 9; Maker: Acme",
        "Pump P-2 (North) — Flow Low / Flow High: unknown; Maker: Acme",
    ]


def test_names_and_values_are_not_given_a_header(tmp_path):
    page = "<table><tr><th>Owner<td>Acme<tr><th>Sites<td><ul><li>North<li>South</ul></table>"
    assert paragraphs(tmp_path, "a.html", page) == ["Owner: Acme", "Sites: North, South"]


HEAD, BODY = "<th>Pump<th>Flow<th>Supplier", "<tr><td>P-200<td>4,5<td>Acme<tr><td>P-310<td>6,5<td>Borealis"


@pytest.mark.parametrize(
    "table",
    [
        f"<thead>{HEAD}</thead>{BODY}",
        "<tr><th><button>Pump</button><th><button>Flow</button><th><button>Supplier</button>" + BODY,
        f"<thead><tr><th rowspan=2>Pump<th>Flow<th>Supplier</thead><tbody>{BODY}",
        f"<tr>{HEAD}<tr><form><td>P-200<td>4,5<td>Acme</td></form><tr><td>P-310<td>6,5<td>Borealis",
        f"<tr>{HEAD}" + BODY.replace("Acme", "<img src=a.png alt=Acme>"),
        f"<tr>{HEAD}<tr><td><b>P-200</b><td><b>4,5</b><td><b>Acme</b><tr><td>P-310<td>6,5<td>Borealis",
    ],
    ids=["no tr", "sortable", "span past its group", "form", "picture", "bold row"],
)
def test_a_table_reads_as_a_browser_shows_it(tmp_path, table):
    assert paragraphs(tmp_path, "a.html", f"<table>{table}</table>") == ROWS


@pytest.mark.parametrize(
    ("name", "text", "last"),
    [
        ("a.md", "| | | |\n|-|-|-|\n|North|red|Acme|\n|South|blue|Borealis|", "South — blue; Borealis"),
        ("a.md", "|Site| | |\n|-|-|-|\n|North|red|Acme|\n|South|blue|Zed|", "South (Site) — blue; Zed"),
        ("a.md", "|Site|Owner|\n|-|-|\n|**North**|**Acme**|", "North (Site) — Owner: Acme"),
        ("a.md", "> |Site|Owner|\n> |-|-|\n> |North|Acme|Zed|", "North (Site) — Owner: Acme | Zed"),
        ("a.html", "<table><tr><th>Site<th>Flow<tr><td>North<td>4<tr><th>Name<th>Age<tr><td>Ana<td>30",
         "Ana (Name) — Age: 30"),
        ("a.html", "<table><tr><th>Site<th>Flow<tr><td rowspan=0>North<td>4<tr><td>6",
         "North (Site) — Flow: 6"),
        ("a.tsv", 'Part\tNote\nHose\t"Big" one\nPipe\t"open\nTap\t5"', 'Tap (Part) — Note: 5"'),
        ("a.tsv", 'Part\tNote\nTap\t"5"" wide"', 'Tap (Part) — Note: 5" wide'),
        ("a.csv", "Remark\nIt leaks; mend it\nIt is loud\nIt is fine", "It is fine"),
    ],
)  # fmt: skip
def test_no_row_is_lost_or_given_false_headings(tmp_path, name, text, last):
    assert paragraphs(tmp_path, name, text)[-1] == last


def test_text_between_the_rows_is_kept(tmp_path):
    page = f"<table><tr>{HEAD}</tr><p>Out of date.</p>{BODY}</table>"
    assert paragraphs(tmp_path, "a.html", page) == ["Out of date.", *ROWS]


def test_merged_cells_cannot_be_spread_without_bound(tmp_path):
    page = "<table><tr><th>a<th>b<tr><td colspan=1000 rowspan=0>x" + "<tr>" * 20_000
    assert "20,000,000 cells" in cause(tmp_path, "a.html", page)
