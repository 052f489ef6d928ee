"""Groups dates by the year, month or day that a question asks for."""

from dataclasses import replace

from wherefrom.index.graph.schema import GraphSchema
from wherefrom.index.graph.summary import DATE, ISO, YEAR
from wherefrom.model.plan import PERIODS, Plan
from wherefrom.retrieve.graph.checking import profile_of
from wherefrom.retrieve.graph.planner.words import QuestionWords


def by_period(plan: Plan, wording: QuestionWords, schema: GraphSchema) -> Plan:
    """With one group for all the dates of a year, if the question says "each year"."""
    period = wording.period.token if wording.period else ""
    if period not in PERIODS or len(dates := _dates(plan, schema)) != 1:
        return plan
    profile = profile_of(plan, dates[0], schema)
    is_cut = profile.look == DATE and profile.scale == ISO
    return replace(plan, periods=((dates[0], period),)) if is_cut else plan


def unkept_period(wording: QuestionWords, plan: Plan, schema: GraphSchema) -> str | None:
    """One that is asked for, where the groups are of whole dates or years: no plan finds a date's week."""
    period = wording.period.token if wording.period else None
    dates = _dates(plan, schema)
    if wording.period and wording.token(wording.period.place - 1) == "per":  # "orders per month" are no dates
        dates = dates or [each.thing for each in plan.columns if not each.aggregate]
    looks = {profile_of(plan, thing, schema).look for thing in dates} & {DATE, YEAR}
    is_kept = plan.periods or not looks or (period, looks) in (("year", {YEAR}), ("day", {DATE}))
    return None if is_kept else period


def relative_day(wording: QuestionWords, plan: Plan, schema: GraphSchema) -> str | None:
    """The word "today" is idle, unless the plan has a date that it may be."""
    is_dated = any(profile_of(plan, thing, schema).look == DATE for thing in range(len(plan.things)))
    return next((wording.token(place) for place in wording.places("relative_days") if is_dated), None)


def _dates(plan: Plan, schema: GraphSchema) -> list[int]:
    """Those that part the groups."""
    aggregated = {each.thing for each in plan.all_columns() if each.aggregate}
    keys = (each.thing for each in plan.columns if aggregated and each.thing not in aggregated)
    profiles = {thing: profile_of(plan, thing, schema) for thing in keys}
    return [thing for thing, profile in profiles.items() if profile.literal and profile.look in (DATE, YEAR)]
