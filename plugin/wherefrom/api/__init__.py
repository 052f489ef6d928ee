"""The Python API: each command of the command line, under the same name.

Operations import their stage when first used, so that a one-shot question does not load a PDF reader.
"""

from wherefrom.api.attach import Attach
from wherefrom.api.audit import Audit
from wherefrom.api.doors import Doors
from wherefrom.api.questions import Questions
from wherefrom.api.sources import Sources
from wherefrom.api.whole import Whole


class Wherefrom(Sources, Attach, Questions, Audit, Doors, Whole):
    """A store, and the settings to use it with. Safe to share between threads.

    `store` is a folder, a SPARQL query URL or an open `pyoxigraph.Store`. The keywords are the fields of
    `Settings`; what is not given comes from the environment.
    """
