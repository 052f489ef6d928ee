"""The axioms and names in vocabularies.ttl."""

from collections import defaultdict
from pathlib import Path

import pyoxigraph
from pyoxigraph import Literal, RdfFormat, Triple

from wherefrom.index.graph.terms import ALIAS, Name
from wherefrom.vocab import RDFS


def _read() -> tuple[tuple[Triple, ...], dict[object, list[Name]]]:
    text = Path(__file__).with_suffix(".ttl").read_text("utf-8")
    text += text.replace("https://schema.org/", "http://schema.org/")  # both are in use
    axioms, names = [], defaultdict[object, list[Name]](list)
    for triple in dict.fromkeys(quad.triple for quad in pyoxigraph.parse(text, RdfFormat.TURTLE)):
        if isinstance(triple.object, Literal):
            names[triple.subject].append(
                Name(ALIAS * (triple.predicate != RDFS.label), "", triple.object.value)
            )
        else:
            axioms.append(triple)
    return tuple(axioms), dict(names)


BUILT_IN, NAMES = _read()
