import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from reading import cause, document, paragraphs, sections

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def saved(word):
    word.save(buffer := io.BytesIO())
    return buffer.getvalue()


def packed(body, **parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACE}>{xml}</w:{name}>")
    return buffer.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_headings_name_the_sections_and_merged_cells_keep_their_headings(tmp_path):
    word = docx.Document()
    word.core_properties.title = "Microsoft Word - draft3.doc"
    word.sections[0].header.paragraphs[0].text = "Running header"
    word.add_heading("Pump Guide", 0)
    word.add_heading("Sites", 1)
    word.add_heading("North", 2)
    table = word.add_table(3, 3)
    for position, text in enumerate(["Pump", "Flow", "Maker", "P-1", "4", "Acme", "P-2", "9"]):
        table.cell(*divmod(position, 3)).text = text
    table.cell(1, 2).merge(table.cell(2, 2))
    assert document(tmp_path, "a.docx", saved(word)).title == "Pump Guide"
    assert sections(tmp_path, "a.docx", saved(word)) == [
        ("Sites › North", "Pump P-1 — Flow: 4; Maker: Acme\n\nPump P-2 — Flow: 9; Maker: Acme")
    ]


def test_it_reads_as_with_every_change_accepted(tmp_path):
    body = f"""<w:p>{run("The fee is ")}<w:del><w:r><w:delText>5</w:delText></w:r></w:del>
    <w:ins>{run("9")}</w:ins><w:moveFrom>{run(" moved")}</w:moveFrom>{run(" secret", "<w:vanish/>")}
    <w:r><w:footnoteReference w:id="2"/></w:r><w:r><w:instrText>REF x</w:instrText></w:r>
    <w:hyperlink>{run(" a day.")}</w:hyperlink></w:p>
    <w:sdt><w:sdtContent><w:p>{run("Signed by Acme.")}<w:r><w:pict><w:txbxContent>
    <w:p>{run("In a box.")}</w:p></w:txbxContent></w:pict></w:r></w:p></w:sdtContent></w:sdt>
    <w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent><w:p>{run("Click here")}</w:p>
    </w:sdtContent></w:sdt>"""
    notes = f'<w:footnote w:id="2"><w:p>{run("Before tax.")}</w:p></w:footnote>'
    assert paragraphs(tmp_path, "a.docx", packed(body, footnotes=notes)) == [
        "The fee is 9[^1] a day.",
        "[^1]: Before tax.",
        "Signed by Acme.",
        "In a box.",
    ]


def test_clauses_keep_the_numbers_that_word_prints(tmp_path):
    numbering = """<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:lvlText w:val="%1."/></w:lvl>
    <w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl></w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"""
    clause = '<w:p><w:pPr><w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr></w:pPr>{}</w:p>'
    body = "".join(clause.format(level, run("Pay.")) for level in (0, 1, 1, 0, 1))
    found = paragraphs(tmp_path, "a.docx", packed(body, numbering=numbering))
    assert found == ["1. Pay.", "  1(a) Pay.", "  1(b) Pay.", "2. Pay.", "  2(a) Pay."]


def test_a_document_typed_without_styles_still_has_sections_and_whole_sentences(tmp_path):
    start = "The trustee must deposit all of the funds in the account of the"
    runs = [run("Contents"), run("Banks 3"), run("Banks", "<w:b/>"), run(start), run("estate at once.")]
    body = "".join(f"<w:p>{text}</w:p>" for text in runs)
    assert sections(tmp_path, "a.docx", packed(body)) == [("Banks", f"{start} estate at once.")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (b"\xd0\xcf\x11\xe0", "damaged"),
        (packed("<w:p/>")[:-30], "damaged"),
        (packed("<w:p/>"), "no text"),
        (packed("<w:sdt>" * 999 + "</w:sdt>" * 999), "nested deeper"),
    ],
    ids=["encrypted", "old", "cut", "blank", "deep"],
)
def test_an_unreadable_docx_is_named_with_its_cause(tmp_path, content, expected):
    assert expected in cause(tmp_path, "a.docx", content)


