import sys

import pytest


@pytest.fixture
def no_ocr(monkeypatch):
    """As it is without the extra."""
    monkeypatch.setitem(sys.modules, "rapidocr", None)
