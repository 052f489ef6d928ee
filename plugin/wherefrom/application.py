"""`wherefrom.Wherefrom`: the API, with the commands that put a server in front of it."""

from collections.abc import Callable, Sequence

from wherefrom import api


class Wherefrom(api.Operations):
    """A store, and the settings to use it with. Safe to share between threads.

    `store` is a folder, a SPARQL query URL or an open `pyoxigraph.Store`. The keywords are the fields of
    `Settings`; what is not given comes from the environment.
    """

    def serve(
        self,
        *,
        host: str = "127.0.0.1",
        port: int = 8765,
        allow_hosts: Sequence[str] = (),
        uploads: bool | None = None,
        ready: Callable[[str], object] = print,
        **limits: int,
    ) -> None:
        """Serves until interrupted. `ready` is given the URL; `limits` are those of QueryLimits."""
        from wherefrom.api.protocol import QueryLimits
        from wherefrom.serve.server import Server

        self.is_empty()  # which names a store that cannot be read, before anyone is told to visit
        with Server(self, host, port, allow_hosts, QueryLimits(**limits), uploads) as server:
            ready(server.url)
            server.run()

    def mcp(self, **limits: int) -> None:
        """Speaks MCP on standard input and output, until the input ends."""
        from wherefrom.api.protocol import QueryLimits
        from wherefrom.mcp import create_server

        create_server(self, QueryLimits(**limits)).run()
