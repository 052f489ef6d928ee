import pytest

from chat_server import ChatServer
from wherefrom.inference.chat.model import Model
from wherefrom.settings import Settings


@pytest.fixture
def server():
    with ChatServer("") as running:
        yield running


@pytest.fixture
def model(server):
    """Makes a model that talks to `server`, which is given the steps."""

    def make(*steps, **settings):
        server.script(*steps)
        return Model(Settings(**{"llm_url": server.url, "llm_model": "asked-for", **settings}))

    return make


@pytest.fixture
def pauses(monkeypatch):
    """The client's waits between attempts, which are noted and not waited."""
    noted = []
    monkeypatch.setattr("wherefrom.inference.chat.client.sleep", noted.append)
    return noted
