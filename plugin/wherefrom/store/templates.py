"""Renders the templates in sparql/. Whatever a template prints goes through `syntax`, and so stays data."""

import re
from pathlib import Path

import jinja2
from markupsafe import Markup
from pyoxigraph import Literal, NamedNode, Quad, Triple, Variable

from wherefrom import resources
from wherefrom.errors import UsageError
from wherefrom.store.dialect import Dialect, is_reifier
from wherefrom.store.graphs import META, SERVER
from wherefrom.vocab import PREFIXES

PROLOGUE = "".join(f"PREFIX {prefix}: <{base}>\n" for prefix, base in PREFIXES.items())

_ESCAPE = re.compile(r"\\(\\[uU]|.)")


def syntax(value: object, dialect: Dialect | None = None) -> str:
    """A value as SPARQL: a tuple is a row of VALUES, and a list or set is a run of terms or rows."""
    if dialect is None and type(value) is NamedNode:  # as most are
        return str(value)
    if isinstance(value, str) and not isinstance(value, Markup):
        value = Literal(str(value))
    if dialect and isinstance(value, NamedNode | Literal | Triple):
        value = dialect.stored(value)
    match value:
        case NamedNode() | Variable():
            return str(value)
        case Markup():  # what a macro returned, already rendered by these rules
            return value
        case Literal():
            return _ESCAPE.sub(_defuse, str(value))
        case Quad() if dialect is None and _is_plain(text := str(value.triple)):
            return f"GRAPH {syntax(value.graph_name)} {{ {text} }}"
        case Quad():
            return f"GRAPH {syntax(value.graph_name, dialect)} {{ {syntax([*value.triple], dialect)} }}"
        case Triple():
            return f"<<( {syntax(list(value), dialect)} )>>"
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case None:
            return "UNDEF"
        case tuple():
            return f"({syntax(list(value), dialect)})"
        case list():
            return " ".join([syntax(item, dialect) for item in value])
        case set() | frozenset():
            return " ".join(sorted(syntax(item, dialect) for item in value))
        case jinja2.Undefined():
            return str(value)  # raises, naming the variable
    # A blank node is refused too: in a query it would be a variable, and match everything.
    raise TypeError(f"cannot write a {type(value).__name__} into SPARQL")


def _is_plain(triple: str) -> bool:
    """Whether its N-Triples are its SPARQL: it has no escape, and nothing that could be a blank node."""
    return "\\" not in triple and "_:" not in triple


def _defuse(escape: re.Match[str]) -> str:
    """SPARQL 1.1 engines may expand `\\uXXXX` before they parse, even after an escaped backslash.
    With the `u` itself escaped, both kinds of engine read the same text."""
    found = escape.group(1)
    return rf"\\\u{ord(found[1]):04X}" if len(found) == 2 else escape.group()


def tag_spellings(tag: str) -> list[str]:
    """pyoxigraph holds a language tag in lower case. Jena 4 finds `en-GB` only if it is asked for that."""
    language, *subtags = tag.split("-")
    for place, subtag in enumerate(subtags):
        if len(subtag) == 1:  # what follows `x`, or an extension's letter, is neither script nor region
            break
        subtags[place] = (
            subtag.upper() if len(subtag) == 2 else subtag.capitalize() if len(subtag) == 4 else subtag
        )
    return list(dict.fromkeys([tag, "-".join([language, *subtags])]))


class Templates:
    def __init__(self, overrides: str = "", *, dialect: Dialect | None = None) -> None:
        """`dialect` is that of a remote store, whose terms may need another form than their own."""
        if overrides and not Path(overrides).is_dir():
            raise UsageError(f"the templates folder {overrides} does not exist")
        self.triple_terms = dialect.triple_terms if dialect else True
        self.environment = jinja2.Environment(
            loader=jinja2.FileSystemLoader([*filter(None, [overrides]), resources.SPARQL], "utf-8-sig"),
            undefined=jinja2.StrictUndefined,
            autoescape=True,  # makes macros return Markup; `finalize` leaves it nothing to escape
            finalize=lambda value: Markup(syntax(value, dialect)),
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        del self.environment.filters["safe"]
        self.environment.filters.update(variable=Variable, tag_spellings=tag_spellings)
        self.environment.globals.update(
            triple_terms=self.triple_terms, meta=META, server=SERVER, var=Variable, is_reifier=is_reifier
        )

    def render(self, name: str, /, **values: object) -> str:
        try:
            return PROLOGUE + self.environment.get_template(name).render(values)
        except UnicodeDecodeError:
            raise UsageError(f"the SPARQL template {name}, or one that it imports, is not UTF-8") from None
        except jinja2.TemplateError as error:
            raise UsageError(f"the SPARQL template {name} cannot be rendered: {error}") from error
