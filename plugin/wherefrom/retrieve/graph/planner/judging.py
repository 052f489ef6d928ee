"""Has the judge read the best plans against the question, as a whole and not word by word."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pyoxigraph import NamedNode

from wherefrom.index.graph.vocabularies import NAMES
from wherefrom.inference.cross_encoders import PlanJudge
from wherefrom.language.tables import CAMEL_HUMP
from wherefrom.language.words import terms
from wherefrom.model.plan import ABSENT, Node, Plan
from wherefrom.retrieve.graph.answers import named_by
from wherefrom.retrieve.graph.describing import ONE_OF, PlanWords
from wherefrom.retrieve.graph.planner.search import ProposedPlan
from wherefrom.retrieve.graph.planner.subjects import LEFT_OUT
from wherefrom.retrieve.graph.view import View

_MOST = 4  # plans
_BEHIND = 4.0  # the most that one may be, by the search's score
_SAY = 0.6  # what the judge's log odds count for beside that score


def judged(
    question: str, proposals: Sequence[ProposedPlan], view: View, judge: PlanJudge
) -> list[ProposedPlan]:
    """Best first. A plan that is not read stays behind those that are."""
    read = contending(proposals)
    verdicts = judge.scores(question, [as_read(each.plan, question, view) for each in read])
    # It is poor at telling whether a further column is wanted, so it does not take one away.
    fewer = (
        verdict
        for each, verdict in zip(read[1:], verdicts[1:], strict=True)
        if _is_part(each.plan, read[0].plan, view)
    )
    verdicts[0] = max([verdicts[0], *fewer])
    found = [
        replace(each, score=each.score + _SAY * verdict, verdict=verdict)
        for each, verdict in zip(read, verdicts, strict=True)
    ]
    rest = (replace(each, score=each.score + _SAY * min(verdicts)) for each in proposals[len(read) :])
    return [*sorted(found, key=lambda each: -each.score), *rest]


def contending(proposals: Sequence[ProposedPlan]) -> list[ProposedPlan]:
    """Two cores read two in the time of one, so the runner-up contends. None does where the best leaves out
    a part of the question, since the judge would take any further column for that."""
    if proposals and proposals[0].features.get(LEFT_OUT):
        return [proposals[0]]
    others = (each for each in proposals[2:_MOST] if each.score > proposals[0].score - _BEHIND)
    return [*proposals[:2], *others]


def _is_part(part: Plan, whole: Plan, view: View) -> bool:
    """Whether it shows some of the columns of the same rows."""

    def rows(plan: Plan) -> object:
        tests = {(each.operator, each.operand) for each in plan.all_conditions()}
        absent = {each.step for each in plan.things if each.presence == ABSENT}
        return tests, absent, plan.order and plan.things[plan.order.thing].step, plan.descending, plan.top

    if any(each.aggregate for plan in (part, whole) for each in plan.all_columns()) or not part.columns:
        return False
    own, other = ({*PlanWords(plan, view).headings()} for plan in (part, whole))
    return own < other and rows(part) == rows(whole)


def as_read(plan: Plan, question: str, view: View) -> str:
    """With the question's own name for whatever has several, since the judge cannot know them for one."""
    asked = set(terms(question))

    def call(node: Node) -> str:
        label = view.label(node)
        if not isinstance(node, NamedNode):
            return label
        own = label, *(each.text for each in (*view.names(node), *NAMES.get(node, ())))
        names = [CAMEL_HUMP.sub(" ", each) for each in own]
        return next((each for each in names if terms(each) and asked.issuperset(terms(each))), names[0])

    view.look_at(named_by(plan))
    return re.sub(f"(?<= ){ONE_OF}", "", PlanWords(plan, view, call).reading())
