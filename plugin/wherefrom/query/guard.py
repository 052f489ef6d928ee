"""Decides what a query does by asking the engine's own parser, which can crash: call this only in the worker.

No pattern tells the keyword in `1SERVICE<u>` from the word in a string or a name. So a copy has the word
misspelt wherever it occurs. Strings and names stay valid; if the copy no longer parses, it was a keyword.
"""

import re
from collections.abc import Callable
from itertools import product
from string import ascii_letters

from pyoxigraph import Literal, Store, Variable

from wherefrom.query.errors import QueryError, RefusedError
from wherefrom.query.prefixes import undeclared
from wherefrom.query.unbalanced import unbalanced
from wherefrom.vocab import PREFIXES

_PROLOGUE = re.compile(r"(?:\s|#[^\r\n]*|(?:PREFIX|BASE)[^<]*<[^>]*>)*+", re.IGNORECASE)
_UPDATE = re.compile(r"(INSERT|DELETE|WITH|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY)\b", re.IGNORECASE)
_SERVICE = re.compile(r"service(\s*silent)?", re.IGNORECASE)
_POSITION = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
_SENTENCE = re.compile(r"[A-Z]\w*(?: [\w*()]+){3,}")  # a rule that was broken, among the expected tokens
_ANY_BASE = "http://example.org/"
_ABSENT = Variable("wherefrom_parse_only")


def check(query: str, base: str | None = None) -> None:
    """Passes a valid read query that calls no other endpoint. The query itself never reaches the engine."""
    error = _syntax_error(_misspelt(query, "service"), base)
    if error is None:
        return
    if update := _UPDATE.match(_PROLOGUE.sub("", query, count=1)):
        raise RefusedError(
            f"{update.group().upper()} is refused: only SELECT, ASK, CONSTRUCT and DESCRIBE run"
        )
    if _SERVICE.search(query) and _syntax_error(_SERVICE.sub("GRAPH", query), base) is None:
        raise RefusedError("SERVICE is refused: a query may not call another endpoint")
    raise _explained(query, error)


def names_its_dataset(query: str) -> bool:
    """Whether a query that passed `check` has a FROM clause."""
    return "from" in query.lower() and _syntax_error(_misspelt(query, "from")) is not None


def _misspelt(query: str, word: str) -> str:
    """Each spelling gets a stand-in of its own that the query lacks, so that no two names become one.
    The length stays, for the positions in errors, and so does the first letter, which may end an escape."""
    letters = [letter for letter in ascii_letters[::-1] if letter.lower() != word[0]]
    pattern = re.compile(word, re.IGNORECASE | re.ASCII)
    endings = map("".join, product(letters, repeat=len(word) - 1))
    unused = (ending for ending in endings if ending not in query)
    stand_ins = {spelling: spelling[0] + next(unused) for spelling in set(pattern.findall(query))}
    return pattern.sub(lambda found: stand_ins[found.group()], query)


def _syntax_error(query: str, base: str | None = _ANY_BASE) -> SyntaxError | None:
    try:
        # pyoxigraph has no call that only parses. Binding a variable that is not there stops it just after.
        Store().query(query, base_iri=base, prefixes=PREFIXES, substitutions={_ABSENT: Literal(0)})
    except SyntaxError as error:
        return error
    except RuntimeError:
        pass
    return None


def _explained(query: str, error: SyntaxError) -> QueryError:
    """The parser's list of what it expected is mostly noise, so this shows the place instead."""
    if fault := unbalanced(query):
        before = query[: fault.offset]
        return _at(query, before.count("\n") + 1, fault.offset - before.rfind("\n"), lambda _: [fault.cause])
    found = _POSITION.match(error.msg)
    if not found:
        return QueryError(f"the query is not valid SPARQL: {' '.join(error.msg.split())}")

    def causes(near: str) -> list[str]:
        missing = [prefix for prefix in undeclared(query) if prefix not in PREFIXES and f"{prefix}:" in near]
        return [f"the prefix {prefix}: is not declared" for prefix in missing] or _SENTENCE.findall(found[3])

    return _at(query, int(found[1]), int(found[2]), causes)


def _at(query: str, line: int, column: int, causes: Callable[[str], list[str]]) -> QueryError:
    near = query.split("\n")[line - 1][max(0, column - 40) : column + 10].strip()
    opening = f"the query is not valid SPARQL at line {line}, column {column}, near `{near}`"
    error = QueryError(": ".join([opening, *causes(near)]))
    error.place = line, column
    return error
