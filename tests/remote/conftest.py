from contextlib import ExitStack

import pytest
from back_ends import NAMES, BackEnd, Folder

import servers

ROW_CAP = 500  # far below Virtuoso's usual 10,000, so that small stores are read in pages too


@pytest.fixture(scope="module")
def back_ends(tmp_path_factory):
    """Gives a back end by name. Each server is started once, when it is first wanted."""
    started = {}
    with ExitStack() as stack:

        def start(name):
            folder = tmp_path_factory.mktemp(name)
            if name == "embedded":
                return Folder(folder / "store")
            if name in ("oxigraph", "jena"):
                return stack.enter_context(getattr(servers, name)(folder))
            return stack.enter_context(servers.virtuoso(folder, most_rows=ROW_CAP))

        def named(name):
            if name not in started:
                started[name] = BackEnd(name, start(name))
            return started[name]

        yield named


@pytest.fixture(params=NAMES)
def place(request, back_ends):
    """Each back end in turn, empty."""
    return back_ends(request.param).emptied()


@pytest.fixture(params=["oxigraph", "virtuoso"])
def remote(request, back_ends):
    """A server of each dialect in turn, empty."""
    return back_ends(request.param).emptied()


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr("wherefrom.store.transport._PAUSES", (0, 0, 0))
