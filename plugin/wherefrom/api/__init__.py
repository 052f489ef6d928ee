"""The Python API: each command of the command line, under the same name.

Operations import their stage when first used, so that a one-shot question does not load a PDF reader.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from tempfile import TemporaryDirectory

from wherefrom import resources
from wherefrom.api.attach import Attach
from wherefrom.api.audit import Audit
from wherefrom.api.doors import Doors
from wherefrom.api.questions import Questions
from wherefrom.api.sources import Sources
from wherefrom.api.whole import Whole
from wherefrom.errors import InputError
from wherefrom.model.trace import Trace


class Operations(Sources, Attach, Questions, Audit, Doors, Whole):
    """All of `wherefrom.Wherefrom` but the commands that start a server, which call these."""

    def demo(self) -> Trace:
        """Answers a question about the bundled example. This store is not touched."""
        with self.example() as (scratch, question):
            return scratch.ask(question)

    @contextmanager
    def example(self) -> Iterator[tuple["Operations", str]]:
        """A scratch store that holds the example's documents, and a question that needs two of them."""
        with (
            TemporaryDirectory(prefix="wherefrom-demo-") as folder,
            Operations(**asdict(self.settings) | {"store": folder}) as scratch,
        ):
            if failures := scratch.ingest(resources.EXAMPLES / "documents").failures:
                raise InputError(str(failures[0]))
            yield scratch, (resources.EXAMPLES / "question.txt").read_text("utf-8").strip()
