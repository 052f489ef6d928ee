"""What is shown can be trusted alone."""

import re

import pytest
from passages import answer, retrieve, shown

from wherefrom.model.text import Document, Part

FILLER = "The clerk files form number {n} in the cabinet on floor {n}, and stamps it twice before noon."


def pages(app, write, monkeypatch, *parts):
    path = write("rules.txt", "replaced below")
    document = Document(path.as_uri(), "Rules", parts, "application/pdf", "0" * 64, str(path))
    monkeypatch.setattr("wherefrom.ingest.reading.read", lambda *_, **__: [document])
    assert not app.ingest(path).failures


def test_an_item_has_its_lead_in_from_several_chunks_before(app, write):
    items = [f"- Crates of the kind number {n}, with their lids, straps and packing lists" for n in range(70)]
    text = "# Hold\n\nNever load any of these:\n\n" + "\n".join([*items, "- Fireworks and flares"])
    app.ingest(write("hold.md", text))
    trace = app.ask("Can I load fireworks?")
    assert re.search(r"Never load any of these: \[1\]\n• Fireworks and flares \[2\]", trace.answer)
    assert trace.edges[1].edge.evidence[0].chunk_index > trace.edges[0].edge.evidence[0].chunk_index + 2
    assert re.search(r"\(One of (at least \d+|71) items\.\)", trace.answer)


def test_a_nested_item_has_every_lead_in_above_it(app, write):
    text = "Visitors may not bring:\n\n- food, except:\n  - baby formula\n  - glucose tablets\n- umbrellas\n"
    app.ingest(write("a.md", text))
    said = shown(app, "May visitors bring baby formula?")
    assert "may not bring: [1]\n• food, except: [2]\n  • baby formula [3]" in said


def test_a_list_that_a_limit_cuts_says_so(app, write):
    items = "\n".join(f"- the signed form for stage number {n} of the works" for n in range(40))
    app.ingest(write("a.md", f"A tender must include the following:\n\n{items}"))
    trace = app.ask("What must a tender include?")
    assert "stage number 0" in trace.answer and "(The list goes on.)" in trace.answer
    assert trace.to_json()["complete"] is False


@pytest.mark.parametrize(
    "conditions",
    [
        "\n\n- You are over 18.\n- You live in the parish.\n- You have no other plot.",
        " First, you are over 18. Second, you live in the parish. Third, you have no other plot.",
        " All are checked.\n\n1. You are over 18.\n2. You live in the parish.\n3. You have no other plot.",
    ],
)
def test_a_sentence_that_announces_three_conditions_comes_with_the_three(app, write, conditions):
    app.ingest(
        write("a.md", f"A plot is granted on three conditions.{conditions}\n\nSheds are painted green.")
    )
    said = shown(app, "On what conditions is a plot granted?")
    assert "over 18" in said and "in the parish" in said and "no other plot" in said


def test_a_sentence_keeps_its_footnote_and_its_clause_number(app, write):
    text = (
        "1. Book online.\n2. The hall seats ninety. A booking can be cancelled free of charge.[^a]"
        "\n\n[^a]: Only until noon on the Friday before."
    )
    app.ingest(write("a.md", text))
    trace = app.ask("Can a booking be cancelled free of charge?")
    assert re.search(
        r"2\. … A booking can .* \(note 1\) \[1\]\nNote 1: Only until noon on the Friday", trace.answer
    )
    assert trace.to_json()["edges"][0]["evidence"][0]["clause"] == "2."


def test_a_heading_on_an_earlier_page_is_kept_and_is_never_the_answer(app, write, monkeypatch):
    filler = "\n\n".join(FILLER.format(n=n) for n in range(30))
    first = Part(f"# Interns\n\n{filler}", page=1)
    second = Part("The travel allowance is 20 euros a day.\n\n# Travel allowance\n\n17", page=2)
    pages(app, write, monkeypatch, first, second)
    trace = app.ask("What is the travel allowance?")
    assert "Interns: The travel allowance is 20 euros a day. [1]" in trace.answer
    assert [chosen.edge.quotes[0] for chosen in trace.edges] == ["The travel allowance is 20 euros a day."]


@pytest.mark.parametrize("question", ["May drivers use the loading bay?", "Who signs the permit?"])
@pytest.mark.parametrize("max_words", [5, 120])
def test_a_sentence_over_a_page_break_is_given_whole(app, write, monkeypatch, question, max_words):
    first = Part("Gates close at dusk. Drivers may use the loading bay at any time", page=1)
    second = Part("for which the warden has signed a permit. Dogs are not allowed.", page=2, continued=True)
    pages(app, write, monkeypatch, first, second)
    trace = app.ask(question, max_words=max_words)
    assert "at any time [1] for which the warden has signed a permit. [2]" in trace.answer
    assert [chosen.edge.evidence[0].page for chosen in trace.edges[:2]] == [1, 2]


