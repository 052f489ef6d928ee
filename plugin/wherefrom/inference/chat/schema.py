"""JSON Schema validation, and the two ways in which users describe a row."""

import json
from collections.abc import Mapping
from typing import Any

import jsonschema_rs

from wherefrom.errors import UsageError

_FIELD_TYPES: dict[str, dict[str, str]] = {
    **{name: {"type": "string"} for name in ("string", "str", "text", "uuid")},
    **{name: {"type": "integer"} for name in ("integer", "int", "long")},
    **{name: {"type": "number"} for name in ("number", "float", "double", "decimal")},
    **{name: {"type": "boolean"} for name in ("boolean", "bool")},
    **{name: {"type": "string", "format": "date-time"} for name in ("timestamp", "datetime")},
    "date": {"type": "string", "format": "date"},
}


class Schema:
    def __init__(self, definition: Any) -> None:
        if not isinstance(definition, dict | bool):
            raise UsageError("the schema is not a JSON object")
        try:
            # Offline, or a `$ref` in a schema would make us fetch any URL or file.
            self._validator = jsonschema_rs.validator_for(definition, validate_formats=True, offline=True)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise UsageError(f"the schema is not valid: {str(error).splitlines()[0]}") from None

    def fault(self, value: object) -> str | None:
        """Why the value is not valid, if it is not."""
        if self._validator.is_valid(value):
            return None
        return _explain(next(iter(self._validator.iter_errors(value))))


def _explain(error: jsonschema_rs.ValidationError) -> str:
    branches = [branch for branch in getattr(error.kind, "context", ()) if branch]
    if branches:
        # Of `oneOf`'s branches, the one that was meant is the one whose `const` tag matches.
        meant = min(
            branches, key=lambda errors: (any(e.schema_path[-1] == "const" for e in errors), len(errors))
        )
        return _explain(meant[0])
    path = ".".join(map(str, error.instance_path))
    return f"{path}: {error.message}" if path else error.message


def row_schema(described: Any) -> dict[str, Any]:
    """One row's JSON Schema, from that, from an array's, or from TrustGraph's `name` and `fields`."""
    if isinstance(described, dict) and isinstance(described.get("fields"), list):
        described = _from_fields(described)
    elif isinstance(described, dict) and isinstance(described.get("items"), dict):
        described = {key: described[key] for key in ("title", "$defs") if key in described} | described[
            "items"
        ]
    Schema(described)
    if not isinstance(described, dict) or not described.get("properties"):
        raise UsageError('a row schema needs "properties" (JSON Schema) or "fields"')
    return described


def row_validator(described: object) -> Schema | None:
    """Checks a model's rows, which may add a quote and write null for an optional field.

    A description in words, as `wherefrom prompt` may be given, checks nothing.
    """
    if isinstance(described, str):
        if not described.lstrip().startswith("{"):
            return None
        try:
            described = json.loads(described)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"the schema is not JSON: {error}") from None
    schema = row_schema(described)
    properties = {
        name: field if name in schema.get("required", ()) else {"anyOf": [field, {"type": "null"}]}
        for name, field in ({"quote": {"type": "string"}} | schema["properties"]).items()
    }
    return Schema(schema | {"properties": properties})


def _from_fields(described: Mapping[str, Any]) -> dict[str, Any]:
    properties, required, key = {}, [], []
    for field in described["fields"]:
        if not isinstance(field, dict) or not isinstance(name := field.get("name"), str):
            raise UsageError('each of a row schema\'s "fields" needs a "name"')
        kind = str(field.get("type", "string")).lower()
        if kind not in _FIELD_TYPES:
            raise UsageError(f"the field {name} has the unknown type {kind}")
        properties[name] = _FIELD_TYPES[kind] | {k: field[k] for k in ("description", "enum") if field.get(k)}
        if field.get("primary_key"):
            key.append(name)
        if field.get("primary_key") or field.get("required"):
            required.append(name)
    named = {"title": described.get("name"), "description": described.get("description"), "primaryKey": key}
    return {k: v for k, v in named.items() if v} | {
        "type": "object",
        "properties": properties,
        "required": required,
    }
