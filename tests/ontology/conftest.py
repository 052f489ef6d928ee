import pytest
from history import live


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    """Shared, so tests only read it."""
    folder = tmp_path_factory.mktemp("history")
    lived = live(folder, store=folder / "store")
    with lived.app:
        yield lived
