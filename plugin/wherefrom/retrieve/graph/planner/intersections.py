"""Reads "both A and B" of one value as two matches, one for each, that share what is shown."""

from collections.abc import Iterator

from wherefrom.index.graph.schema import GraphSchema
from wherefrom.model.plan import AMONG, REQUIRED, Column, Condition
from wherefrom.retrieve.graph.planner.drafts import Clause, PlanDraft
from wherefrom.retrieve.graph.planner.senses import VALUE, Features
from wherefrom.retrieve.graph.planner.words import QuestionWords


def intersections(
    draft: PlanDraft, wording: QuestionWords, schema: GraphSchema
) -> Iterator[tuple[Features, PlanDraft]]:
    """The draft as it is, and with the way from its first column to such a value made twice."""
    pair = next(_pairs(draft, wording), None)
    both = "both" in wording.tokens or "also" in wording.tokens
    yield [("both:as one match", pair is not None and both)], draft
    if pair is None or not draft.columns:
        return
    one, other = pair
    tested = one.alternatives[0].column.thing
    way = draft.between(draft.columns[0].thing, tested)
    if len(way) < 2 or any(draft.slots[each].presence != REQUIRED for each in way):
        return
    steps = draft.steps(way[0], tested)
    # From the thing that a shown value belongs to, if that can have several; else from the value.
    first = int(schema.is_literal(steps[0]) and any(schema.widest(step) > 1 for step in steps[1:]))
    doubled, at = draft, way[first]
    for step, original in zip(steps[first:], way[first + 1 :], strict=True):
        doubled, at = doubled.grown(at, step), len(doubled.slots)
        doubled = doubled.with_slot(at, doubled.slots[at]._replace(kind=draft.slots[original].kind))
    kept = [each for each in draft.clauses if each.alternatives[0].column != Column(tested)]
    moved = Clause(other.start, (other.alternatives[0]._replace(column=Column(at)),))
    features: Features = [
        ("both:as two matches", 1),
        ("both:said", both),
        ("both:after of", wording.token(one.start - 1) == "of"),
        ("both:of a value", schema.is_literal(steps[first])),
        ("both:contradiction mended", one.alternatives[0].operator != AMONG),
    ]
    yield features, doubled._replace(clauses=(*kept, one, moved))


def _pairs(draft: PlanDraft, wording: QuestionWords) -> Iterator[tuple[Clause, Clause]]:
    """Two conditions on one thing that "and" joins."""
    for thing in sorted(draft.tested()):
        clauses = [each for each in draft.clauses if each.alternatives[0].column == Column(thing)]
        if not clauses or any(len(each.alternatives) > 1 for each in clauses):
            continue
        if len(clauses) == 1 and clauses[0].alternatives[0].operator == AMONG:
            names = (ref for ref in draft.refs if ref.kind == VALUE and ref.thing == thing)
            clauses = [
                Clause(ref.start, (Condition(Column(thing), AMONG, ref.sense.nodes),))
                for ref in names
                if ref.sense
            ]
        if len(clauses) == 2 and {"and", "also", "well"} & {
            *wording.tokens[clauses[0].start : clauses[1].start]
        }:
            yield clauses[0], clauses[1]
