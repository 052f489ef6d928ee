"""Turns rows of a user's schema into typed RDF: a node for the row, and an edge for each field."""

import json
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from pyoxigraph import Literal

from wherefrom import iris
from wherefrom.errors import InputError, UsageError
from wherefrom.extract.llm.grounding import Passage
from wherefrom.extract.llm.records import Found, Records, Rejected
from wherefrom.inference.chat.jsonl import Record
from wherefrom.inference.chat.prompts import read_definition
from wherefrom.inference.chat.schema import row_schema
from wherefrom.model.text import Fact
from wherefrom.vocab import RDF, WF, XSD

_FORMATS = {"date": XSD.date, "date-time": XSD.dateTime, "time": XSD.time, "uri": XSD.anyURI}


class RowRecords(Records):
    def __init__(self, path: Path) -> None:
        try:
            self._schema = row_schema(read_definition(path))
        except UsageError as error:
            raise InputError(f"{path}: {error}") from None
        self._name = str(self._schema.get("title") or path.stem)
        self._key: list[str] = [
            name for name in self._schema.get("primaryKey", ()) if name in self._schema.get("required", ())
        ]
        self.fingerprint = iris.digest(self._name, json.dumps(self._schema))

    def variables(self) -> Mapping[str, object]:
        return {"schema": self._schema}

    def read(self, record: Record, passage: Passage) -> Found:
        cells = [
            cell
            for name, field in self._schema["properties"].items()
            for cell in self._cells(name, field, record.get(name))
        ]
        # A truth value or a choice from a list is the model's reading, and need not be the text's word.
        written = [(name, value) for name, value, is_written in cells if is_written]
        if not written:
            raise Rejected("the row has no field that the text could hold")
        texts = [value.value for _, value in written]
        span = passage.locate(
            [], texts, quote=record.get("quote"), hint=" ".join(name for name, _ in written)
        )

        identity = [
            iris.normal_name(f"{name} {value}")
            for name, value, _ in cells
            if name in self._key or not self._key
        ]
        label = next((value.value for _, value in written if value.datatype == XSD.string), texts[0])
        found = Found()
        row = found.labelled(iris.minted("row", self._name, *identity), label)
        found.facts.append(Fact(row, RDF.type, found.entity(self._name), span))
        found.facts += [Fact(row, found.relation(name), value, span) for name, value, _ in cells]
        if label[0].isalpha() and (name := passage.spelling(label)):
            found.facts.append(Fact(row, WF.mentions, found.entity(name), span))
        return found

    def _cells(self, name: str, field: Any, value: object) -> Iterator[tuple[str, Literal, bool]]:
        """A list gives a cell for each item, and a nested object cells named `outer inner`."""
        field = self._resolved(field)
        if isinstance(value, list):
            for item in value:
                yield from self._cells(name, field.get("items"), item)
        elif isinstance(value, dict):
            for inner, item in value.items():
                yield from self._cells(f"{name} {inner}", field.get("properties", {}).get(inner), item)
        elif value is not None and str(value).strip():
            yield (
                name,
                _literal(field, value),
                not (isinstance(value, bool) or field.keys() & {"enum", "const"}),
            )

    def _resolved(self, field: Any) -> dict[str, Any]:
        """Sees through the `anyOf` with null and the `$ref` that schema generators write."""
        if not isinstance(field, dict):
            return {}
        options = [o for o in field.get("anyOf", ()) if isinstance(o, dict) and o.get("type") != "null"]
        field = field | (options[0] if len(options) == 1 else {})
        defined = self._schema.get("$defs") or self._schema.get("definitions") or {}
        target = defined.get(field.get("$ref", "").rpartition("/")[2])
        return dict(field | target if isinstance(target, dict) else field)


def _literal(field: Mapping[str, Any], value: object) -> Literal:
    if isinstance(value, bool):
        return Literal(value)
    if not isinstance(value, int | float):
        return Literal(str(value).strip(), datatype=_FORMATS.get(field.get("format", ""), XSD.string))
    # 5 and 5.0 are one value, and one column has one datatype.
    digits = f"{Decimal(int(value) if value == int(value) else str(value)):f}"
    whole = "." not in digits and "number" not in field.get("type", "")
    return Literal(digits, datatype=XSD.integer if whole else XSD.decimal)