@pytest.mark.parametrize("mark", ["superseded", "repealed in 2021", "withdrawn", "old"])
def test_text_that_is_out_of_force_answers_only_a_question_about_it(app, write, mark):
    old = f"# Fees\n\n## Schedule of 2018 ({mark})\n\nThe fee for a mooring is 30 pounds a month.\n"
    app.ingest(write("a.md", old))
    alone = app.ask("What is the fee for a mooring?")
    assert alone.status == "uncertain" and mark.split()[0] in alone.why
    app.ingest(
        write("a.md", old + "\n## Schedule of 2025\n\nBoat owners pay 45 pounds a month for a mooring.")
    )
    assert "45 pounds" in app.ask("What is the fee for a mooring?").edges[0].edge.quotes[0]
    assert "30 pounds" in answer(app, "What was the fee for a mooring in 2018?")


def test_code_is_shown_as_it_is_and_cites_nothing(app, write):
    code = "ports = read()\n\nstart(ports[1])  # the second"
    app.ingest(write("a.md", f"To start the logger, run:\n\n```python\n{code}\n```\n\nLogs rotate daily."))
    trace = app.ask("How do I start the logger?")
    assert f"run: [1]\n```\n{code}\n```\n[2]" in trace.answer
    sentences = app.query("answer-sentences", session=trace.session)
    assert sum("ports[1])  # the second" in str(row["sentence"]) for row in sentences) == 1


def test_a_change_of_source_is_visible(app, write):
    app.ingest(write("a.md", "# Fleet\n\nThe Kite Ferry was built by Orrin Yards."))
    app.ingest(write("b.md", "# Orrin Yards\n\nOrrin Yards is owned by Maro Holdings."))
    *value, first, second = answer(app, "Who owns the company that built the Kite Ferry?").split("\n")
    assert (
        value in ([], ["Maro Holdings [2]"])
        and first.startswith("Fleet: ")
        and second.startswith("Orrin Yards: ")
    )


TIERS = """# Prices

| Tier | Credits | Annual price |
| --- | --- | --- |
| Gold | 650 | 3,900 euros |
| Silver | 500 | 3,000 euros |
"""


def test_a_row_is_doubted_beside_the_row_that_is_named_and_gives_only_the_asked_cell(app, write):
    app.ingest(write("a.md", TIERS))
    question = "What is the annual price of the Silver tier?"
    doubts = {each.units[-1].edge.quotes[0].split()[0]: each.doubt for each in retrieve(app, question).chains}
    assert doubts["Silver"] is None and "another row than “Silver" in doubts["Gold"]
    assert set(app.ask(question).values) <= {"3,000 euros"}
    assert app.ask("How much is the Silver tier?").values == ()


def test_a_bracketed_number_within_another_section_is_not_that_section(app, write):
    text = "# Act\n\n## § 3 Hours\n\nA day has eight hours.\n\n## § 6 Nights\n\n(3) Workers see a doctor.\n"
    app.ingest(write("a.md", text))
    assert app.ask("What does section 3 say?").edges[0].edge.quotes[0] == "A day has eight hours."


@pytest.mark.parametrize("indent", ["", "    "])
@pytest.mark.parametrize("marks", [("(a)", "(b)"), ("-", "-")])
def test_the_items_of_a_numbered_clause_come_with_it_however_they_are_indented(app, write, indent, marks):
    items = f"{indent}{marks[0]} window cleaning;\n{indent}{marks[1]} pest control."
    text = (
        f"3.2 Carpets are washed yearly.\n\n3.3 The Services do not include:\n{items}\n\n3.4 Keys are lent."
    )
    app.ingest(write("a.txt", text))
    trace = app.ask("Is pest control part of the Services?")
    assert re.search(r"do not include: \[\d\]\n.*window cleaning.*\n.*pest control", trace.answer)
    assert app.why_not(trace.session, "The Services do not include pest control").verdict == "cited"


def test_a_row_comes_with_its_numbered_caption(app, write):
    rows = "<tr><th>Course<th>Goole<th>Hull<tr><td>Hygiene<td>99%<td>83%<tr><td>Lifting<td>94%<td>92%"
    app.ingest(write("a.html", f"<table><caption>Table 3. Completion at 30 June</caption>{rows}</table>"))
    assert "Completion at 30 June" in app.ask("What is the figure for hygiene at Goole?").answer


def test_a_numbered_question_is_shown_with_its_answer_and_under_no_stray_word(app, write):
    text = """1. Where is the manual?

    See
        * the wiki
        * the shelf

2. The pump is sold with the tank.  Does that put the pump under the tank's warranty?

    No.  The pump has a warranty of its own.
"""
    app.ingest(write("faq.txt", text))
    said = app.ask("Is the pump under the tank's warranty?").answer
    assert "Does that put" in said and "of its own" in said and "See" not in said
