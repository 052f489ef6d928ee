import shutil
from contextlib import ExitStack

import pytest
from page_support import HANDBOOK, REVIEW, Visit
from playwright.sync_api import expect, sync_playwright

from chat_server import ChatServer
from live_server import serving
from support import require
from wherefrom import Wherefrom

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


# Not for the session: while Playwright runs, no other test could start an event loop in this thread.
@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    require(found, "Chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def chat():
    with ChatServer("") as server:
        yield server


@pytest.fixture
def stocked(tmp_path, write):
    """Opens the test's store with these settings, and puts two small documents in it."""
    with ExitStack() as stack:

        def stocked(**settings):
            app = stack.enter_context(
                Wherefrom(tmp_path / "store", embedder="none", extractor="local", **settings)
            )
            app.ingest([write("handbook.md", HANDBOOK), write("review.md", REVIEW)])
            return app

        yield stocked


@pytest.fixture
def visit(browser, stocked):
    """Serves a store to a new tab. Any request to another origin, or console error, fails the test."""
    visits = []
    with ExitStack() as stack:

        def visit(app, uploads=None, **options):
            url = stack.enter_context(serving(app, uploads=uploads))
            context = stack.enter_context(browser.new_context(**options))
            visits.append(Visit(context.new_page(), url))
            return visits[-1]

        yield visit
    for each in visits:
        assert each.requests
        assert [
            url for url in each.requests if not url.removeprefix("blob:").startswith(each.url + "/")
        ] == []
        assert each.errors == []
