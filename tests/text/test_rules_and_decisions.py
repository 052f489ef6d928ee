"""Which rule applies to an amount, what became of a proposal, and which clause or period a text is of."""

import random
import re
from math import inf

import pytest
from passages import retrieve

from wherefrom.language.bands import Band, amounts_in
from wherefrom.read.plain import read_plain

PURCHASING = """# Purchasing rules

## Approval

Every purchase needs one signature before the order is sent, and the limits below leave out tax and carriage:

- Purchases up to €600 are signed by the team leader who asked for the goods or the work.
- Purchases above €600 and up to €8,000 are signed by the site manager, after two written quotes.
- Purchases above €8,000 are signed by the finance director, after a tender that is open to all.

## Refunds

Balances below EUR 20 are not refunded, and roll over to the next month.
"""
MINUTES = """# Minutes of the works council

## Canteen

Olu Bright proposed raising the meal subsidy to £6 a day. Members spoke of the cost.
The proposal was rejected by five votes to one.

## Bicycles

Vera Knoll asked for a bicycle grant of £200. The council agreed to it from June.
Requests for more will be refused.

## Parking

The union suggested a parking charge of £2 a day. The chair moved on to other business.
"""
CONTRACT = """CLEANING AGREEMENT

1. DEFINITIONS
{definition}

2. INSURANCE
2.1 The Cleaner shall hold public liability insurance of £3 million.
2.2 The Cleaner shall show its certificate on request.
"""


@pytest.fixture
def purchasing(app, write):
    app.ingest(write("purchasing.md", PURCHASING))
    return app


@pytest.mark.parametrize(
    ("amount", "signer"),
    [
        ("€450", "team leader"),
        ("€600", "team leader"),
        ("EUR 2,400", "site manager"),
        ("€8,000", "site manager"),
        ("over €8,000", "finance director"),
        ("€12k", "finance director"),
    ],
)
def test_an_amount_gets_the_rule_for_its_band_and_no_other(purchasing, amount, signer):
    question = f"Who signs a purchase of {amount}?"
    chains = [each for each in retrieve(purchasing, question).chains if not each.doubt]
    assert signer in chains[0].wording.text
    assert all(signer in each.wording.text for each in chains if "are signed by" in each.wording.text)


def test_a_sum_is_no_name_and_a_limit_is_no_other_number(purchasing):
    best = retrieve(purchasing, "Is a balance of EUR 12 refunded?").chains[0]
    assert "roll over" in best.wording.text and not best.doubt


@pytest.mark.parametrize(("days", "credit"), [("two", "5"), ("2", "5"), ("five", "15"), ("9", "40")])
def test_bands_in_words_are_read(app, write, days, credit):
    ladder = (
        "- A report that is one to three business days late earns a credit of 5 percent.\n"
        "- A report that is four to seven business days late earns a credit of 15 percent.\n"
        "- A report that is more than seven business days late earns a credit of 40 percent."
    )
    app.ingest(write("terms.md", f"# Late reports\n\n{ladder}"))
    chains = retrieve(app, f"What credit is due if a report is {days} business days late?").chains
    quoted = [re.findall(r"credit of (\d+)", each.wording.text) for each in chains if not each.doubt]
    assert [each for each in quoted if len(each) == 1] == [[credit]]  # the whole list may be shown too


def test_written_bands_are_read_back():
    chance = random.Random(7)
    for _ in range(300):
        low, high = sorted(chance.sample(range(3000, 10**7), 2))
        sign, unit = chance.choice([("£", "£"), ("$", "$"), ("EUR ", "€"), ("", "")])
        first, last = (sign + chance.choice([f"{each:,}", str(each)]) for each in (low, high))
        text, ends = chance.choice(
            [
                (f"from {first} to {last}", (low, high)),
                (f"between {first} and {last}", (low, high)),
                (f"{first}–{last}", (low, high)),
                (f"at least {first} but no more than {last}", (low, high)),
                (f"up to {last} and at least {first}", (low, high)),
                (f"{first} or more", (low, inf)),
                (f"up to {last}", (-inf, high)),
            ]
        )
        assert amounts_in(f"Orders of {text}, in 2025, are checked.") == (Band(*ends, unit),), text


