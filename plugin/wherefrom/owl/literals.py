"""Literals that XML can carry and that an OWL 2 reasoner accepts."""

import re
from datetime import datetime

from pyoxigraph import Literal

from wherefrom.vocab import XSD

_DECIMAL = r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)"
_FLOATING = re.compile(rf"{_DECIMAL}([eE][+-]?[0-9]+)?|-?INF|NaN")
# A reasoner stops at an ill-formed literal, so each is checked.
_WELL_FORMED = {
    XSD.boolean: re.compile("true|false|0|1"),
    XSD.integer: re.compile("[+-]?[0-9]+"),
    XSD.decimal: re.compile(_DECIMAL),
    XSD.double: _FLOATING,
    XSD.float: _FLOATING,
}
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-[0-9]{3})?(-[a-z0-9]{5,8})*")
_MOMENT = re.compile(
    r"([0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2})(?:(\.[0-9]{1,3})[0-9]*)?"
    r"(Z|[+-](?:(?:0[0-9]|1[0-3]):[0-5][0-9]|14:00))?"
)
# XML cannot hold these even as references. Each becomes one visible character, so that offsets still fit.
_VISIBLE = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n\r"}
_VISIBLE |= {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}


def string(text: str) -> Literal:
    return Literal(text.translate(_VISIBLE))


def owl_literal(literal: Literal) -> Literal:
    """The literal itself where OWL 2 has its datatype, else its text as a string."""
    text, datatype = literal.value, literal.datatype
    if _LANGUAGE.fullmatch(literal.language or ""):
        return Literal(text.translate(_VISIBLE), language=literal.language)
    if datatype in _WELL_FORMED and _WELL_FORMED[datatype].fullmatch(text):
        return literal
    if datatype == XSD.dateTime and (moment := _moment(text)):
        return Literal(moment, datatype=datatype)
    return string(text)


def _moment(text: str) -> str | None:
    """Cut to milliseconds, which is all that OWL 2 asks a reasoner to read."""
    found = _MOMENT.fullmatch(text)
    if not found:
        return None
    try:
        datetime.fromisoformat(found[1])
    except ValueError:
        return None
    return "".join(found.groups(""))
