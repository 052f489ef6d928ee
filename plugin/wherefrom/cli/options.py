"""Flags that several commands share, and how they are read."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import reduce, wraps
from typing import Any, Literal, TypeVar

import click

from wherefrom.cli.output import note
from wherefrom.errors import UsageError
from wherefrom.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])

LLM = ("llm_url", "llm_model", "llm_context", "llm_max_tokens", "llm_timeout", "llm_fields", "prompts")
MODELS = ("embedder", "ranker", "reader", "judge", "checker")
ASKING = ("collection", "explain_collection", *MODELS, "language", "selector", "answerer", *LLM)

_FLAGS = [setting for setting in fields(Settings) if not setting.metadata["secret"]]


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
limit_options = together(
    click.option("--timeout", type=int, help="Seconds that a query may take. Default: 30."),
    click.option("--max-memory", type=int, help="Megabytes that a query may use. Default: 1024."),
    click.option("--max-result", type=int, help="Megabytes that a result may hold. Default: 64."),
)


def setting_options(*shown: str) -> Callable[[Command], Command]:
    """Every command takes every setting. Its help lists --store and those in `shown`."""
    return together(
        *(
            click.option(
                *(["-C"] if setting.name == "collection" else []),
                "--" + setting.name.replace("_", "-"),
                type=click.Choice(choices) if (choices := setting.metadata["choices"]) else setting.type,
                hidden=setting.name not in ("store", *shown),
                help=setting.metadata["meaning"] + f" Default: {setting.default}." * bool(setting.default),
            )
            for setting in _FLAGS
        )
    )


def with_app(*shown: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Adds the settings as flags, and calls the command with a `Wherefrom` and its own options."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @setting_options(*shown)
        @wraps(command)
        def run(**options: Any) -> Any:
            from wherefrom.application import Wherefrom

            after_command = given({setting.name: options.pop(setting.name) for setting in _FLAGS})
            with Wherefrom(**(click.get_current_context().obj or {}) | after_command) as app:
                return command(app, **options)

        return run

    return decorate


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def flag(setting: str) -> str | None:
    """A setting's value if it was typed, before or after the command: not a variable's, nor the default."""
    context = click.get_current_context()
    return context.params[setting] or (context.obj or {}).get(setting) or None


def refuse_collection(reason: str) -> None:
    """For a command that a user could believe to have kept to the collection that they named."""
    if flag("collection"):
        raise UsageError(f"{reason}, so it takes no --collection")


def require_consent(verb: Literal["erase", "remove"]) -> None:
    """Exits with 1 unless the user agrees."""
    if not sys.stdin.isatty():
        raise UsageError(f"nothing was {verb}d, as there is no terminal to ask at; add --yes")
    if not click.confirm(f"This cannot be undone. {verb.capitalize()}?", err=True):
        note(f"Nothing was {verb}d.")
        click.get_current_context().exit(1)