def test_any_text_has_amounts_or_none():
    chance, pieces = (
        random.Random(8),
        ["over ", "up to ", "£", "EUR", "1", ",000", ".5", "%", " to ", "–", "k", " ", "٣", "K"],
    )
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=8))
        assert all(each.low <= each.high for each in amounts_in(text)), text


@pytest.fixture
def minutes(app, write):
    app.ingest(write("minutes.md", MINUTES))
    return app


def test_a_rejected_proposal_is_not_given_as_the_rule(minutes):
    trace = minutes.ask("How much is the meal subsidy?")
    assert trace.status == "uncertain" and "“rejected”" in trace.why and "five votes to one" in trace.answer


def test_a_proposal_that_the_minutes_do_not_decide_is_no_fact(minutes):
    assert "does not say that it was agreed" in minutes.ask("How much is the parking charge?").why


def test_a_proposal_is_quoted_with_its_outcome(minutes):
    trace = minutes.ask("Who proposed raising the meal subsidy?")
    assert trace.status == "answered" and "rejected by five votes" in trace.answer
    assert not retrieve(minutes, "How much is the bicycle grant?").chains[0].doubt


@pytest.mark.parametrize("definition", ['1.1 "Site" means the mill.', "The Site is the mill."])
def test_a_clause_is_not_filed_under_the_heading_of_an_earlier_one(app, write, definition):
    app.ingest(write("agreement.txt", CONTRACT.format(definition=definition)))
    trace = app.ask("How much public liability insurance must the Cleaner hold?")
    assert "£3 million" in trace.answer and "INSURANCE" in trace.answer and "DEFINITIONS" not in trace.answer


def test_a_clause_past_the_last_heading_is_not_in_its_section():
    text = (
        "1. TERM\n\n1.1 It runs for a year.\n\n2. FEES\n2.1 They are due monthly.\n\n3. Ending\n\n"
        "3.1 For breach\n\nEither side may end it:\n\n"
        "1. by post;\n\n2. by hand;\n\n3. by mail; or\n\n4. by fax.\n\n"
        "3.2 Keys are returned.\n\n4. Secrecy. Each side keeps the other's secrets for six years."
    )
    parts = read_plain(text).parts
    assert [each.heading for each in parts] == [
        "1. TERM",
        "2. FEES",
        "3. Ending › 3.1 For breach",
        "3. Ending › 3.2",
        "4.",
    ]


@pytest.mark.parametrize(
    ("weight", "vehicle"),
    [("6kg", "Small van"), ("45 kg", "Lorry"), ("1.5kg", "Cargo bike"), ("800 g", None)],
)
def test_only_the_row_for_a_weight_is_free_of_doubt(app, write, weight, vehicle):
    rows = "Weight,Vehicle\n0-2kg,Cargo bike\n2.01-10kg,Small van\n10.01-30kg,Large van\n> 30kg,Lorry\n"
    app.ingest(write("parcels.csv", rows))
    chains = retrieve(app, f"Which vehicle is used for a {weight} parcel?").chains
    kept = [each.wording.text.rpartition(": ")[2].rstrip(".") for each in chains if not each.doubt]
    assert chains and kept == [vehicle] * bool(vehicle)


def test_a_quarters_report_answers_for_that_quarter_however_it_is_written(app, write):
    app.ingest(
        write("report.md", "# Report for the second quarter\n\nThe plant shipped 910 tons of castings.")
    )
    assert not retrieve(app, "How many tons were shipped in Q2?").chains[0].doubt
    assert "another quarter" in app.ask("How many tons were shipped in Q1?").why


def test_the_rule_up_to_a_limit_does_not_say_what_holds_beyond_it(ingested):
    app = ingested({"buying.md": "# Buying\n\nTeam leaders approve purchases of up to £500.\n"})
    assert app.ask("Who approves purchases over £500?").status == "uncertain"
    assert app.ask("Who approves purchases up to £500?").status == "answered"
    assert "other amounts" not in (app.ask("Can team leaders approve purchases over £500?").why or "")
