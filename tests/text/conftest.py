from contextlib import ExitStack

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


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    """Opens a store of these texts, by file name, until the module's tests have run."""
    with ExitStack() as stack:

        def opened(texts):
            folder = tmp_path_factory.mktemp("papers")
            for name, text in texts.items():
                (folder / name).write_text(text, "utf-8")
            app = stack.enter_context(Wherefrom(tmp_path_factory.mktemp("store")))
            app.ingest(folder)
            return app

        yield opened
