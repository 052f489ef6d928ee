import pytest
from passages import POLICY

from wherefrom import Wherefrom


@pytest.fixture(scope="module")
def handbook(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handbook")
    (folder / "handbook.md").write_text(POLICY)
    with Wherefrom(folder / "store") as app:
        app.ingest(folder / "handbook.md")
        yield app
