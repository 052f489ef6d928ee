"""Lists, code, footnotes and hidden text in the formats that are text."""

import json

import pytest
from reading import document, paragraphs, sections, stored

LIST = "• Boats\n\n  1. Row\n\n  2. Sail\n\n    Only by day.\n\n• Cars"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "- Boats\n  1. Row\n  2. Sail\n\n     Only by day.\n- Cars"),
        ("a.txt", "* Boats\n    1. Row\n    2. Sail\n\n       Only by day.\n\n* Cars"),
        ("a.jsonl", json.dumps({"text": "- Boats\n  1. Row\n  2. Sail\n\n     Only by day.\n\n- Cars"})),
        ("a.html", "<ul><li>Boats<ol><li>Row<li><p>Sail<p>Only by day.</ol><li>Cars</ul>"),
        ("a.html", "<ul><li>Boats</li><ol><li>Row<li><p>Sail<p>Only by day.</ol><li>Cars</ul>"),
    ],
)
def test_a_list_keeps_its_markers_and_its_nesting(tmp_path, name, text):
    assert stored(tmp_path, name, text) == LIST


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "7) Row\n7) Sail", ["7) Row", "8) Sail"]),
        ("a.html", "<ol type=i start=4><li>Row<li value=9>Sail</ol>", ["iv. Row", "ix. Sail"]),
        ("a.html", "<ol reversed><li>Row<li hidden>Swim<li>Sail</ol>", ["2. Row", "1. Sail"]),
        ("a.html", "<ol><li><s>Swim</s><li>Sail</ol>", ["2. Sail"]),
        ("a.html", "<style>ol{list-style:upper-alpha}</style><ol><li>Row</ol>", ["A. Row"]),
        ("a.html", "<ol style='list-style:none'><li>4.2 Row</ol>", ["4.2 Row"]),
        ("a.html", "<table><tr><td>(a)<td>Row<tr><td>(b)<td>Sail</table>", ["(a) Row", "(b) Sail"]),
        (
            "a.txt",
            "1. Boats:\n(a) row;\n(b) sail.\n2. Cars.",
            ["1. Boats:", "  (a) row;", "  (b) sail.", "2. Cars."],
        ),
    ],
)
def test_items_have_the_numbers_that_the_page_shows(tmp_path, name, text, expected):
    assert paragraphs(tmp_path, name, text) == expected


CODE = "# start it\nif a.[1]:\n\n    run --port 7040"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"Run:\n~~~sh\n{CODE}\n~~~"),
        ("a.txt", f"Run:\n```sh\n{CODE}\n```"),
        ("a.jsonl", json.dumps({"text": f"Run:\n```\n{CODE}\n```"})),
        ("a.html", f"Run:<pre>{CODE}</pre>"),
    ],
)
def test_code_is_kept_as_it_is(tmp_path, name, text):
    assert stored(tmp_path, name, text) == f"Run:\n\n```\n{CODE}\n```"


def test_code_that_holds_a_fence_gets_a_longer_one(tmp_path):
    assert stored(tmp_path, "a.md", "````\n```\nx\n```\n````") == "````\n```\nx\n```\n````"


def test_preformatted_prose_is_not_code(tmp_path):
    lines = ["The keeper of an orchard shall report the blight to the", "warden within a period of ten days."]
    assert stored(tmp_path, "a.html", "<pre>{}\n{}</pre>".format(*lines)) == " ".join(lines)


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        ('<sup><a href="#fn1">1</a></sup>', '<ol><li id=fn1>Until noon. <a href="#r">↩</a></ol>'),
        ('<a href="#_ftn1" name=r>[1]</a>', '<div><p><a href="#r" name=_ftn1>[1]</a> Until noon.</div>'),
        ('<a href="#x"><sup>1</sup></a>', "<p id=x>1. Until noon."),
    ],
)
def test_a_footnote_follows_the_block_that_refers_to_it(tmp_path, mark, note):
    page = f"<p>It is free.{mark}<p>Bring boots.<h2>Notes</h2>{note}"
    assert sections(tmp_path, "a.html", page) == [
        (None, "It is free.[^1]\n\n[^1]: Until noon.\n\nBring boots.")
    ]


