"""The web page."""

from starlette.routing import BaseRoute

from wherefrom.api import Wherefrom


def routes(app: Wherefrom) -> list[BaseRoute]:
    return []
