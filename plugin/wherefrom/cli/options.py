"""Flags that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wherefrom.settings import Settings

if TYPE_CHECKING:
    from wherefrom.api import Wherefrom

Command = TypeVar("Command", bound=Callable[..., Any])

LLM = ("llm_url", "llm_model", "llm_context", "llm_max_tokens", "llm_timeout", "prompts")
ASKING = ("collection", "explain_collection", "embedder", "language", "selector", "answerer", *LLM)

_FLAGS = [setting for setting in fields(Settings) if not setting.metadata["secret"]]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def setting_options(*shown: str) -> Callable[[Command], Command]:
    """Every command takes every setting. Its help lists --store and those in `shown`."""

    def decorate(command: Command) -> Command:
        for setting in reversed(_FLAGS):
            choices, default = setting.metadata["choices"], setting.default
            command = click.option(
                *(["-C"] if setting.name == "collection" else []),
                "--" + setting.name.replace("_", "-"),
                type=click.Choice(choices) if choices else setting.type,
                hidden=setting.name not in ("store", *shown),
                help=setting.metadata["meaning"] + (f" Default: {default}." if default else ""),
            )(command)
        return command

    return decorate


def with_app(*shown: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Adds the settings as flags, and calls the command with a `Wherefrom` and its own options."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @setting_options(*shown)
        @wraps(command)
        def run(**options: Any) -> Any:
            given = {setting.name: options.pop(setting.name) for setting in _FLAGS}
            before_command = click.get_current_context().obj or {}
            with _open(
                before_command | {key: value for key, value in given.items() if value is not None}
            ) as app:
                return command(app, **options)

        return run

    return decorate


def flag(setting: str) -> str | None:
    """A setting's value if it was typed, before or after the command: not a variable's, nor the default."""
    context = click.get_current_context()
    return context.params[setting] or (context.obj or {}).get(setting) or None


def _open(settings: dict[str, Any]) -> Wherefrom:
    from wherefrom.api import Wherefrom

    return Wherefrom(**settings)
