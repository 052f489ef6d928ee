"""Pairs each sentence that could answer with the sentences that lead to it from the question."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from wherefrom.catalog.edges import Source
from wherefrom.language.layout import Kind
from wherefrom.language.words import terms
from wherefrom.retrieve.text.outline import Outline, Sentence, descendants
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.routes import Routes, RouteStep
from wherefrom.retrieve.text.units import Draft, Drafter, Need, can_answer

_MOST = 60
_BEFORE = 2  # sentences, whose topic a sentence may take for granted
_WORDS = 0.3  # what all of the question's words add to a sentence's promise, beside its chunk's cosine


@dataclass(frozen=True)
class Proposal:
    draft: Draft
    row: int  # the chunk that it was found in
    path: list[RouteStep]
    bridges: list[Draft]  # one for each link of the path


def proposals(
    asked: ParsedQuestion,
    found: Routes,
    paths: Mapping[int, list[RouteStep]],
    outline: Outline,
    sources: Mapping[int, Source],
    drafter: Drafter,
) -> Iterator[Proposal]:
    share = asked.weight / max(asked.weight.sum(), 1e-9)
    promise: dict[Sentence, tuple[float, int]] = {}
    for row in paths:
        of_chunk = asked.nearness[row] + found.ends.get(row, 0)
        for sentence in filter(can_answer, (each.head or each for each in outline.sentences[row])):
            promise.setdefault(sentence, (of_chunk + _WORDS * share @ asked.terms_in(sentence.text), row))
    ways: dict[int, list[Draft]] = {}
    for sentence in sorted(promise, key=lambda each: -promise[each][0])[:_MOST]:
        row = promise[sentence][1]
        if row not in ways:
            ways[row] = [drafter.draft(_bridge(asked, outline, step)) for step in paths[row][1:]]
        title = sources[row].origin.title
        head = f"{title} {sources[row].origin.section or ''}"
        way = (
            (paths[row], ways[row]) if _adds(asked, ways[row], sentence, head) else ([RouteStep(row, 0)], [])
        )
        if way[1] and _leaves_its_own(asked, way[1], sentence, outline):
            continue
        for draft in drafter.drafts(sentence):
            if any(
                unfit(asked, draft, head) for unfit in (_is_list_wanted, _is_item_wanted, _cuts_what_is_asked)
            ):
                continue
            # A PDF may print its title above its first clause.
            draft.needs = {
                each: need for each, need in draft.needs.items() if each.text != title or each is sentence
            }
            if link := _link_in_paragraph(asked, draft, head):
                drafter.add_if_room(draft, [link], Need.ANTECEDENT)
            yield Proposal(draft, row, *way)


def _leaves_its_own(
    asked: ParsedQuestion, bridges: list[Draft], sentence: Sentence, outline: Outline
) -> bool:
    """Whether the way to a sentence adds only a name of the question's, from a document that says much the
    same itself, as one contract has the clauses of another."""
    document, start = asked.index.document, bridges[0].core.row
    names = asked.terms_in(" ".join(each.core.text for each in bridges)) & asked.is_proper
    # A line that is set as a title states no link.
    stated = (
        each.core.text for each in bridges if each.core.is_ended or each.core.paragraph.kind != Kind.TEXT
    )
    added = asked.terms_in(" ".join(stated)) & ~asked.is_proper & ~asked.terms_in(sentence.paragraph.text)
    if added.any() or asked.strength[names][:, document == document[sentence.row]].any(axis=1).all():
        return False
    said = _letters(sentence)
    own = (each for row, its in outline.sentences.items() if document[row] == document[start] for each in its)
    return any(2 * len(said & _letters(each)) >= len(said | _letters(each)) for each in own)


def _letters(sentence: Sentence) -> set[str]:
    return {each for each in terms(sentence.text) if each.isalpha()}


def _is_list_wanted(asked: ParsedQuestion, draft: Draft, head: str) -> bool:
    """Whether it is one item, of a list whose lead-in has all that is asked. No item is then the answer."""
    lead_ins = [each.text for each, need in draft.needs.items() if need == Need.LEAD_IN and each.introduces]
    is_one_item = draft.omitted and not draft.is_list and lead_ins and not asked.divisions
    return bool(is_one_item and asked.terms_in(" ".join([head, *lead_ins])).all())


def _is_item_wanted(asked: ParsedQuestion, draft: Draft, head: str) -> bool:
    """Whether it is a list that nothing introduces, of which only one item has to do with the question. The
    others would lend it their amounts and names."""
    if not draft.is_list or draft.core.introduces or draft.core.paragraph.kind != Kind.ITEM:
        return False
    bearing = {each.paragraph for each in draft.needs if asked.terms_in(each.text).any()}
    return len(bearing) == 1 and not asked.terms_in(head).any()


def _cuts_what_is_asked(asked: ParsedQuestion, draft: Draft, head: str) -> bool:
    """Whether it is the start of a long list, and the question is about an item that is left out."""
    if not draft.is_cut:
        return False
    lacks = ~asked.terms_in(" ".join([head, *(each.text for each in draft.needs)]))
    return any(asked.terms_in(item.text)[lacks].any() for item in descendants(draft.core.paragraph.children))


def _adds(asked: ParsedQuestion, bridges: list[Draft], sentence: Sentence, head: str) -> bool:
    """Whether the way to a sentence has a word of the question that the sentence lacks. If its first
    sentence has them all, there was no need to go on."""
    if bridges and asked.terms_in(bridges[0].core.text).all():
        return False
    said = asked.terms_in(head) | asked.terms_in(sentence.text)
    return any(((asked.strength[:, bridge.core.row] > 0) & ~said).any() for bridge in bridges)


def _bridge(asked: ParsedQuestion, outline: Outline, step: RouteStep) -> Sentence:
    """The sentence with the link's name or, if the title has it, the one nearest the question."""
    assert step.source is not None and step.place is not None
    passages, own = asked.index.passages, outline.sentences[step.source]
    number = int(passages.word_sentence[passages.word_starts[step.source] + step.place])
    found = own[number - 1] if number else max(own, key=lambda each: asked.weight @ asked.terms_in(each.text))
    return found.head or found


def _link_in_paragraph(asked: ParsedQuestion, draft: Draft, head: str) -> Sentence | None:
    """The sentence of its paragraph that shares a name with it or comes just before, and has words of the
    question that it lacks: "Lena Maro is the treasurer", for "Lena Maro was born in Tarnby". Each must have a
    word that the other lacks, or any sentence could pass for an answer on the strength of its neighbour."""
    core = draft.core
    if len(core.paragraph.sentences) < 2 or core.paragraph.kind == Kind.ROW:
        return None
    names = asked.other_names_in(core.text) - asked.other_names_in(head)
    missing = asked.weight * ~asked.terms_in(head)
    for sentence in draft.needs:
        missing = missing * ~asked.terms_in(sentence.text)
    linked = [each for each in core.paragraph.sentences if names & asked.other_names_in(each.text)]
    own = core.paragraph.sentences
    linked += own[: own.index(core)][::-1][:_BEFORE]
    link = max(linked, key=lambda each: missing @ asked.terms_in(each.text), default=None)
    if link and missing @ asked.terms_in(link.text) > 0:
        return link if (asked.terms_in(core.text) & ~asked.terms_in(f"{head} {link.text}")).any() else None
    return None
