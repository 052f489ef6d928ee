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
