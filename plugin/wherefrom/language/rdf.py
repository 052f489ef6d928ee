"""An RDF file's bytes to text that pyoxigraph reads whole and rightly."""

import re
from itertools import accumulate

from pyoxigraph import RdfFormat

from wherefrom.errors import InputError
from wherefrom.language.text import check_not_binary, declared_encoding, decode
from wherefrom.limits import MAX_NESTING, check_nesting, too_deep

_OWL = "{http://www.w3.org/2002/07/owl#}"
_NOT_RDF = "it is in one of OWL's own syntaxes, which are not RDF; in Protégé, save it as Turtle"
_OWL_SYNTAX = re.compile(r"\s*(Prefix|Ontology)[(:]")
_TURTLE = re.compile(r"\s*([@#]|prefix|base|<\w+://)", re.IGNORECASE)
# A triple term nests only as an object, so a deep one closes all at once.
_DEEP_TERM = re.compile(rf"\)>>(?:(?:\s|#.*)*+\)>>){{{MAX_NESTING}}}")
_ALL_BUT_BRACKETS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^\[\]{}"]++)++')


def rdf_text(data: bytes, named: RdfFormat) -> tuple[str, RdfFormat]:
    """Also its format, which may not be the one that it is `named` for: Protégé saves any as .owl."""
    is_xml = named == RdfFormat.RDF_XML
    text = decode(data, declared_encoding(data, is_html=False) if is_xml else None)
    check_not_binary(text[:4])  # further on, a literal may hold U+0000
    if not text or text.isspace():
        raise InputError("it holds no triples")
    if _OWL_SYNTAX.match(text):
        raise InputError(_NOT_RDF)
    if is_xml and not _TURTLE.match(text):
        return _plain_xml(text), named
    _check_depth(text, named)
    return text, RdfFormat.TURTLE if is_xml else named


def _check_depth(text: str, named: RdfFormat) -> None:
    """Beforehand, since the parser would overflow its stack and end the process. Lists and blank nodes in
    Turtle take no stack."""
    if named == RdfFormat.JSON_LD:
        steps = (1 if bracket in "[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub("", text))
        check_nesting(max(accumulate(steps), default=0))
    elif _DEEP_TERM.search(text):
        raise too_deep()


def _plain_xml(text: str) -> str:
    """pyoxigraph's own XML parser takes a file that is cut short for a whole one, expands entities with no
    bound, refuses any declared encoding but UTF-8, and names no line."""
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8")  # which by default reads no external entity
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise too_deep() from None
        if "amplification" in error.msg:
            raise InputError("its XML entities unpack to many times its size; save it as Turtle") from None
        raise InputError(f"it is not valid RDF/XML: {error.msg}") from None
    if root.tag == f"{_OWL}Ontology" and root.find(f"{_OWL}Declaration") is not None:
        raise InputError(_NOT_RDF)
    return etree.tostring(root, encoding="unicode")
