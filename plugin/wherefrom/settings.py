"""Every setting. Each is a keyword argument, an environment variable and, secrets apart, a flag."""

import os
from dataclasses import dataclass, field, fields
from typing import Any

from wherefrom.errors import UsageError

_STAGE = ("auto", "local", "llm")


def _setting(default: Any, meaning: str, *, choices: tuple[str, ...] = (), secret: bool = False) -> Any:
    metadata = {"meaning": meaning, "choices": choices, "secret": secret}
    return field(default=default, repr=not secret, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    store: str = _setting("./wherefrom.store", "A folder, or a SPARQL query URL.")
    collection: str = _setting("default", "The collection of documents and graphs to use.")
    explain_collection: str = _setting("explainability", "The collection that holds traces.")
    embedder: str = _setting(
        "", "A model name, a folder, or 'none'. Default: the collection's, else all-MiniLM-L6-v2."
    )
    ranker: str = _setting("", "The model that ranks evidence: a name, a folder, or 'none'.")
    reader: str = _setting(
        "", "The model that finds the answer in the evidence: a name, a folder, or 'none'."
    )
    judge: str = _setting("", "The model that says whether evidence answers: a name, a folder, or 'none'.")
    checker: str = _setting("", "The model that checks answers: a name, a folder, or 'none'.")
    language: str = _setting("en", "Preferred languages for a graph's labels, such as 'de,en'.")
    templates: str = _setting("", "A folder of SPARQL templates that override those in sparql/.")

    update_url: str = _setting("", "The update URL of a remote store. Default: the query URL.")
    dialect: str = _setting("auto", "The RDF version of a remote store.", choices=("auto", "1.1", "1.2"))
    cache: str = _setting("", "A folder for a remote store's indexes, or 'none'. Default: the user's cache.")
    store_timeout: int = _setting(300, "Seconds to wait for a busy or remote store.")
    contact: str = _setting("", "Your email address or URL, which SPARQL endpoints see in the User-Agent.")
    store_user: str = _setting("", "The user name for a remote store.", secret=True)
    store_password: str = _setting("", "The password for a remote store.", secret=True)
    store_token: str = _setting("", "A bearer token for a remote store.", secret=True)
    attach_user: str = _setting("", "The user name for an attached endpoint.", secret=True)
    attach_password: str = _setting("", "The password for an attached endpoint.", secret=True)
    attach_token: str = _setting("", "A bearer token for an attached endpoint.", secret=True)
    serve_token: str = _setting("", "The bearer token that clients of `serve` must send.", secret=True)

    llm_url: str = _setting("", "An OpenAI-compatible base URL, such as http://127.0.0.1:8080/v1.")
    llm_model: str = _setting("", "The model to ask for at that URL.")
    llm_key: str = _setting("", "The key for that URL.", secret=True)
    llm_headers: str = _setting("", "Further headers for that URL, as a JSON object.", secret=True)
    llm_fields: str = _setting("", "Further fields of each request, as a JSON object; null removes one.")
    llm_context: int = _setting(
        0, "The model's context window, in tokens. Default: what the server says, else 4096."
    )
    llm_max_tokens: int = _setting(1024, "The longest reply to ask for, in tokens.")
    llm_timeout: int = _setting(300, "Seconds to wait for the model to send anything.")
    prompts: str = _setting("", "A folder of prompts that override or add to those in prompts/.")
    extractor: str = _setting("auto", "Who extracts; auto is the LLM if one is set.", choices=_STAGE)
    selector: str = _setting("auto", "Who selects edges; auto is the LLM if one is set.", choices=_STAGE)
    answerer: str = _setting("auto", "Who writes the answer; auto is the LLM if one is set.", choices=_STAGE)

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, choices = getattr(self, setting.name), setting.metadata["choices"]
            if choices and value not in choices:
                raise UsageError(f"{variable(setting.name)} must be one of {', '.join(choices)}")
            if setting.type is int and value < 1 and value != setting.default:
                raise UsageError(f"{variable(setting.name)} must be at least 1")
        for name in ("store", "collection", "explain_collection"):
            if not getattr(self, name):  # as from an unset shell variable, so it must not mean "any"
                raise UsageError(f"--{name.replace('_', '-')} must not be empty")
        if "llm" in (self.extractor, self.selector, self.answerer) and not self.llm_url:
            raise UsageError("a stage is set to llm, but WHEREFROM_LLM_URL is not set")

    @classmethod
    def from_environment(cls, **given: Any) -> "Settings":
        """A value that is given and not None wins over its variable; an empty variable counts as unset."""
        values = {name: value for name, value in given.items() if value is not None}
        for setting in fields(cls):
            text = os.environ.get(variable(setting.name), "").strip()
            if text and setting.name not in values:
                if setting.type is int and not text.isdecimal():
                    raise UsageError(f"{variable(setting.name)} must be a whole number")
                values[setting.name] = int(text) if setting.type is int else text
        return cls(**values)

    @property
    def languages(self) -> list[str]:
        """The tags in `language`, best first."""
        return self.language.lower().replace(",", " ").split()

    def uses_llm(self, stage: str) -> bool:
        """`stage` is the value of `extractor`, `selector` or `answerer`."""
        return stage == "llm" or (stage == "auto" and bool(self.llm_url))


def variable(name: str) -> str:
    return "WHEREFROM_" + name.upper()
