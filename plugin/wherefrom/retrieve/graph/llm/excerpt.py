"""The part of a graph that a model is shown for one question, and the short ids by which it refers to it."""

import re
from collections.abc import Sequence

from pyoxigraph import Literal, NamedNode

from wherefrom.catalog.labels import local_name
from wherefrom.index.graph.summary import DATE, ISO, NUMBER, YEAR, Role
from wherefrom.index.graph.terms import node_of
from wherefrom.model.plan import Node
from wherefrom.retrieve.graph.planner.linking import Mention
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.words import QuestionWords
from wherefrom.retrieve.graph.view import View
from wherefrom.vocab import RDF

Line = dict[str, object]

_MOST_CLASSES, _MOST_EXAMPLES, _MOST_NAMES = 4, 12, 30
_LONGEST_EXAMPLE = 40


class SchemaExcerpt:
    def __init__(
        self, wording: QuestionWords, mentions: Sequence[Mention], lexicon: Lexicon, view: View
    ) -> None:
        self._lexicon, self._schema, self._view = lexicon, lexicon.schema, view
        self.roles: dict[str, Role] = {}
        self._ids: dict[Role, str] = {}
        for term in lexicon.terms:
            base = re.sub(r"\W+", "_", view.label(self._schema.term(term.role))).strip("_") or "term"
            if (
                sum(each.label == term.label and (each.role < 0) == (term.role < 0) for each in lexicon.terms)
                > 1
            ):
                base = re.sub(r"\W+", "_", local_name(self._schema.term(term.role)))
            base = base[0].upper() + base[1:] if term.role < 0 else base[0].lower() + base[1:]
            name = next(
                each
                for n in range(1, len(lexicon.terms) + 2)
                if (each := base + f"_{n}" * (n > 1)) not in self.roles
            )
            self.roles[name], self._ids[term.role] = term.role, name
        found = {node: mention for mention in reversed(mentions) for node in mention.nodes}
        ranked = sorted(found, key=lambda node: -found[node].worth)[:_MOST_NAMES]
        self.nodes: dict[str, Node] = {f"n{number}": node for number, node in enumerate(ranked, 1)}
        self.names = [self._name(name, node) for name, node in self.nodes.items()]
        self.ranked = self._by_relevance(wording)

    def lines(self, roles: Sequence[Role]) -> dict[str, list[Line]]:
        return {
            "classes": [self._class(role) for role in sorted(roles, reverse=True) if role < 0],
            "properties": [self._property(role) for role in sorted(roles) if role >= 0],
        }

    def _by_relevance(self, wording: QuestionWords) -> list[Role]:
        """A term counts by its nearness to the question's words, and by that of the classes that it joins."""
        words = [word.token for word in wording.words if not word.is_function]
        own = {role: self._lexicon.nearness(words, role) for role in self._ids}
        touched = {
            role if role < 0 else role & ~1 for node in self.nodes.values() for role in self._roles_of(node)
        }

        def relevance(role: Role) -> float:
            ends = (role, role + 1) if role >= 0 else ()
            joined = sum(
                max((own.get(each, 0) for each in self._schema.beside(end) if each < 0), default=0)
                for end in ends
            )
            return own[role] + 0.5 * (role in touched) + (0.3 * joined if ends else 0.3)

        return sorted(
            (role for role in own if self._schema.term(role) != RDF.type),
            key=lambda role: (-relevance(role), role),
        )

    def _roles_of(self, node: Node) -> frozenset[Role]:
        outline = self._view.outlines[node]
        return self._schema.roles_of(outline.steps, outline.classes)

    def _name(self, name: str, node: Node) -> Line:
        roles = sorted(
            role for role in self._roles_of(node) if (role if role < 0 else role & ~1) in self._ids
        )
        line: Line = {
            "id": name,
            "plain value" if isinstance(node, Literal) else "name": self._view.label(node),
            "classes": [self._ids[role] for role in roles if role < 0],
            "value of": [self._ids[role - 1] for role in roles if role >= 0 and role % 2],
        }
        return {key: value for key, value in line.items() if value}

    def _class(self, role: Role) -> Line:
        kind = self._schema.term(role)
        below = [
            self._schema.role(each)
            for each in self._schema.subclasses(kind)
            if each != kind and self._schema.has_members(each)
        ]
        line: Line = {"class": self._ids[role], "members": self._schema.nodes(role)}
        line |= {"includes": [self._ids[each] for each in below[:_MOST_EXAMPLES]]} if below else {}
        return line | ({} if self._schema.is_named(role) else {"unnamed": True})

    def _property(self, role: Role) -> Line:
        profile = self._schema.profile(role + 1)
        line: Line = {"property": self._ids[role], "of": self._classes_at(role)}
        if profile.literal:
            is_ordered = profile.look in (NUMBER, YEAR, DATE) and profile.scale
            line["value"] = (
                "ISO date"
                if profile.scale == ISO
                else profile.look
                if is_ordered or profile.look == "boolean"
                else "text"
            )
        else:
            line["value"] = self._classes_at(role + 1) or "a thing"
        few = (
            len(profile.examples) <= _MOST_EXAMPLES
            and self._schema.fan_out(role + 1) > 1
            and not profile.scale
        )
        examples = [node_of(key) for key in profile.examples[: _MOST_EXAMPLES if few else 2]]
        if profile.literal or line["value"] == "a thing":
            named = self._view.index.outlines(each for each in examples if isinstance(each, NamedNode))
            texts = (
                named[each].names[0].text if each in named and named[each].names else self._view.label(each)
                for each in examples
            )
            line["such as"] = [text[:_LONGEST_EXAMPLE] for text in texts]
        return {key: value for key, value in line.items() if value}

    def _classes_at(self, role: Role) -> list[str]:
        return [self._ids[each] for each in self._schema.beside(role) if each < 0][:_MOST_CLASSES]