def test_a_docx_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("wherefrom.read.archive.MAX_UNPACKED_BYTES", 1_000_000)
    assert "unpacked" in cause(tmp_path, "a.docx", packed(" " * 1_000_001))


@pytest.mark.parametrize(
    ("style", "last"), [("Light Grid Accent 1", "Ana (Name) — Role: Clerk"), ("Table Grid", "Ana: Clerk")]
)
def test_a_table_style_may_mark_the_header(tmp_path, style, last):
    word = docx.Document()
    table = word.add_table(2, 2, style)
    for position, text in enumerate(["Name", "Role", "Ana", "Clerk"]):
        table.cell(*divmod(position, 2)).text = text
    assert paragraphs(tmp_path, "a.docx", saved(word))[-1] == last


def style(name, content, kind="character"):
    return f'<w:style w:type="{kind}" w:styleId="{name}">{content}</w:style>'


@pytest.mark.parametrize(
    "properties",
    ["<w:strike/>", "<w:dstrike/>", '<w:rStyle w:val="Old"/>', '<w:color w:val="FFFFFF"/>'],
)
def test_struck_and_hidden_runs_are_not_stored(tmp_path, properties):
    styles = style("Note", "<w:rPr><w:vanish/></w:rPr>") + style("Old", '<w:basedOn w:val="Note"/>')
    shown = run("60.", '<w:rStyle w:val="Old"/><w:vanish w:val="0"/>')
    body = f"<w:p>{run('It is ')}{run('45', properties)}{shown}</w:p>"
    assert paragraphs(tmp_path, "a.docx", packed(body, styles=styles)) == ["It is 60."]


def level(position, form, text, more=""):
    return f'<w:lvl w:ilvl="{position}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>{more}</w:lvl>'


def test_linked_and_legal_numbering_is_as_word_prints_it(tmp_path):
    levels = level(0, "upperRoman", "Article %1") + level(
        1, "decimal", "%1.%2", '<w:isLgl/><w:pStyle w:val="Sub"/>'
    )
    numbering = f"""<w:abstractNum w:abstractNumId="0"><w:styleLink w:val="Legal"/>{levels}</w:abstractNum>
    <w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="Legal"/></w:abstractNum>
    <w:num w:numId="5"><w:abstractNumId w:val="1"/></w:num>"""
    listed = '<w:pPr><w:numPr><w:numId w:val="5"/></w:numPr></w:pPr>'
    styles = style("Top", listed, "paragraph") + style("Sub", listed, "paragraph")
    clause = '<w:p><w:pPr><w:pStyle w:val="{}"/><w:rPr>{}</w:rPr></w:pPr>{}</w:p>'
    moved = clause.format("Sub", "<w:moveFrom/>", f"<w:moveFrom>{run('Gone.')}</w:moveFrom>")
    top, sub = (clause.format(name, "", run("Pay.")) for name in ("Top", "Sub"))
    content = packed(top + top + moved * 300 + sub, numbering=numbering, styles=styles)
    assert paragraphs(tmp_path, "a.docx", content) == ["Article I Pay.", "Article II Pay.", "  2.1 Pay."]


def test_a_field_gives_its_result_and_not_the_fields_that_it_tests(tmp_path):
    begin, result, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    body = f"<w:p>{begin}{begin}{result}{run('gold')}{end}{result}{run('It is free.')}{end}</w:p>"
    assert paragraphs(tmp_path, "a.docx", packed(body)) == ["It is free."]


def test_an_invoice_number_in_a_page_header_is_kept_without_the_page_number(tmp_path):
    word = docx.Document()
    header = word.sections[0].header.paragraphs[0]
    header.text = "Invoice 7041, page "
    header._p.append(parse_xml(f'<w:fldSimple {NAMESPACE} w:instr="PAGE">{run("1")}</w:fldSimple>'))
    word.add_paragraph("Sold to Acme.")
    word.add_paragraph("Hoses", "List Bullet")
    word.add_paragraph("Red", "List Bullet 2")
    assert paragraphs(tmp_path, "a.docx", saved(word)) == [
        "Invoice 7041,",
        "Sold to Acme.",
        "• Hoses",
        "  • Red",
    ]
