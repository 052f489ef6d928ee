import os

import pytest
from hypothesis import HealthCheck, settings

from wherefrom import Wherefrom

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def no_settings_from_the_shell(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("WHEREFROM_") and not name.startswith("WHEREFROM_TEST_"):
                patch.delenv(name)
        patch.setenv("WHEREFROM_CACHE", str(tmp_path_factory.mktemp("indexes")))
        yield


@pytest.fixture
def app(tmp_path):
    """An empty on-disk store, with the real embedder."""
    with Wherefrom(tmp_path / "store") as opened:
        yield opened


@pytest.fixture
def write(tmp_path):
    """Writes a file under the test's folder and returns its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