def test_a_bracketed_number_is_a_citation_only_where_sources_are_listed(tmp_path):
    text = "The tide was measured [1]."
    assert paragraphs(tmp_path, "a.md", text) == [text]
    assert paragraphs(tmp_path, "a.md", f"{text}\n## References\n1. Ng")[0] == "The tide was measured."


def test_a_site_generators_tags_are_not_text(tmp_path):
    text = '{% alert %}See [leave]({% page "/leave/" %}#sick) and `{% raw %}`.{% endalert %}'
    assert stored(tmp_path, "a.md", text) == "See leave and {% raw %}."


@pytest.mark.parametrize(
    "style",
    [
        "text-decoration: red line-through",
        "display:none",
        "visibility: hidden",
        "opacity:0",
        "font-size:0",
        "color:#FFF",
        "position:absolute;left:-9999px",
        "height:0;overflow:hidden",
    ],
)
@pytest.mark.parametrize("where", ["inline", "sheet", "markdown"])
def test_struck_and_hidden_text_is_not_stored(tmp_path, style, where):
    name, page = {
        "inline": ("a.html", f'<p>It costs <span style="{style}">45</span>60.'),
        "sheet": ("a.html", f"<style>p > .old {{ {style} }}</style><p>It costs <span class=old>45</span>60."),
        "markdown": ("a.md", f'It costs <span style="{style}">45</span>60.'),
    }[where]
    assert stored(tmp_path, name, page) == "It costs 60."


@pytest.mark.parametrize(
    "head",
    [
        "<style>p{display:none} #a{display:block}</style>",
        "<style>@media print { #a{display:none} } @media (max-width: 600px) { #a{display:none} }</style>",
        "<style>#a{color:white} body{background:navy}</style>",
        "<style>body{opacity:0} p:no-such{display:none} #a:hover{display:none} }{</style>",
        "<style>#a{display:none}</style><span aria-controls=a></span>",
    ],
    ids=["cascade", "other media", "white on navy", "broken", "accordion"],
)
def test_text_that_a_reader_can_see_is_stored(tmp_path, head):
    assert paragraphs(tmp_path, "a.html", f"{head}<div>Fees</div><p id=a>It costs 60.") == [
        "Fees",
        "It costs 60.",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1<math><mfrac><mn>3</mn><mn>4</mn></mfrac></math> kg", "1 3/4 kg"),
        ("<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac><mi>b</mi></math>",
         "(a+1)/2 b"),
        ("<math><msup><mn>2</mn><mi>n</mi></msup><mo>=</mo><msqrt><mn>16</mn></msqrt></math>", "2^n = √16"),
        ("<span style='display:none'><math><msup><mn>10</mn><mn>5</mn></msup></math></span>"
         "<span aria-hidden=true>105</span> germs", "10⁵ germs"),
        ("CO<sub>2</sub>, 101<sub>2</sub>, 10<span style='vertical-align:super'>3</span>", "CO2, 101_2, 10³"),
        ("5 <font face=Symbol>m</font>g <span style='font-family:Wingdings'>þ</span>", "5 µg ☑"),
        ("<b hidden>x</b>a\x07b&#7;c", "abc"),
        ("<input type=radio>Yes<input type=radio checked>No", "☐ Yes ☑ No"),
        ("Port:<select><option>Alder<option selected>Selk</select>Berth:<input value=C-47>",
         "Port: Selk Berth: C-47"),
        ("<ul><li><i class='fa fa-times'></i>Free parking</ul>", "• ✗ Free parking"),
    ],
)  # fmt: skip
def test_what_a_browser_draws_is_written_out(tmp_path, source, expected):
    assert stored(tmp_path, "a.html", source) == expected


