"""Loads prompts from prompts/ and from a user's folder, and renders them."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import meta
from jinja2.sandbox import SandboxedEnvironment

from wherefrom import iris, resources
from wherefrom.errors import InputError, UsageError
from wherefrom.inference.chat import tokens
from wherefrom.inference.chat.schema import Schema, row_validator
from wherefrom.language.text import read_text

_SYSTEM = "system"
_ALIASES = {"ontology-extract": "extract-with-ontologies"}
_FILE = Schema(
    {
        "type": "object",
        "required": ["prompt"],
        "additionalProperties": False,
        "properties": {
            "id": {},
            "description": {},
            "prompt": {"type": "string"},
            "response-type": {"enum": ["text", "json", "jsonl"]},
            "schema": {"type": ["object", "null"]},
            "object-schema": {"type": ["object", "null"]},
            "terms": {"type": ["object", "null"]},
        },
    }
)


def lines(value: object) -> str:
    """The `lines` filter: text as it is, a list one item a line, and anything else as JSON."""
    if isinstance(value, str | jinja2.Undefined):
        return str(value)
    items = value if isinstance(value, list | tuple) else [value]
    return "\n".join(
        item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items
    )


def prose(value: object) -> str:
    """The `prose` filter: edges as sentences, one a line and each with its id last. Else as `lines`."""
    return lines([_sentence(item) for item in value] if isinstance(value, list) else value)


def _sentence(edge: object) -> object:
    if not isinstance(edge, dict) or not edge.keys() >= {"id", "s", "p", "o"}:
        return edge
    plain = {"statement": edge["o"], "mentions": ""} if edge["p"] == "statement" or "quotes" in edge else {}
    said = plain.get(edge["p"], f"{edge['p']} {edge['o']}.")  # those two say nothing but their sentence
    return " ".join(
        " ".join(map(str, [f"{edge['s']}:", said, *edge.get("quotes", ()), f"[{edge['id']}]"])).split()
    )


@dataclass(frozen=True)
class Prompt:
    id: str
    template: jinja2.Template
    variables: frozenset[str]
    response_type: str
    schema: Schema | None
    terms: Mapping[str, object]
    hash: str


@dataclass(frozen=True)
class Request:
    """A rendered prompt."""

    prompt: Prompt
    system: str
    text: str
    schema: Schema | None

    @property
    def tokens(self) -> int:
        return tokens.estimate(self.system, self.text)


class Prompts:
    """`ID.toml` or `ID.json` is the prompt ID; `system` holds the system template and the global terms."""

    def __init__(self, folder: str = "") -> None:
        self._files = _files(resources.PROMPTS)
        if folder:
            self._files |= _files(Path(folder).expanduser())
        self._loaded: dict[str, Prompt] = {}
        self._jinja = SandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True)
        self._jinja.filters.update(lines=lines, prose=prose)

    @property
    def ids(self) -> list[str]:
        return sorted(self._files.keys() - {_SYSTEM})

    def get(self, prompt_id: str) -> Prompt:
        if prompt_id not in self._files:
            prompt_id = _ALIASES.get(prompt_id, prompt_id)
        if prompt_id not in self._files:
            raise UsageError(f"there is no prompt {prompt_id}; there are {', '.join(self.ids)}")
        if prompt_id not in self._loaded:
            self._loaded[prompt_id] = self._load(prompt_id, self._files[prompt_id])
        return self._loaded[prompt_id]

    def render(self, prompt_id: str, variables: Mapping[str, object]) -> Request:
        prompt, system = self.get(prompt_id), self.get(_SYSTEM)
        merged = {**system.terms, **prompt.terms, **variables}
        schema = prompt.schema
        if schema is None and prompt.response_type == "jsonl" and "schema" in merged:
            schema = row_validator(merged["schema"])
        return Request(prompt, _render(system, merged), _render(prompt, merged), schema)

    def _load(self, prompt_id: str, path: Path) -> Prompt:
        definition = read_definition(path)
        try:
            if fault := _FILE.fault(definition):
                raise UsageError(fault)
            schema = definition.get("object-schema") or definition.get("schema")
            system = "" if prompt_id == _SYSTEM else self.get(_SYSTEM).hash
            return Prompt(
                prompt_id,
                self._jinja.from_string(definition["prompt"]),
                frozenset(meta.find_undeclared_variables(self._jinja.parse(definition["prompt"]))),
                definition.get("response-type", "text"),
                Schema(schema) if schema else None,
                definition.get("terms") or {},
                iris.digest(json.dumps(definition, sort_keys=True), system),
            )
        except jinja2.TemplateSyntaxError as error:
            raise InputError(f"{path}: line {error.lineno} of the prompt: {error.message}") from None
        except (UsageError, ValueError) as error:
            raise InputError(f"{path}: {error}") from None


def read_definition(path: Path) -> Any:
    """A prompt or a row schema, in TOML or JSON."""
    toml, text = path.suffix.lower() == ".toml", read_text(path)
    try:
        return tomllib.loads(text) if toml else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid {'TOML' if toml else 'JSON'}: {error}") from None


def _files(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise UsageError(f"the prompts folder {folder} does not exist")
    files: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix.lower() in (".toml", ".json") and files.setdefault(path.stem, path) != path:
            raise UsageError(f"{files[path.stem]} and {path.name} define the same prompt; remove one")
    return files


def _render(prompt: Prompt, variables: Mapping[str, object]) -> str:
    try:
        return prompt.template.render(variables).strip()
    except (jinja2.TemplateError, ArithmeticError, TypeError, ValueError) as error:
        raise UsageError(f"the prompt {prompt.id} cannot be filled in: {error}") from None
