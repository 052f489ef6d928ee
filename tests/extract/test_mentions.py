import re

import pytest

from wherefrom.language.names import mentions


@pytest.mark.parametrize(
    "marked",
    [
        "She married [Lothair II of Lotharingia] in May.",
        "[Ludwig van Beethoven] met [Catherine the Great] and [G. Stanley Hall].",
        "In [Paris], [Émile Zola]'s friends read [Track & Field News].",
        "Following [World War II], [NASA] flew [Apollo 11] on 16 July 1969.",
        "The [P-200] is programmed in [C], [C++] and [C#].",
        "It stars [Conan O'Brien], [Jean-Luc Godard] and [Harun al-Rashid].",
        'He directed "[Gone with the Wind]" for [20th Century Fox].',
        "[Gone with the Wind] is a novel.",
        "'[Gift]' means anything of value.",
        'The term "[covered person]" means an employee.',
        "The [Food and Drug Administration] wrote to the [Ministry of Trade and Industry].",
        "He left [St. Mary's Abbey] for the [U.S.] on Monday.",
        "Trains run between [東京] and [大阪].",
        "他写了《[红楼梦]》。",
        "[Marie Curie] won a French prize.",
        "[Acme] supplies pumps.",
        "Owner: [Acme]; Docket: [FAA–2020–0686]; Note: Keep it dry.",
        "He succeeded [William, Duke of Nassau].",
        "Contractors may not accept gifts unless approved.",
        "However, it rained.",
        "Produced in secret, it failed.",
        '"Come here," said he, and I did.',
        "ROLE OF THE BOARD IN AUDITS",
    ],
)
def test_names_are_found_whole_and_nothing_else_is(marked):
    text = re.sub(r"[][]", "", marked)
    assert [span.of(text) for span in mentions(text)] == re.findall(r"\[(.*?)]", marked)


def test_a_known_title_is_found_whole_but_not_inside_a_longer_name():
    text = "Dead or alive, a sequel, was shot in New York."
    assert [span.of(text) for span in mentions(text, {"Dead or alive", "York"})] == [
        "Dead or alive",
        "New York",
    ]
