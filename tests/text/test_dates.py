"""A document's own date decides which of two texts is the later."""

import pytest

from wherefrom.language.dates import readings_of


@pytest.mark.parametrize(
    ("written", "readings"),
    [
        ("2025-03-11", [(2025, 3, 11)]),
        ("11 MARCH 2025", [(2025, 3, 11)]),
        ("Mar. 11th, 2025", [(2025, 3, 11)]),
        ("this 11th day of March, 2025", [(2025, 3, 11)]),
        ("11-Mar-25", [(2025, 3, 11)]),
        ("11 March 25", [(2025, 3, 11)]),
        ("Mar 11/25", [(2025, 3, 11)]),
        ("March '25", [(2025, 3)]),
        ("19/03/2025", [(2025, 3, 19)]),
        ("3/19/25", [(2025, 3, 19)]),
        ("11.03.2025", [(2025, 3, 11), (2025, 11, 3)]),
        ("Autumn 2025", [(2025,)]),
        ("March 25", []),
        ("11 March 10:30", []),
        ("11 March 10.30", []),
        ("clause 4.2.11", []),
        ("Plan 2023–2026", []),
        ("Marching 20 miles", []),
    ],
)
def test_a_date_has_each_reading_that_its_writing_allows(written, readings):
    assert readings_of(written) == readings


def test_a_later_date_in_a_documents_first_lines_is_not_its_own(ingested):
    contract = (
        "# Cleaning\n\nDated March 2023\n\nEnds 31 May 2026.\n\n## Fee\n\n2.1 The fee is £900 a month.\n"
    )
    letter = (
        "# Letter from Sudsworth\n\n4 June 2024\n\nThe monthly cleaning charge goes up from £900 to £980.\n"
    )
    answer = ingested({"contract.md": contract, "letter.md": letter}).ask("What is the fee?").answer
    assert "£980" in answer.partition("The fee is £900")[0]
