"""How many tokens a prompt and its reply may take, and which limit decides that."""

import logging
from dataclasses import dataclass
from typing import Any

import requests

from wherefrom.inference.chat.endpoint import ChatEndpoint
from wherefrom.settings import Settings

ASSUMED = 4096  # Ollama's default, and the smallest window in common use

_USUAL_REPLY = Settings().llm_max_tokens
_TIMEOUT = 5
# In the list of models: vLLM and SGLang; OpenRouter and Together; Groq; Mistral.
_WINDOW_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Window:
    prompt: int
    reply: int
    for_longer_prompt: str  # what the user can do to allow one
    for_longer_reply: str


def window_of(settings: Settings, told: int | None) -> Window:
    """`told` is the server's own figure. The setting can lower it, but not raise it."""
    wanted, size = settings.llm_max_tokens, settings.llm_context
    raise_it = f"raise WHEREFROM_LLM_MAX_TOKENS from {wanted:,}"
    if told and (not size or told <= size):
        size, advice = told, f"give the server a larger context window than its {told:,} tokens"
    elif size:
        advice = f"raise WHEREFROM_LLM_CONTEXT from {size:,}"
    else:  # a guess may keep prompts short, but is no reason to cut a reply that the user asked for
        advice = "set WHEREFROM_LLM_CONTEXT to the model's context window"
        return Window(ASSUMED - min(wanted, _USUAL_REPLY), wanted, advice, raise_it)
    half = max(size // 2, 1)
    if wanted < half:
        return Window(size - wanted, wanted, advice, raise_it)
    halved = f"a reply may take half the context window, so {advice}"
    if wanted > max(half, _USUAL_REPLY):
        log.warning("replies are limited to %s tokens, not %s: %s", f"{half:,}", f"{wanted:,}", halved)
    return Window(size - half, half, advice, halved)


def told_window(endpoint: ChatEndpoint, model: str) -> int | None:
    """The window that the server has given the model, where it says. Not the one that it was trained with."""
    listed = _named(_get(endpoint, endpoint.name + "/models"), "data", "id", model)
    root = endpoint.name.removesuffix("/v1")
    if listed.get("owned_by") == "llamacpp":
        return _size(_part(_get(endpoint, root + "/props"), "default_generation_settings"), "n_ctx")
    if size := _size(listed, *_WINDOW_FIELDS):
        return size
    if ":" in str(listed.get("id")):  # Ollama's names have a tag. It knows only once the model is loaded.
        return _size(_named(_get(endpoint, root + "/api/ps"), "models", "name", model), "context_length")
    return None


def _get(endpoint: ChatEndpoint, url: str) -> Any:
    """None for any failure: most servers have no such page, and the call that follows names a real fault."""
    try:
        response = endpoint.request("GET", url, timeout=_TIMEOUT)
        return response.json() if response.status_code == 200 else None
    except (requests.RequestException, RecursionError):
        return None


def _named(body: Any, holder: str, key: str, model: str) -> dict[str, Any]:
    items = body if isinstance(body, list) else _part(body, holder)
    models = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    if len(models) == 1 and (not model or models[0].get("owned_by") == "llamacpp"):  # which takes any name
        return models[0]
    return next((item for item in models if item.get(key) in (model, f"{model}:latest")), {})


def _part(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else None


def _size(holder: Any, *names: str) -> int | None:
    sizes = (_part(holder, name) for name in names)
    return next((size for size in sizes if type(size) is int and size > 0), None)
