"""The sentence that is most like the question is not always the one that settles it."""

import re

import pytest
from passages import answer, shown

DOCUMENTS = {
    "review.md": """# Review of the stores

## Stock counts

Recommendation: Stock should be counted weekly.

Response: Not agreed. The cost would be too high.

## Keys

Recommendation: The key safe should be moved to the gatehouse.

Response: Partly agreed. It will go to the porch.
""",
    "faq.md": """# Questions from staff

## Can I borrow a van?

Yes, for one night at a time. Apprentices may not drive any vehicle of ours.

## Complaints

Pass any complaint from a tenant to the warden within one day. We must reply within three weeks.

## Pumps

The north pump has a safe working load (SWL) of 400 kg.
""",
    "lease.md": """# Lease of Unit 9

This lease is made between Ashgrove Estates Limited (the "Landlord") and Pellam Foods Limited (the "Tenant").

## Ending the lease

The Tenant may end this lease early by giving the Landlord four months' written notice.

## Use

2.3 The Tenant shall not store more than 50 litres of solvent.
""",
    "trustees.md": """# Trustees, spring session

## Depots

Mr Abara wanted the Selby depot to close in June. The trustees turned down the idea. The depot has six staff.

## Other business

1. The hall is let for £40 an evening.
2. The grant from the county was £12,000.
3. The caretaker will have a new boiler fitted at the landlord's cost.
""",
    "rates.md": """# Day rates

| Trade | Leeds | York |
| --- | --- | --- |
| Joiner | £210 | £230 |
| Roofer | £190 | £205 |

Rates for Hull are agreed job by job.
""",
}


@pytest.fixture(scope="module")
def papers(ingested):
    return ingested(DOCUMENTS)


def test_a_recommendation_comes_with_its_response_and_is_no_fact_if_refused(papers):
    trace = papers.ask("How often is stock counted?")
    assert trace.status != "answered" and "“Not agreed”" in trace.why
    trace = papers.ask("Where will the key safe be moved?")
    assert (
        "Partly agreed." in trace.answer
        and "the porch" in trace.answer
        and "gatehouse" not in str(trace.values)
    )


def test_what_is_forbidden_is_not_the_value_of_what_is_allowed(papers):
    trace = papers.ask("How much solvent can the Tenant store?")
    assert "50 litres" in trace.answer and trace.values in ((), ("50 litres",))


def test_an_answer_of_the_documents_own_is_given_whole(papers):
    assert "at a time. [1] Apprentices may not drive" in shown(papers, "Can I borrow a van?")


def test_a_neighbour_with_a_word_of_the_question_is_shown_and_no_short_value(papers):
    trace = papers.ask("How long do we have to reply to a complaint from a tenant?")
    assert "three weeks" in trace.answer and "one day" not in trace.values


def test_what_initials_stand_for_is_not_their_value(papers):
    trace = papers.ask("What's the SWL for the north pump?")
    assert "400 kg" in trace.answer and "safe working load" not in trace.values


def test_one_partys_right_is_not_the_others(papers):
    trace = papers.ask("How much notice must the Landlord give to end the lease early?")
    assert trace.status != "answered" and "what the Tenant may" in trace.why


@pytest.mark.parametrize("party", ["the Tenant", "Pellam"])
def test_a_partys_own_right_is_not_doubted(papers, party):
    trace = papers.ask(f"How much notice must {party} give to end the lease early?")
    assert "four months" in trace.answer and "may or must" not in (trace.why or "")


def test_a_row_is_no_answer_for_a_name_that_it_lacks(papers):
    assert papers.ask("What is the day rate for a joiner in Hull?").status != "answered"
    assert "£230" in answer(papers, "What is the day rate for a joiner in York?")


@pytest.mark.parametrize("question", ["Is the Selby depot closing?", "When will the Selby depot close?"])
def test_a_refusal_shows_that_the_sentence_before_was_a_proposal(papers, question):
    trace = papers.ask(question)
    assert "turned down the idea" in trace.answer and not trace.values
    assert question.startswith("Is") or trace.status != "answered"


def test_a_list_does_not_lend_its_amounts_to_one_item(papers):
    trace = papers.ask("How much did the new boiler cost?")
    assert trace.status != "answered"


def test_no_sentence_is_quoted_twice(papers):
    for question in ("Who may drive a van at night?", "How soon is a complaint passed on or replied to?"):
        trace = papers.ask(question)
        marks = re.findall(r"\[\d+\]", trace.answer)[len(trace.values) :]
        assert marks and len(marks) == len(set(marks))


def test_a_rival_that_has_the_best_sentence_and_more_is_shown_in_its_place(app, write):
    said = "The daemon no longer supports protocol 1, so its options should be removed from the file."
    app.ingest(write("notes.md", f"# Notes\n\n{said} These are:\n\n- KeyInterval\n- KeyBits\n"))
    assert app.ask("Does the daemon still support protocol 1?").answer.count(said) == 1
