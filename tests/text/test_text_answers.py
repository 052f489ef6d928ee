import pytest
from passages import answer, retrieve, shown, write_lines


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("how much holiday do workers get", "25 days"),
        ("Can I fly business?", "economy class"),
        ("What should I do if my computer goes missing?", "lost laptop"),
        ("Who gets a mobile?", "field staff"),
    ],
)
def test_a_paraphrase_is_found(handbook, question, wanted):
    assert wanted in shown(handbook, question)


def test_a_chain_crosses_sections_with_no_name_in_it(handbook):
    said = answer(handbook, "what are the opening hours of the place where a lost laptop is reported?")
    assert said.index("must be reported to the service desk") < said.rindex("7 am to 6 pm")


def test_an_exception_comes_with_its_rule(handbook):
    assert "does not apply during probation" in answer(handbook, "How many days may employees carry over?")


def test_a_list_comes_with_the_sentence_that_introduces_it(handbook):
    said = answer(handbook, "When is a claim valid?")
    assert (
        said.index("only if it includes")
        < said.index("original receipt")
        < said.index("name of the approver")
    )


def test_a_sentence_longer_than_the_limit_is_not_cut(handbook):
    said = answer(handbook, "How much are hotel stays reimbursed?", max_words=3)
    assert said.endswith("Hotel stays are reimbursed up to 140 euros a night. [1]")


def test_a_footnote_mark_does_not_pass_for_a_citation(app, write):
    app.ingest(write("a.txt", "Basalt [7] is a dark [2, 3] volcanic rock."))
    assert answer(app, "What is basalt?").endswith("Basalt (7) is a dark (2, 3) volcanic rock. [1]")


def test_a_term_is_explained_by_its_definition_among_many_uses(app, write):
    uses = [f"## Step {n}\n\nSend form {n} to the LRO before the LRO closes the file." for n in range(12)]
    defined = "## Offices\n\nPlots are recorded by the Land Registry Office (LRO), which charges a fee."
    app.ingest(write("forms.md", "\n\n".join(["# Forms", defined, *uses])))
    assert "Land Registry Office" in app.ask("What does LRO stand for?").edges[0].edge.quotes[0]


def test_other_languages_are_found_by_their_words(app, tmp_path):
    texts = {
        "zh1": "长江是中国最长的河流，全长约六千三百公里。",
        "zh2": "泰山位于山东省，海拔一千五百四十五米。",
        "zh3": "故宫位于北京，建成于一四二零年。",
        "ar1": "يبلغ طول نهر النيل ستة آلاف كيلومتر.",
        "ar2": "تقع المكتبة الوطنية في وسط الرباط.",
        "es1": "La biblioteca municipal abre los sábados por la mañana.",
        "es2": "El museo del ferrocarril cierra en agosto.",
        "en": "The harbour closes in a storm.",
    }
    app.ingest(write_lines(tmp_path / "l.jsonl", texts, titled=False))
    for question, wanted in {
        "泰山的海拔是多少？": "zh2",
        "故宫是什么时候建成的？": "zh3",
        "أين تقع مكتبة الرباط؟": "ar2",
        "ما طول النيل؟": "ar1",
        "¿Cuándo cierra el museo?": "es2",
        "¿Abre la biblioteca el sabado?": "es1",
    }.items():
        trace = app.ask(question)
        assert (trace.answer, trace.confidence) == (f"{texts[wanted]} [1]", None)
    assert not retrieve(app, "熊猫吃什么？").candidates


def test_what_stands_under_another_heading_of_the_same_chunk_is_not_quoted(app, write):
    text = (
        "Review\n\nGlazes\n\nOrrin Minerals ships frit from Hull. The company scored 81 points.\n\n"
        "Kilns\n\nHalse Furnaces builds kilns in Ely. The company scored 92 points.\n"
    )
    app.ingest(write("review.txt", text))
    said = answer(app, "What did Orrin Minerals score?")
    assert "81 points" in said and "92 points" not in said
