"""Plans that have a term for every word, and yet take one of the words for something else than it says."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, product

from wherefrom.index.graph.summary import DATE, NUMBER
from wherefrom.language.english import PREPOSITIONS
from wherefrom.language.words import stem
from wherefrom.model.plan import ABSENT, AVERAGE, COUNT, REQUIRED, SUM, Plan, Step
from wherefrom.retrieve.graph.crossing_sources import StoppedError
from wherefrom.retrieve.graph.denials import is_no
from wherefrom.retrieve.graph.planner.cues import DIMENSIONS, EXTREME
from wherefrom.retrieve.graph.planner.fit import guesses
from wherefrom.retrieve.graph.planner.predicate_match import root
from wherefrom.retrieve.graph.planner.search import ProposedPlan, Search
from wherefrom.retrieve.graph.planner.senses import (
    ATTRIBUTE,
    CLASS,
    FAIR_GUESS,
    POOR_GUESS,
    RELATED_VERB,
    RELATION,
)
from wherefrom.retrieve.graph.planner.value_kinds import MONEY, PERSON
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS
from wherefrom.retrieve.graph.running import Run
from wherefrom.retrieve.graph.view import View

_PRICES, _SIZES = DIMENSIONS["cheap"].of or (), DIMENSIONS["large"].of
_REPEATED = 1.5  # rows for each name; namesakes alone give fewer


def misreadings(search: Search, best: ProposedPlan) -> Iterator[str]:
    for find in (
        _another_measure,
        _a_narrower_class,
        _an_unstated_subclass,
        _another_label,
        _another_count,
        _a_count_of_other_things,
        _a_whole_for_its_part,
        _rows_for_people,
        _a_loose_guess,
        _an_idle_verb,
        _a_verb_reversed,
        _a_state_for_a_gap,
        _a_sum_of_what_is_shared,
        _one_of_two_ways,
        _kinds_for_things,
        _a_part_of_the_amount,
    ):
        yield from find(search, best)


def rules_nothing_out(plan: Plan, view: View) -> str | None:
    """Every product is "the item of no order" if orders reach products only by way of their lines."""
    tested = {plan.ruled_out_by(each.column.thing) for each in plan.all_conditions()}
    for number, thing in enumerate(plan.things):
        is_a_path = thing.kind or any(each.parent == number for each in plan.things)
        if thing.presence == ABSENT and is_a_path and number not in tested:
            things = (*plan.things[:number], thing._replace(presence=REQUIRED), *plan.things[number + 1 :])
            with suppress(StoppedError):  # there are too many to go through, so there are some
                if is_no(Run(Plan(things), view, 1)):
                    return "the closest query rules out what the graph never states of anything"
    return None


def one_for_all(best: ProposedPlan, rival: ProposedPlan) -> bool:
    """The customer with the highest balance may be the one whose invoices add up to most, unless the question
    speaks of a single invoice."""
    draft, order = best.draft, best.draft.order
    if (
        not (order and draft.top)
        or order.aggregate
        or not rival.plan.order
        or rival.plan.order.aggregate != SUM
    ):
        return False
    slot = draft.slots[order.thing]
    return all(ref.thing != slot.parent for ref in draft.refs)


def _another_measure(search: Search, best: ProposedPlan) -> Iterator[str]:
    """The "tickets sold" are not what a ticket costs, nor does a "record count" say what is popular."""
    wording, draft, lexicon = search.wording, best.draft, search.lexicon
    column = draft.order or next(iter(draft.columns), None)
    roles = [role - 1 for role in draft.slots[column.thing].roles if role > 0 and role % 2] if column else []
    if not (column and roles and lexicon.knows_meanings) or column.aggregate == COUNT:
        return
    senses = [ref.sense for ref in draft.refs if ref.thing == column.thing and ref.sense]
    look = lexicon.schema.profile(roles[0] + 1).look
    if look not in (NUMBER, DATE) or any(each.has_head for each in senses):
        return
    start = wording.asking or 0
    graded = [(wording.token(cue.end - 1), cue.dimension.of) for cue in search.cues if cue.kind == EXTREME]
    is_priced = wording.tokens[start : start + 3] in (("how", "much", "is"), ("how", "much", "are"))
    is_money = lexicon.kind_of(roles[0]) == MONEY or lexicon.nearness(_PRICES, roles[0]) >= FAIR_GUESS
    if not is_money and (is_priced or any(of == _PRICES for _, of in graded)):
        yield f"the closest query takes “{lexicon.term(roles[0]).label}” for a price"
    for word, of in graded:
        if of == _SIZES and look == DATE:
            yield f"the closest query takes “{word}” of a date"
        if of == () and not senses and lexicon.nearness([word], roles[0]) < POOR_GUESS:
            yield f"nothing in the graph's closest query matches “{word}”"


def _a_narrower_class(search: Search, best: ProposedPlan) -> Iterator[str]:
    """The "venues" are not just the music venues, where others are stated only to be places."""
    schema, draft = search.lexicon.schema, best.draft
    for ref in draft.refs:
        if (
            ref.kind == CLASS
            and ref.sense
            and not ref.sense.is_meant
            and draft.slots[ref.thing].named is None
        ):
            role, term = ref.sense.role, search.lexicon.term(ref.sense.role)
            is_part = dict(ref.sense.features).get("term:missing")
            wider = (each for each in schema.beside(role) if each < 0 and role in schema.stated_as(each))
            if is_part and any(
                each in schema.stated_as(each) and schema.share(each, role) < 1 for each in wider
            ):
                said = search.wording.written(ref.start, ref.end)
                yield f"“{said}” may take in more than the class “{term.label}”"


def _an_unstated_subclass(search: Search, best: ProposedPlan) -> Iterator[str]:
    """A graph that uses a public vocabulary seldom has its axioms, by which a music event is an event."""
    lexicon, schema = search.lexicon, search.lexicon.schema
    for slot in best.draft.slots:
        if slot.kind is None or slot.kind >= 0 or slot.named:
            continue
        term = lexicon.term(slot.kind)
        own = {each for each in schema.beside(slot.kind) if each >= 0 and not lexicon.is_basic(each)}
        for other in lexicon.with_root(root(term.label.rpartition(" ")[2])):
            if (
                other.role < 0
                and other.label.endswith(f" {term.label}")
                and schema.share(other.role, slot.kind) < 1
                and own & schema.beside(other.role).keys()
                and all(each in schema.beside(other.role) for each in slot.roles if each >= 0)
            ):
                yield f"the graph does not say whether “{other.label}” is a subclass of “{term.label}”"


def _another_label(search: Search, best: ProposedPlan) -> Iterator[str]:
    """The "net value" is not the "Net Price" beside a "Net Value", nor is "unpaid" whether it is paid."""
    wording, lexicon = search.wording, search.lexicon
    for ref in best.draft.refs:
        if ref.kind == ATTRIBUTE and ref.sense and (ref.sense.is_meant or not ref.sense.has_head):
            said, own = " ".join(wording.tokens[ref.start : ref.end + 1]), lexicon.term(ref.sense.role).label
            others = lexicon.with_root(root(wording.token(ref.end)))
            if said != own and any(each.role >= 0 and each.label == said for each in others):
                yield f"the closest query has “{own}” for “{said}”"
        if not ref.truth and ref.thing not in best.draft.tested():
            yield f"the closest query makes no condition of “{wording.written(ref.start, ref.end)}”"


def _another_count(search: Search, best: ProposedPlan) -> Iterator[str]:
    """How many orders were created is not by how many people, and a "number of employees" is not one."""
    draft, schema, wording = best.draft, search.lexicon.schema, search.wording
    if [each.aggregate for each in draft.columns] != [COUNT] or not draft.slots[draft.columns[0].thing].roles:
        return
    counted = draft.columns[0].thing
    role = draft.slots[counted].roles[0]
    for noun, after in pairwise(each for each in draft.refs if each.sense):
        is_asked = noun.kind == CLASS and wording.token(noun.start - 1) == "many" and after.start > noun.end
        if is_asked and after.thing == counted and schema.is_literal(role) and schema.widest(role) > 1:
            yield "the closest query counts other things than those that are asked about"
    own = [ref.sense for ref in draft.refs if ref.thing == counted and ref.sense]
    for term in (search.lexicon.term(each.role) for each in own if each.kind == RELATION):
        if (
            not any(each.has_head or each.is_meant for each in own)
            and wording.token(own[0].start - 1) == "many"
        ):
            yield f"the closest query counts each “{term.label}”"
    if best.features.get("count:of one") and not schema.is_named(role) and schema.properties(role, NUMBER):
        yield "the closest query counts the node that holds a number, and does not give that number"


def _a_count_of_other_things(search: Search, best: ProposedPlan) -> Iterator[str]:
    """A "download count" says how many downloads there are, and not how many of anything else."""
    lexicon, said = search.lexicon, set(map(root, search.wording.tokens))
    for column in best.draft.columns if best.features.get("count:as a quantity") else ():
        for role in filter(lexicon.schema.is_literal, best.draft.slots[column.thing].roles):
            term = lexicon.term(role - 1)
            *counted, last = term.label.split()
            if counted and last == "count" and root(counted[-1]) not in said | term.owners:
                yield f"the closest query gives the “{term.label}”"


def _a_whole_for_its_part(search: Search, best: ProposedPlan) -> Iterator[str]:
    """How much of the budget is spent is not the budget."""
    wording, draft, start = search.wording, best.draft, search.wording.asking or 0
    if wording.tokens[start : start + 3] == ("how", "much", "of") and len(draft.columns) == 1:
        own = [ref.sense for ref in draft.refs if ref.thing == draft.columns[0].thing and ref.sense]
        spelt = [each for each in own if not each.is_meant]
        if spelt and (verb := next((each for each in own if each.start >= spelt[-1].end), None)):
            yield f"nothing in the graph's closest query matches “{wording.written(verb.start, verb.end)}”"


def _rows_for_people(search: Search, best: ProposedPlan) -> Iterator[str]:
    """How many people is not how many rows, where each person has several."""
    lexicon, wording, draft = search.lexicon, search.wording, best.draft
    place = (wording.asking or 0) + 2
    is_asked = wording.token(place - 1) == "many" and stem(wording.token(place)) == stem("person")
    if is_asked and lexicon.is_one_table and place not in draft.taken():
        counted = (draft.slots[each.thing].roles for each in draft.columns if each.aggregate == COUNT)
        people = [each.role + 1 for each in lexicon.terms if lexicon.kind_of(each.role) == PERSON]
        repeats = people and all(lexicon.schema.fan_out(each) > _REPEATED for each in people)
        if repeats and any(not any(map(lexicon.schema.is_literal, roles)) for roles in counted):
            yield "the closest query counts rows, of which one person may have several"


def _a_loose_guess(search: Search, best: ProposedPlan) -> Iterator[str]:
    """All verbs of time are near each other, so "published" may not pick "modified" from several dates. Nor
    is a verb guessed for a "who" that it leads to no person."""
    schema = search.lexicon.schema
    for guess in (each for each in guesses(search, best) if each.fit < FAIR_GUESS and each.role >= 0):
        dates = schema.properties(guess.role, DATE)
        is_a_date = (
            guess.role in dates
            and len(dates) > 1
            and search.lexicon.is_vocabulary(search.wording.token(guess.start))
        )
        is_a_deed = (
            guess.start - 1 == search.wording.asking and best.features.get("who:no agent", 0) > FAIR_GUESS
        )
        if is_a_date or (is_a_deed and guess.kind == RELATION):
            said = search.wording.written(guess.start, guess.end)
            yield f"nothing in the graph's closest query quite matches “{said}”"


def _an_idle_verb(search: Search, best: ProposedPlan) -> Iterator[str]:
    """Who owns the maker is not the maker, and who approved an invoice is not just anyone on it."""
    wording, draft = search.wording, best.draft
    if wording.asks != "who" or wording.asking is None or len(draft.columns) != 1:
        return
    place, shown = wording.asking + 1, draft.columns[0].thing
    verb = next(
        (each for each in draft.refs if each.start == place and each.sense and each.sense.is_meant), None
    )
    if verb and wording.token(wording.asking) == "who":
        is_its_object = wording.token(place + 1) == "the" and any(
            each.start == place + 2 and each.thing == shown for each in draft.refs
        )
        is_unmet = verb.kind == CLASS and verb.thing != shown and search.nearness(place, draft) < RELATED_VERB
        if is_its_object or is_unmet:
            yield f"nothing in the graph's closest query matches “{wording.written(place, place + 1)}”"


def _a_verb_reversed(search: Search, best: ProposedPlan) -> Iterator[str]:
    """Who works for Ann, or with her, is not whom Ann works for."""
    senses = [each.sense for each in best.draft.refs if each.kind == RELATION and each.sense]
    if len(senses) == 1 and all(best.features.get(f"against:plain:{side}") for side in ("before", "after")):
        verb, *rest = search.lexicon.term(senses[0].role).label.split() or [""]
        if rest and rest[-1] in PREPOSITIONS - {"by"} and search.wording.token(senses[0].start) == verb:
            yield "the closest query has a relation the other way round"


def _a_state_for_a_gap(search: Search, best: ProposedPlan) -> Iterator[str]:
    """What is "not closed" does not lack a "Close Date", if everything has one."""
    draft, schema = best.draft, search.lexicon.schema
    for number, slot in enumerate(draft.slots):
        own = [ref.sense for ref in draft.refs if ref.thing == number and ref.sense]
        if slot.presence != ABSENT or slot.parent is None or number in draft.tested() or not own:
            continue
        is_a_cell = schema.is_literal(slot.step ^ 1) and schema.profile(slot.step ^ 1).look != NUMBER
        is_filled = is_a_cell and schema.share(draft.slots[slot.parent].roles[0], slot.step) == 1
        if is_filled and not any(each.has_head and not each.is_meant for each in own):
            label = search.lexicon.term(slot.step).label
            yield f"the closest query looks for a missing “{label}”, which everything has"


def _a_sum_of_what_is_shared(search: Search, best: ProposedPlan) -> Iterator[str]:
    """The fees of some permits are not those of their types, each taken once."""
    draft, schema = best.draft, search.lexicon.schema
    said = {ref.thing for ref in draft.refs if ref.kind in (CLASS, RELATION)}
    for column in (each for each in draft.columns if each.aggregate in (SUM, AVERAGE)):
        owner = next(draft.edges(column.thing))[1]
        for step, far in draft.edges(owner) if owner not in said else ():
            if (
                far in said
                and schema.term(step) in schema.references
                and step % 2
                and schema.widest(step) > 1
            ):
                yield "the closest query takes a value once, though several rows refer to it"


def _one_of_two_ways(search: Search, best: ProposedPlan) -> Iterator[str]:
    """Where a "From Port" and a "To Port" both lead to ports, a word must say which is meant."""
    lexicon, schema, said = search.lexicon, search.lexicon.schema, set(search.wording.tokens)
    used = {slot.step & ~1 for slot in best.draft.slots[1:]}
    keys = {schema.role(Step(column, True)): each.key for column, each in schema.references.items()}
    for role, twin in product(used & keys.keys(), keys.keys() - used):
        if keys[role] == keys[twin] and schema.share(role, twin):
            own, other = ({*lexicon.term(each).label.split()} for each in (role, twin))
            if (own ^ other) <= PREPOSITIONS and (said & (other - own) or not said & (own - other)):
                labels = (lexicon.term(each).label for each in (role, twin))
                yield "the closest query has “{}”, and may need “{}”".format(*labels)


def _kinds_for_things(search: Search, best: ProposedPlan) -> Iterator[str]:
    """The number of jobs is not that of the values of "Job Type"."""
    draft, schema = best.draft, search.lexicon.schema
    counted = {each.thing for each in (*draft.columns, draft.order) if each and each.aggregate == COUNT}
    for thing in counted if not search.wording.places("distinct") else ():
        own = [ref.sense for ref in draft.refs if ref.thing == thing and ref.sense and ref.kind == ATTRIBUTE]
        label = search.lexicon.term(own[0].role).label if own else ""
        is_a_kind = label.rpartition(" ")[2] in ENGLISH_WORDS["kinds"]
        if is_a_kind and not any(each.has_head for each in own) and schema.widest(own[0].role + 1) > 1:
            yield f"the closest query counts each “{label}” once"


def _a_part_of_the_amount(search: Search, best: ProposedPlan) -> Iterator[str]:
    """The "parts cost" is not the whole of the "Total Cost"."""
    wording = search.wording
    for ref, head in pairwise(best.draft.refs):
        if ref.sense and head.sense and ref.end == head.start and ref.thing == head.thing:
            word = wording.words[ref.start]
            are_nouns = not (
                word.is_function or word.is_light or any(map(wording.is_verb, (ref.start, head.start)))
            )
            is_amount = search.lexicon.kind_of(head.sense.role) == MONEY and not head.sense.is_meant
            if are_nouns and is_amount and ref.sense.is_meant and ref.sense.fit < FAIR_GUESS:
                yield f"nothing in the graph's closest query matches “{word.written}”"
