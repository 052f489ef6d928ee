"""Asks for a plan, and once more with the error if it is wrong."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

from wherefrom.inference.chat.errors import ReplyError
from wherefrom.inference.chat.errors import excerpt as shortened
from wherefrom.inference.chat.model import Model, WorkLog
from wherefrom.inference.chat.prompts import Request
from wherefrom.model.calls import Work
from wherefrom.model.edges import Limits
from wherefrom.retrieve.graph.crossing_sources import StoppedError
from wherefrom.retrieve.graph.llm.excerpt import SchemaExcerpt
from wherefrom.retrieve.graph.llm.replies import PlanError, plan_of
from wherefrom.retrieve.graph.planner.periods import by_period
from wherefrom.retrieve.graph.planner.planning import Planned, named_in
from wherefrom.retrieve.graph.planner.search import Search
from wherefrom.retrieve.graph.running import Run
from wherefrom.retrieve.graph.view import View

_PROMPT = "kg-query-plan"
_MOST_TERMS = 200
_FOR_A_RETRY = 0.75  # of the context is filled at first
_LONGEST_REPLY = 2000  # characters that are sent back


def plan_by_model(
    model: Model, question: str, search: Search, view: View, limits: Limits, local: Callable[[], Planned]
) -> tuple[Planned, Work]:
    """If the model gives no plan that can be used, the `local` one is taken, and the work says why."""
    excerpt, log = SchemaExcerpt(search.wording, search.mentions, search.lexicon, view), WorkLog()
    nothing = Planned(None, named=named_in(search))

    def request(terms: int, reply: str = "", error: str = "") -> Request:
        values = {"query": question, "names": excerpt.names, "reply": reply, "error": error}
        return model.prompts.render(_PROMPT, {**excerpt.lines(excerpt.ranked[:terms]), **values})

    counts = range(1, min(len(excerpt.ranked), _MOST_TERMS) + 1)
    terms = bisect_right(counts, _FOR_A_RETRY * model.budget, key=lambda count: request(count).tokens)
    reply = error = ""
    for _ in range(2 if terms else 0):
        try:
            value = log.run(model, request(terms, reply, error)).value
            if isinstance(value, dict) and value.get("unanswerable"):
                reason = shortened(str(value["unanswerable"]))
                return replace(
                    nothing, doubt=f"the model found no query of the graph for it: {reason}"
                ), log.work
            plan = by_period(plan_of(value, excerpt, view), search.wording, view.index.schema)
            return replace(nothing, run=Run(plan, view, limits.max_rows)), log.work
        except (PlanError, ReplyError, StoppedError) as cause:
            log.dropped.append(f"call {len(log.calls)} was not used: {cause}")
            if not log.calls or log.calls[-1].finish_reason == "length":
                break
            reply, error = log.calls[-1].reply[-_LONGEST_REPLY:], str(cause)
    log.dropped.append(
        "the local planner was used" + ("" if terms else ", as the graph's terms do not fit the context")
    )
    return local(), log.work
