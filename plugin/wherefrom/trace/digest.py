"""The digest of a trace's content, built so that parts can be erased and the rest still be proved original.

The content is cut into lines. Each line is hashed with a nonce of its own, and the digest is the hash of
those leaves. The nonces derive from the trace's salt. A redaction deletes the salt, and keeps the nonces of
the lines that stay and the leaves of those that go. This is a stored format: a change breaks every old seal.
"""

import re
import secrets
import struct
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from hashlib import sha256

from pyoxigraph import Literal, NamedNode, Quad, Triple

from wherefrom.model.trace import REDACTED
from wherefrom.vocab import PROV, RDF, TG, WF, XSD

# Spelt out, since `\w` depends on the Python version. In spaceless scripts, each character is a word.
_SPACELESS = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_BETWEEN = r"\x00-/:-@\[-`{-\xbf\u060c\u061f\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20"
WORD = re.compile(rf"({re.escape(REDACTED)}|[{_SPACELESS}]|[^{_BETWEEN}{_SPACELESS}]+)")
CITATIONS = re.compile(r"((?: ?\[[0-9]{1,3}(?:, ?[0-9]{1,3})*\])+ ?)")

# Texts of which a redaction may erase some pieces and keep others.
_DIVIDERS = {TG.query: WORD, TG.content: CITATIONS, WF.ranking: re.compile("( )")}
# No redaction touches these, so they share one leaf.
_SKELETON = frozenset(
    {RDF.type, PROV.startedAtTime, PROV.endedAtTime, TG.edge, TG.score, TG.selectedEdge}
    | {WF.candidate, WF.citation, WF.cites, WF.inTrace, WF.position, WF.rank, WF.status}
)
BOOKKEEPING = frozenset(
    {WF.salt, WF.keptNonces, WF.erasedDigests, WF.redactedAtTime, WF.trimmedAtTime, WF.erasedAs}
)

_NONCE, _LEAF = 16, 32  # bytes
_STRING = XSD.string
_EXACT_NUMBER = re.compile(
    re.escape(XSD.base) + r"(decimal|\w*[iI]nteger|(unsigned)?([lL]ong|[iI]nt|[sS]hort|[bB]yte))"
)


def new_salt() -> str:
    return secrets.token_hex(16)


def content_digest(quads: Sequence[Quad]) -> str:
    said, marks = _lines(quads)
    salt = _value(quads, WF.salt).encode()
    return _root(sha256(_nonce(salt, line) + line).digest() for line in said + marks)


def original_digest(quads: Sequence[Quad]) -> str | None:
    """The digest that a redacted trace had at first, if all that it still says is what it said then."""
    try:
        nonces, erased = _proof(quads, _lines(quads)[0])
    except ValueError:
        return None
    return _root([*erased, *(sha256(nonce + line).digest() for line, nonce in nonces)])


def redaction_proof(before: Sequence[Quad], after: Sequence[Quad]) -> tuple[str, str]:
    """The values of wf:keptNonces and wf:erasedDigests for `after`. `before` must match its seals."""
    said, marks = _lines(before)
    if _value(before, WF.keptNonces):
        nonces, erased = _proof(before, said)
    else:
        salt = _value(before, WF.salt).encode()
        nonces, erased = [(line, _nonce(salt, line)) for line in said + marks], []
    nonce_of, kept = dict(nonces), sorted(_lines(after)[0])
    gone = Counter(line for line, _ in nonces) - Counter(kept)
    erased += (sha256(nonce_of[line] + line).digest() for line in gone.elements())
    return _packed(nonce_of[line] for line in kept), _packed(sorted(erased))


def _proof(quads: Sequence[Quad], said: list[bytes]) -> tuple[list[tuple[bytes, bytes]], list[bytes]]:
    nonces = _unpacked(_value(quads, WF.keptNonces), _NONCE)
    return list(zip(sorted(said), nonces, strict=True)), _unpacked(_value(quads, WF.erasedDigests), _LEAF)


def _lines(quads: Iterable[Quad]) -> tuple[list[bytes], list[bytes]]:
    """The lines that say something, and those of the kinds that a redaction may add."""
    skeleton: list[str] = []
    said: list[str] = []
    marks: list[str] = []
    for quad in set(quads):
        subject, predicate, value, graph = quad
        start = f"{graph} {subject} {predicate} "
        if predicate in _SKELETON:
            skeleton.append(start + canonical(value))
        elif predicate in BOOKKEEPING:
            marks.append(start + canonical(value))
        elif isinstance(value, Literal) and value.datatype == _STRING:
            divider = _DIVIDERS.get(predicate)
            for place, piece in enumerate(divider.split(value.value) if divider else (value.value,)):
                if piece or not value.value:
                    (marks if piece == REDACTED else said).append(f"{start}{place} {piece}")
        else:
            said.append(start + canonical(value))
    said.append("\n".join(["skeleton", *sorted(skeleton)]))
    return [line.encode() for line in said], [line.encode() for line in marks]


def canonical(term: object) -> str:
    """Equal for terms of equal value, since stores respell numbers and times, each in its own way."""
    if isinstance(term, Literal):
        kind, text = _by_value(term)
        return f'"{len(text)}:{text}"{kind}'
    if isinstance(term, Triple):
        return f"({' '.join(map(canonical, term))})"
    return str(term)


def _by_value(literal: Literal) -> tuple[str, str]:
    text, datatype = literal.value, literal.datatype
    if datatype == _STRING:
        return "", text
    if literal.language:
        return f"@{literal.language.lower()}--{literal.direction or ''}", text
    try:
        if _EXACT_NUMBER.fullmatch(datatype.value):
            plain = f"{Decimal(text):f}" if text.strip("+-.0123456789") == "" else text
            return "number", plain.rstrip("0").removesuffix(".") if "." in plain else plain
        if datatype == XSD.boolean:  # Virtuoso has none, and gives back 1 or 0
            return "number", {"true": "1", "false": "0"}.get(text, text)
        if datatype in (XSD.double, XSD.float):
            return datatype.value, struct.pack(">d" if datatype == XSD.double else ">f", float(text)).hex()
        if datatype == XSD.dateTime:
            moment = datetime.fromisoformat(text)
            return "time", (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()
    except (ValueError, ArithmeticError):
        pass  # an ill-formed literal has no value, only its spelling
    return datatype.value, text


def _value(quads: Iterable[Quad], predicate: NamedNode) -> str:
    return "".join(getattr(quad.object, "value", "") for quad in quads if quad.predicate == predicate)


def _nonce(salt: bytes, line: bytes) -> bytes:
    return sha256(salt + line).digest()[:_NONCE]


def _root(leaves: Iterable[bytes]) -> str:
    return sha256(b"".join(sorted(leaves))).hexdigest()


def _packed(items: Iterable[bytes]) -> str:
    return b64encode(b"".join(items)).decode()


def _unpacked(text: str, size: int) -> list[bytes]:
    data = b64decode(text)
    if len(data) % size:
        raise ValueError("not a whole number of items")
    return [data[start : start + size] for start in range(0, len(data), size)]
