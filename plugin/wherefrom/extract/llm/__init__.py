"""Extraction by a model. Each record is checked, located in its chunk, and turned into facts."""

from collections.abc import Sequence
from pathlib import Path

from wherefrom.errors import UsageError
from wherefrom.extract.llm.extractor import LlmExtractor
from wherefrom.extract.llm.records import OpenRecords, Records
from wherefrom.extract.llm.rows import RowRecords
from wherefrom.extract.llm.typed import TypedRecords
from wherefrom.inference.chat.model import Model

__all__ = ["LlmExtractor", "extractors", "flag_for"]

_DEFAULT = "agent-kg-extract"
_ONTOLOGY = "extract-with-ontologies"
_ROWS = "extract-rows"


def extractors(
    model: Model, prompts: Sequence[str] = (), *, ontology: Path | None = None, schema: Path | None = None
) -> list[LlmExtractor]:
    """One for each prompt. With none named: that of the ontology or schema given, else the default."""
    defaults = [_ONTOLOGY] * bool(ontology) + [_ROWS] * bool(schema) or [_DEFAULT]
    chosen = {prompt.id: prompt for prompt in map(model.prompts.get, prompts or defaults)}
    made: list[LlmExtractor] = []
    for prompt in chosen.values():
        if prompt.response_type == "text":
            raise UsageError(f"the prompt {prompt.id} gives text, not records, so it cannot extract")
        records: Records = OpenRecords()
        if prompt.id == _ONTOLOGY or "classes" in prompt.variables:
            records = TypedRecords(_needed(ontology, "--ontology", prompt.id), model.settings)
        elif prompt.id == _ROWS or "schema" in prompt.variables:
            records = RowRecords(_needed(schema, "--schema", prompt.id))
        made.append(LlmExtractor(model, prompt, records))
    for path, kind, needed in ((ontology, TypedRecords, _ONTOLOGY), (schema, RowRecords, _ROWS)):
        if path and not any(isinstance(extractor.records, kind) for extractor in made):
            raise UsageError(f"none of the prompts named uses {path}; add --prompt {needed}")
    return made


def flag_for(prompt_id: str) -> str:
    """What to give `ingest` to run this prompt. The default one needs nothing."""
    flags = {_DEFAULT: "", _ONTOLOGY: "--ontology FILE", _ROWS: "--schema FILE"}
    return flags.get(prompt_id, f"--prompt {prompt_id}")


def _needed(path: Path | None, flag: str, prompt_id: str) -> Path:
    if path is None:
        raise UsageError(f"the prompt {prompt_id} needs {flag} FILE")
    return path
