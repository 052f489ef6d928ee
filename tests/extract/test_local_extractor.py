import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal

from wherefrom.extract.local import LocalExtractor
from wherefrom.language.sentences import sentences
from wherefrom.model.text import Chunk
from wherefrom.vocab import PREDICATE_LABELS, WF


def edges(text, **context):
    found = LocalExtractor().extract(Chunk(0, 0, text, **context))
    labels = {**PREDICATE_LABELS, **found.labels}
    terms = [(fact.subject, fact.predicate, fact.object) for fact in found.facts]
    return [
        tuple(term.value if isinstance(term, Literal) else labels[term] for term in edge) for edge in terms
    ]


def claims(text, **context):
    return [edge for edge in edges(text, **context) if edge[1] not in ("statement", "mentions")]


def topics(text, **context):
    return [edge[0] for edge in edges(text, **context) if edge[1] == "statement"]


def test_a_prohibition_keeps_its_negation_and_its_condition():
    assert claims("Contractors may not accept gifts unless approved.") == [
        ("Contractors", "may not accept", "gifts unless approved")
    ]


def test_clear_wording_gives_definitions_and_relationships():
    assert claims("Metropolis is a 1927 film directed by Fritz Lang and starring Brigitte Helm.") == [
        ("Metropolis", "definition", "a 1927 film directed by Fritz Lang and starring Brigitte Helm"),
        ("Metropolis", "directed by", "Fritz Lang"),
        ("Metropolis", "starring", "Brigitte Helm"),
    ]
    assert claims("Marie Curie (born 7 November 1867) discovered Polonium.") == [
        ("Marie Curie", "born", "7 November 1867"),
        ("Marie Curie", "discovered", "Polonium"),
    ]
    assert claims("'Gift' means anything of value, except meals.") == [
        ("Gift", "definition", "anything of value, except meals")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "If the board agrees, contractors may accept gifts.",
        "Unless barred, Acme Ltd owns Borealis.",
        "In emergencies, contractors may accept gifts.",
        "No contractor may accept gifts.",
        "Only managers may accept gifts.",
        "Neither Acme nor Borealis owns Cobalt.",
        "Acme (if approved) may accept gifts.",
        "Acme, once licensed, may accept gifts.",
        "Acme owns Borealis, unless the court objects.",
        "Acme acquired Borealis, according to the rumour.",
        "Acme acquired Borealis in a dream.",
        "Acme acquired Borealis's trucks.",
        "Acme denied that Borealis is a bank.",
        "Acme never acquired Borealis or Cobalt.",
        "Acme is a bank?",
        "Acme owns the Humber and Trent Canals.",
        "Critics believe Acme is a fraud.",
        "Managers say staff may accept gifts.",
        "Staff may accept gifts.\n\nunless the giver is a bidder.",
        "Acme is a bank, the minister said.",
        "Acme is a bank, critics claim.",
        "“Listen. Acme is a bank. Believe it.”",
        "Acme is a bank. Believe it,” came the reply.",
        "These claims are false:\n\nAcme is a bank.",
        "Contractors may accept gifts:",
        "Contractors may accept gifts. This does not apply during a tender.",
    ],
)
def test_nothing_is_claimed_that_the_author_does_not_assert(text):
    assert claims(text) == []
    assert topics(text)


def test_a_fragment_is_reachable_but_claims_nothing():
    text = "Acme is a bank. Borealis is a mill."
    assert [edge[0] for edge in claims(text, continued=True)] == ["Borealis"]
    assert [edge[0] for edge in claims(text, continues=True)] == ["Acme"]
    assert len(topics(text, continued=True, continues=True)) == 2


def test_a_verb_is_not_given_to_the_wrong_subject():
    found = claims("Rebecca is a film based on a novel written by Daphne du Maurier.")
    assert [edge[1] for edge in found] == ["definition"]
    assert claims("Acme bought Borealis and Cobalt sold Delta.") == [("Acme", "bought", "Borealis")]


def test_pronouns_and_surnames_lead_to_the_title():
    text = "He sailed south. Roald Amundsen was a pilot. Amundsen vanished. The search failed."
    assert set(topics(text, title="Roald Amundsen (explorer)")) == {"Roald Amundsen"}


def test_a_sentence_without_a_subject_belongs_to_its_section():
    assert topics("Keep them dry.", title="Manual", heading="Upkeep › 2.1 Spare seals") == ["Spare seals"]
    assert topics("Keep them dry.", title="Manual", heading="Overview") == ["Manual"]
    assert topics("東京は首都です。大阪は都市です。") == ["東京", "大阪"]


def test_each_form_of_a_name_is_one_entity():
    forms = ["Café Zoë", unicodedata.normalize("NFD", "Café Zoë"), "Ｃａｆé Ｚｏë", "Café\u00a0Zoë"]
    assert {edges(f"We ate at {form} today.", title="Diary")[1][2] for form in forms} == {"Café Zoë"}


PIECES = ["Acme", "The", "is a", "may not", "of", "bank", "owns", "B.", "東京", "é", "and", "means", "by"]


@given(
    st.text() | st.lists(st.sampled_from([*PIECES, *".,:\"'()“”<%-\n¨"])).map(" ".join),
    st.none() | st.text(max_size=5),
)
def test_every_sentence_is_stated_and_every_fact_quotes_a_whole_sentence(text, title):
    found = LocalExtractor().extract(Chunk(0, 0, text, title))
    stated = [(fact.span, fact.object.value) for fact in found.facts if fact.predicate == WF.statement]
    assert stated == [(span, span.of(text)) for span in sentences(text)]
    assert {fact.span for fact in found.facts} == set(sentences(text))
    assert len(set(found.facts)) == len(found.facts)
    terms = {term for fact in found.facts for term in (fact.subject, fact.predicate, fact.object)}
    assert {term for term in terms if not isinstance(term, Literal)} - set(PREDICATE_LABELS) == set(
        found.labels
    )
    assert all(found.labels.values())
