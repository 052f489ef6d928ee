"""Noticing that a client has gone, so that no work is done for nobody."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from starlette.types import Receive

T = TypeVar("T")


async def watching(receive: Receive, gone: Callable[[], object], work: Coroutine[Any, Any, T]) -> T:
    """Awaits `work`, and calls `gone` if the client leaves meanwhile. Read the body first."""

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        gone()

    watcher = asyncio.create_task(watch())
    try:
        return await work
    finally:
        watcher.cancel()
