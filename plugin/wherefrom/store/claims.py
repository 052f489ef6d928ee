"""A lock among processes that share an endpoint, made of plain SPARQL.

A process writes a claim and then reads all claims. If it sees only its own, it has the lock.
That needs no transaction, only a server on which a read sees every write that was acknowledged.
"""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Event, Thread
from uuid import uuid4

from pyoxigraph import NamedNode

from wherefrom import iris
from wherefrom.errors import StoreError
from wherefrom.store.endpoint import Endpoint
from wherefrom.store.templates import Templates

LIFETIME = timedelta(seconds=30)  # of a claim that is not renewed, by the server's clock


class RemoteLock:
    def __init__(self, endpoint: Endpoint, templates: Templates) -> None:
        self._endpoint, self._templates = endpoint, templates
        self._node = NamedNode(f"{iris.BASE}claim:{uuid4().hex}")
        self._renewed = time.time()  # the monotonic clock stops while a machine sleeps
        self._failure: StoreError | None = None

    @contextmanager
    def held(self, timeout: float) -> Iterator[None]:
        done = Event()
        renewer = Thread(target=self._keep, args=(done,), daemon=True)
        try:
            self._take(time.monotonic() + timeout)
            renewer.start()
            yield
        finally:
            done.set()
            if renewer.is_alive():
                renewer.join()
            if not self._failure:
                self._remove([self._node])

    def check(self) -> None:
        """Call before each write: after a long pause, another process may have the lock."""
        if time.time() - self._renewed > LIFETIME.total_seconds():
            cause = self._failure or "this process was paused"
            raise StoreError(f"the lock on {self._endpoint.name} lapsed ({cause}); run the command again")

    def _take(self, deadline: float) -> None:
        while True:
            self._renew()
            if not self._rivals(own=True):
                return
            self._remove([self._node])
            while True:
                if time.monotonic() > deadline:
                    raise StoreError(
                        f"another process is writing to {self._endpoint.name}; "
                        "wait for it, or raise WHEREFROM_STORE_TIMEOUT"
                    )
                time.sleep(random.uniform(0.05, 0.5))
                if not self._rivals(own=False):
                    break

    def _rivals(self, *, own: bool) -> bool:
        """Clears the claims of processes that have died."""
        alive: dict[NamedNode, bool] = {}
        for row in self._endpoint.select(self._templates.render("store/claims.rq")):
            age = datetime.fromisoformat(row["now"].value) - datetime.fromisoformat(row["since"].value)
            alive[row["claim"]] = alive.get(row["claim"], False) or age < LIFETIME
        if own and self._node not in alive:
            raise StoreError(
                f"{self._endpoint.name} does not show what was just written to it; "
                "check that WHEREFROM_UPDATE_URL is the same store, and that no replica lags"
            )
        alive.pop(self._node, None)
        if dead := [claim for claim, lives in alive.items() if not lives]:
            self._remove(dead)
        return any(alive.values())

    def _keep(self, done: Event) -> None:
        while not done.wait(LIFETIME.total_seconds() / 6):
            try:
                self.check()
                self._renew()
            except StoreError as error:  # `check` reports it, if it lasts
                self._failure = self._failure or error
            else:
                self._failure = None

    def _renew(self) -> None:
        began = time.time()
        self._endpoint.update(self._templates.render("store/claim.ru", claim=self._node))
        self._renewed = began

    def _remove(self, claims: list[NamedNode]) -> None:
        self._endpoint.update(self._templates.render("store/unclaim.ru", claims=claims))
