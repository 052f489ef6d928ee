"""The command line, a thin skin on the API. Its modules import nothing heavy until a command runs."""

import atexit
import gc
import io
import logging
import os
import pkgutil
import signal
import sys
from importlib import import_module
from typing import Any

import click

from wherefrom.cli.options import setting_options
from wherefrom.cli.output import note
from wherefrom.errors import UsageError, WherefromError
from wherefrom.version import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="wherefrom")
@setting_options()
@click.pass_context
def wherefrom(context: click.Context, /, **settings: Any) -> None:
    """Answer questions from documents and RDF graphs, and prove each answer.

    Try `wherefrom demo`. Every setting is also an environment variable, such as WHEREFROM_STORE.
    """
    context.obj = settings


for _module in pkgutil.iter_modules(__path__):
    for _value in vars(import_module(f"{__name__}.{_module.name}")).values():
        if isinstance(_value, click.Command):
            wherefrom.add_command(_value)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(f"wherefrom: {self.format(record)}")


def main() -> None:
    gc.set_threshold(50_000)  # by default, a tenth of building an index goes on looking for cycles
    sys.setswitchinterval(0.0005)  # a core idles while a model's thread waits for the interpreter
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logging.getLogger("wherefrom").addHandler(_Notes())
    logging.getLogger("huggingface_hub").disabled = True
    try:
        try:
            status = wherefrom.main(prog_name="wherefrom", standalone_mode=False)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # from here on it could only print a traceback
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        note(shown.getvalue().rstrip("\n"))
        status = error.exit_code
    except WherefromError as error:
        note(f"wherefrom: {' '.join(str(error).split())}")
        status = 2 if isinstance(error, UsageError) else 1
    except (click.Abort, KeyboardInterrupt):
        note("wherefrom: interrupted")
        status = 130
    except OSError as error:  # such as a full disk under standard output
        note(f"wherefrom: {error}")
        status = 1
    # All is closed and written. To free the models and indexes object by object would take a quarter second.
    atexit.register(os._exit, status or 0)
    sys.exit(status or 0)
