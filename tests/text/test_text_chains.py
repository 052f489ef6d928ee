import pytest
from passages import COMPANIES, answer, iri, retrieve, write_lines

from wherefrom import Wherefrom

FOUR_HOPS = (
    "What is the population of the town with the head office of the owner of the builder of the Kite Ferry?"
)


@pytest.fixture(scope="module", params=["titled", "untitled", "words only"])
def companies(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("companies")
    with Wherefrom(folder / "store", embedder="none" if request.param == "words only" else "") as app:
        app.ingest(write_lines(folder / "c.jsonl", COMPANIES, titled=request.param != "untitled"))
        yield app


@pytest.mark.parametrize("spelling", [str, str.lower, str.upper, str.title])
def test_a_second_hop_is_followed_however_the_question_is_typed(companies, spelling):
    said = answer(companies, spelling("Who owns the company that built the Kite Ferry?"))
    assert said.rindex("built by Orrin Yards") < said.rindex("owned by Maro Holdings")
    assert "Dunmore" not in said


def test_four_hops_come_in_chain_order(companies):
    best = retrieve(companies, FOUR_HOPS).chains[0]
    quotes = [unit.edge.quotes[0] for unit in best.units]
    links = ("by Orrin Yards", "by Maro Holdings", "in Velden Quay", "41,200")
    assert all(words in quote for words, quote in zip(links, quotes, strict=True))
    assert "41,200" in companies.ask(FOUR_HOPS).answer


def test_a_question_about_two_things_gets_a_branch_for_each(companies):
    said = answer(companies, "Which was built first, the Kite Ferry or the Tern Ferry?")
    assert "1998" in said
    assert "2004" in said


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("On which river is the mill that Cafe Zoe gets its flour from?", "River Senn"),
        ("Where does the body that detained the Gull Barge sit?", "Corran Hall"),
    ],
)
def test_accents_and_initials_do_not_break_a_link(companies, question, wanted):
    assert wanted in answer(companies, question)


def test_namesakes_stay_apart(companies):
    said = answer(companies, "When was the church consecrated in the village where Pike Brewery is based?")
    assert "1822" in said
    assert "1410" not in said


def test_reasons_name_the_match_the_link_and_the_words(companies):
    reasons = [
        chosen.reasoning for chosen in companies.ask("Who owns the company that built the Kite Ferry?").edges
    ]
    bridge = next(reason for reason in reasons if "leads on through “Orrin Yards”" in reason)
    assert "“Kite Ferry”, which the question names" in bridge
    assert "built" in bridge
    assert any("“Orrin Yards”, a link" in reason and "owns" in reason for reason in reasons)


def test_the_ranking_starts_with_the_chain(companies):
    ranking = companies.ask("Who owns the company that built the Tern Ferry?").ranking
    assert set(ranking[:2]) == {iri("Tern Ferry"), iri("Halse Marine")}


def test_candidates_are_distinct_and_no_sentence_is_cited_twice(companies):
    candidates = retrieve(companies, FOUR_HOPS).candidates
    assert len({each.edge.triple for each in candidates}) == len(candidates) > 8
    quotes = [chosen.edge.quotes[0] for chosen in companies.ask(FOUR_HOPS).edges]
    assert len(set(quotes)) == len(quotes)


def test_every_limit_is_honoured(companies):
    def documents(**limits):
        return {
            each.edge.evidence[0].document for each in retrieve(companies, FOUR_HOPS, **limits).candidates
        }

    assert 0 < len(retrieve(companies, FOUR_HOPS, max_subgraph_size=3).candidates) <= 3
    assert 0 < len(companies.ask(FOUR_HOPS, edge_limit=2).edges) <= 2
    assert not any(
        "a link from" in each.reasoning for each in companies.ask(FOUR_HOPS, max_path_length=1).edges
    )
    assert len(documents(entity_limit=1, max_path_length=1)) == 1
    assert len(documents(entity_limit=1, triple_limit=1, max_path_length=2)) == 2
    cut = companies.ask(FOUR_HOPS, max_words=20)
    assert len(cut.answer.split("\n", cut.status == "uncertain")[-1].split()) <= 20


@pytest.mark.parametrize("name", ["Albatross Ferry", "Orrin Capital"])
def test_an_unknown_name_is_not_answered_with_another_and_is_named(companies, name):
    trace = companies.ask(f"Who built the {name}?")
    assert trace.status != "answered" and trace.why == f"no document mentions “{name}”" and trace.candidates


@pytest.mark.parametrize(
    "question", ["?", "the", "🙂", "ferry " * 1500, " ".join(map(str, range(2000))), "What is (?"]
)
def test_an_odd_question_is_no_error(companies, question):
    assert all(candidate.edge.evidence for candidate in retrieve(companies, question).candidates)


def test_a_chunk_that_only_a_short_name_finds_can_start_a_chain(tmp_path, write):
    texts = {"a.md": "# Harbour Safety Board\n\nIt meets in Perth.", "b.txt": "The chair is red."}
    with Wherefrom(tmp_path / "words", embedder="none") as app:
        app.ingest([write(name, text) for name, text in (texts | {"c.txt": "The chair is blue."}).items()])
        assert app.ask("Who is chair of the HSB?", entity_limit=1).ranking[0].endswith("a.md")


def test_no_link_is_followed_from_a_sentence_that_has_all_that_is_asked(companies):
    chains = retrieve(companies, "What was built by Orrin Yards in 1998?").chains
    assert "in 1998" in chains[0].units[-1].edge.quotes[0]
    assert not [each for each in chains if each.units[1:] and "in 1998" in each.units[0].edge.quotes[0]]
