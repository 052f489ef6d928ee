"""Finds sparql/, ontology/, prompts/ and examples/: inside a wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent

SPARQL = _ROOT / "sparql"
ONTOLOGY = _ROOT / "ontology"
PROMPTS = _ROOT / "prompts"
EXAMPLES = _ROOT / "examples"
