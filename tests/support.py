import os

import pytest


def require(found, what):
    """Skips on a user's machine when a browser, Java or a server is missing, but fails in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found