@pytest.mark.parametrize(
    ("icon", "expected"),
    [
        ("<svg aria-label=No><path/></svg>", "No"),
        ("<svg><title>No</title></svg>", "No"),
        ("<i class='bi bi-check-circle-fill'></i>", "✓"),
        ("<span class=no></span>", "✗"),
        ("<span class=sr-only>No</span>", "No"),
        ("<svg><path/></svg>", "[icon]"),
    ],
)
def test_a_cell_that_is_an_icon_says_what_it_means(tmp_path, icon, expected):
    page = "<style>.no::before{content:'\\2717'}</style><table><tr><th>Room<th>Piano<tr><td>Loft<td>"
    page += icon
    assert stored(tmp_path, "a.html", page) == f"Loft (Room) — Piano: {expected}"


@pytest.mark.parametrize("weight", [700, 400])
def test_a_company_filing_reads_as_it_looks(tmp_path, weight):
    def head(text, span):
        return f'<td colspan={span}><span style="font-weight:{weight}">{text}</span>'

    page = f"""<div><font style="font-weight:bold">PART II</font></div>
    <div><span style="font-weight:700">Item 8. Financial Statements.</span></div>
    <div><span style="font-weight:700">Balance Sheet</span></div><table>
    <tr><td><td><td><td><td><td><td><td>
    <tr><td>{head("As of December 31,", 7)}
    <tr><td>(in thousands){head("2020", 3)}<td>&nbsp;{head("2019", 3)}
    <tr><td><b>Assets:</b><td colspan=7>
    <tr><td style="padding:2px 1pt 2px 10pt">Cash<td>$<td>41,500<td><td>&nbsp;<td>$<td>(9,100<td>)
    <tr><td style="padding-left:10pt">Margin<td colspan=2>12.5<td>%<td><td colspan=2>—<td>
    <tr><td>Total<td>$<td>7<td><td><td>$<td>8<td></table>"""
    ((heading, text),) = sections(tmp_path, "a.html", page)
    assert heading == "PART II › Item 8. Financial Statements. › Balance Sheet"
    assert text.split("\n\n") == [
        "As of December 31,",
        "Assets: (in thousands)",
        "Cash (in thousands) (Assets) — 2020: $41,500; 2019: $(9,100)",
        "Margin (in thousands) (Assets) — 2020: 12.5%; 2019: —",
        "Total (in thousands) — 2020: $7; 2019: $8",
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.tsv", 'Part\tMaker\nHose\t"\nPipe\tZed\nTap\t"', ['Maker: "', "Maker: Zed", 'Maker: "']),
        ("a.tsv", 'Part\tSize\nHose\t"3\nPipe\t4\nTap\t5"', ['Size: "3', "Size: 4", 'Size: 5"']),
        ("a.csv", 'Part,Maker\nHose,"\nPipe,"Z, Ltd"\nTap,"', ['Maker: "', "Maker: Z, Ltd", 'Maker: "']),
        ("a.tsv", 'Part\tNote\nHose\t"Long.\nRed."', ["Note: Long. Red."]),
        ("a.csv", "Part,Flow,Head\n,tbd,tbd\nTap,4,9", ["Flow: tbd; Head: tbd", "Flow: 4; Head: 9"]),
    ],
)
def test_every_line_of_data_is_a_row(tmp_path, name, text, expected):
    assert [row.rpartition(" — ")[2] for row in paragraphs(tmp_path, name, text)] == expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Item,Price\nCrème brûlée,£6", "cp1252"),
        ("Город,Улица\nМосква,Тверская", "cp1251"),
        ("名前,都市\n田中,東京", "cp932"),
        ("Item,Price\nTea,3", "utf-16-le"),
        ("Item,Price\nTea,3", "utf-8"),
    ],
)
def test_an_encoding_is_found_and_recorded(tmp_path, text, encoding):
    found = document(tmp_path, "a.csv", text.encode(encoding))
    assert found.encoding == encoding and found.parts == document(tmp_path, "b.csv", text).parts
