"""What each run of a question's words may stand for: a class, a predicate, or nodes that have that name."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import Literal

from wherefrom.index.graph.summary import DATE, YEAR, Role
from wherefrom.language.words import is_unspaced
from wherefrom.model.plan import Node
from wherefrom.retrieve.graph.planner.cues import DIMENSIONS, NOT, NUMERAL, TEXT, Cue
from wherefrom.retrieve.graph.planner.linking import Mention
from wherefrom.retrieve.graph.planner.predicate_match import GraphTerm, Lexicon, root
from wherefrom.retrieve.graph.planner.truths import is_truth
from wherefrom.retrieve.graph.planner.value_kinds import FIRM, PERSON
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS, UNITS, QuestionWords, Word
from wherefrom.retrieve.graph.view import View

Features = list[tuple[str, float]]

CLASS, ATTRIBUTE, RELATION, VALUE, CATEGORY = "class", "attribute", "relation", "value", "category"
KEY = "key"  # a relation that says only which classes it joins. Questions word those otherwise
POOR_GUESS, FAIR_GUESS = 0.38, 0.55  # the cosine between a word and a term
RELATED_VERB = 0.3  # that from which a verb may be about a predicate
_LEAST_COSINE = 0.3
_GENERAL_FIT = 0.6
_WHO = 0.85  # how near people and firms are to it
_SAME = 0.7
_FEW = 40  # values of a property. Among thousands, most small words are the name of something
_NEAREST = 5
_LONGEST_GAP = 2  # function words inside a label
_MOST_GROUPS = 4  # of one name's nodes


@dataclass(frozen=True, eq=False)
class Sense:
    start: int
    end: int
    kind: str
    features: Features
    role: Role = 0  # a class's, or that of a predicate's subjects
    fit: float = 1.0  # how sure it is that the words mean this
    mention: Mention | None = None
    nodes: tuple[Node, ...] = ()
    roles: frozenset[Role] = frozenset()  # that any of the nodes has
    is_meant: bool = False  # the words are not the term's, but near them in meaning
    is_key: bool = False
    has_head: bool = True  # they have the last word of its label
    truth: bool = True  # that they give a property which is true or false: not so for "unpaid"

    @property
    def sort(self) -> str:
        """Its kind, as features name it."""
        return KEY if self.is_key else self.kind


class Senses:
    def __init__(self, wording: QuestionWords, cues: Sequence[Cue], lexicon: Lexicon) -> None:
        self._wording, self._words, self._lexicon = wording, wording.words, lexicon
        self.cued = {place for cue in cues for place in (*range(cue.start, cue.end), cue.adjective)}
        # What is compared with, or searched for, need not be a name.
        self._operands = {
            place
            for cue in cues
            if cue.kind == TEXT or (cue.values and cue.word != NUMERAL)
            for place in range(cue.start, cue.end)
        }
        self._dates = [
            {*range(cue.start, cue.end)}
            for cue in cues
            if any("-" in each[1:] for each in cue.values if cue.kind != TEXT)
        ]
        self._negations = {cue.start for cue in cues if cue.kind == NOT}
        self._units = {cue.end for cue in cues if cue.unit and wording.token(cue.end) in UNITS}
        self._likes = [
            {} if word.is_function and not word.stands_out else self._like(word) for word in self._words
        ]
        self._roots = {found for likes in self._likes for found in likes}

    def of_terms(self, word: Word, names: Sequence[Mention]) -> Iterator[Sense]:
        """Those that begin at this word. Only what is true or false can be denied."""
        for sense in self._of_terms(word, names):
            if sense.end == word.place + 1 and word.place in self._negations:
                continue  # the "no" of "no invoices" is not that of "Invoice No"
            if not self._lexicon.denies(word.token, sense.role):
                yield sense
            elif sense.kind == ATTRIBUTE and is_truth(self._lexicon.schema.profile(sense.role + 1)):
                yield replace(sense, truth=False)

    def _of_terms(self, word: Word, names: Sequence[Mention]) -> Iterator[Sense]:
        spelt = {}
        for found in self._likes[word.place] if not word.is_function else ():
            for term in self._lexicon.with_root(found):
                spelt[term.role] = term
        # The total cost is the "Total Cost", and not the total of the "Parts Cost".
        said = root(self._wording.token(word.place - 1)), root(word.token)
        whole = [term for term in spelt.values() if said in term.names and word.place - 1 in self.cued]
        is_a_value = any(each.whole and each.places == {word.place} for each in names)
        for term in whole or spelt.values():  # "open" is rather the status "Open" than the "Date Opened"
            rival = ("term:a value is exact", is_a_value and word.token not in term.label.split())
            yield from (replace(each, features=[*each.features, rival]) for each in self._spelt(word, term))
        # "Black" is near "colour" because it is one, and does not ask for one.
        is_name = any(word.place in each.places and each.whole and each.quality > 0.5 for each in names)
        if not is_name or self._wording.token(word.place + 1) == "of":
            yield from (each for each in self._meant(word) if each.role not in spelt)
        if not (word.is_function or word.stands_out or word.is_light) and self._lexicon.is_general(
            word.token
        ):
            features = [("general class", 1.0), ("general class:verb", self._wording.is_verb(word.place))]
            yield Sense(word.place, word.place + 1, CLASS, features, self._lexicon.main_role, _GENERAL_FIT)

    def of_names(self, mention: Mention, view: View) -> Iterator[Sense]:
        """One for the nodes of each class, and one for the literals."""
        is_cue = not mention.whole and all(
            each.place in self.cued and not each.stands_out for each in mention.words
        )
        if is_cue or any(mention.places < date for date in self._dates):
            return
        groups: dict[object, list[Node]] = defaultdict(list)
        for node in mention.nodes:
            groups[isinstance(node, Literal), view.outlines[node].classes].append(node)
        start, end = mention.words[0].place, mention.words[-1].place + 1
        schema, own = view.index.schema, set[Role]()
        largest = sorted(groups.values(), key=len, reverse=True)[:_MOST_GROUPS]
        for nodes in sorted(largest, key=lambda each: isinstance(each[0], Literal)):
            outlines = [view.outlines[node] for node in nodes]
            roles = frozenset[Role]().union(*(schema.roles_of(each.steps, each.classes) for each in outlines))
            if isinstance(nodes[0], Literal):  # a row's code is that row, and is not a second way to it
                roles = frozenset(role for role in roles if role - 1 not in own or schema.widest(role) > 1)
            elif mention.whole:
                own |= roles
            is_one_of_few = any(schema.nodes(role) <= _FEW for role in roles if role < 0 or role % 2)
            features = [
                ("name", 1.0),
                ("name:unlikely", 1 - mention.quality),
                ("name:part", not mention.whole),
                (
                    "name:one of a few, in small letters",
                    mention.whole and is_one_of_few and mention.quality > 0.4 and not mention.is_sure,
                ),
                ("name:literal", isinstance(nodes[0], Literal)),
                ("name:several", not mention.whole and len(nodes) > 1),
                ("name:takes cue", any(place in self.cued for place in range(start, end))),
                ("name:part as focus", not mention.whole and start - 1 == self._wording.asking),
                ("name:operand", start in self._operands),
                (
                    "name:small letters before of",
                    self._wording.token(end) == "of" and not mention.words[0].stands_out,
                ),
            ]
            if roles:
                yield Sense(start, end, VALUE, features, 0, mention.quality, mention, tuple(nodes), roles)

    def skipping(self, word: Word, names: Sequence[Mention]) -> Features:
        """What it costs that a plan has nothing for the word."""
        place, lexicon = word.place, self._lexicon
        named = any(place in mention.places and mention.is_sure for mention in names)
        if place in self._operands:
            return []
        if place in self.cued or place in self._units or word.token in _SHARING:
            return [("skip:cued name", float(named and word.stands_out and not word.token.isdigit()))]
        if word.is_function and not (named and word.stands_out):
            return []
        if word.stands_out and not lexicon.is_vocabulary(word.token):
            return [("skip", 1), ("skip:name", 1)]
        beside = self._wording.small_word(place - 1), self._wording.small_word(place + 1)
        is_focus = self._wording.asking == place - 1
        is_listed = "and" in beside or any("," in each.gap for each in self._words[place : place + 2])
        is_own = lexicon.is_vocabulary(word.token) and not word.is_aside
        if (is_own or not word.is_light) and lexicon.names_a_relation(word.token):
            return [("skip", 1), ("skip:relation", 1)]
        is_a_value = any(each.is_only(place) for each in names)
        if word.is_light and not (named and (is_unspaced(word.token) or is_a_value)):
            return [
                ("skip:light", 1),
                (
                    "skip:light value",
                    any(place in each.places and each.whole and each.words[1:] for each in names),
                ),
                ("skip:light focus", is_focus and beside[1] != "of"),
                ("skip:light in a list", is_listed),
                (f"skip={word.stem} before {beside[1]}", 1),
                ("skip:light term", lexicon.is_whole_name(word.token)),
                (f"skip={word.stem}", 1),
            ]
        is_term = lexicon.is_vocabulary(word.token)
        if not named and lexicon.is_general(word.token):
            return [("skip:general", 1)]
        return [
            ("skip", 1),
            ("skip:term", lexicon.is_whole_name(word.token)),
            ("skip:part of term", is_term),
            ("skip:value", named),
            ("skip:a likely value", not named and is_a_value),
            ("skip:verb" if self._wording.is_verb(place) else "skip:noun", 1),
            ("skip:focus", is_focus),
            ("skip:focus, and things have no class", is_focus and lexicon.has_untyped_nodes),
            ("skip:in a list", is_listed),
            ("skip:variant", not is_term and bool(lexicon.like(word.token))),
            (f"skip:after {beside[0]}", 1),
            (f"skip:before {beside[1]}", 1),
            (f"skip={word.stem}", 1),
        ]

    def _like(self, word: Word) -> Mapping[str, float]:
        """With the labels that shorten it to a letter before a later word: "fname" for "first … name"."""
        later = (root(word.token[0] + other.token) for other in self._words[word.place + 1 : word.place + 4])
        short = {found: 0.85 for found in later if len(found) > 3 and any(self._lexicon.with_root(found))}
        short |= dict.fromkeys(self._initials_with(word), 0.85)
        likes = self._lexicon.like(word.token)
        return short | {found: fit for found, fit in likes.items() if fit == 1 or word.place not in self.cued}

    def _initials_with(self, word: Word) -> Iterator[str]:
        """The "WO" of "work orders", if a class is so called."""
        for size in (2, 3):
            for start in range(max(word.place - size + 1, 0), min(word.place, len(self._words) - size) + 1):
                run = self._words[start : start + size]
                initials = "".join(each.token[:1] for each in run)
                if self._lexicon.names_a_class(initials) and not any(each.is_function for each in run):
                    yield root(initials)

    def _kind(self, term: GraphTerm) -> str:
        return (
            CLASS
            if term.role < 0
            else ATTRIBUTE
            if self._lexicon.schema.is_literal(term.role + 1)
            else RELATION
        )

    def _sort(self, term: GraphTerm) -> str:
        return KEY if (kind := self._kind(term)) == RELATION and term.is_plain else kind

    def _spelt(self, first: Word, term: GraphTerm) -> Iterator[Sense]:
        """The first word alone, and the longest run of words that one of the term's names has."""
        found: dict[int, tuple[float, Sense]] = {}
        for name in term.names:
            matched: dict[str, float] = {}
            place, gap = first.place, 0
            while place < len(self._words) and gap <= _LONGEST_GAP:
                word = self._words[place]
                likes = {
                    each: fit
                    for each, fit in self._likes[place].items()
                    if each in name and matched.get(each, 0) < 1
                }
                if place > first.place and "," in word.gap:
                    break
                if likes and not word.is_function:
                    best = max(likes, key=likes.__getitem__)
                    matched[best], gap = likes[best], 0
                    elsewhere = sum(
                        each in self._roots or each in term.owners for each in name if each not in matched
                    )
                    missing = (len(name) - len(matched) - elsewhere) / len(name)
                    fit = min(matched.values()) * (1 - missing / 2)
                    span, kind = self._words[first.place : place + 1], self._sort(term)
                    foreign = sum(each.is_function and each.token not in term.label.split() for each in span)
                    is_verb = len(span) == 1 and self._wording.is_verb(place)
                    features = [
                        (kind, 1.0),
                        (f"{kind}:missing", missing),
                        (
                            f"{kind}:a class is so called",
                            kind != CLASS
                            and len(span) == 1
                            and not is_verb
                            and self._lexicon.names_a_class(word.token),
                        ),
                        (f"{kind}:gap", min(foreign, 2)),
                        (f"{kind}:verb", is_verb),
                        (f"{kind}:verb, not head", is_verb and name[-1] not in matched),
                        ("term:missing", missing),
                        (
                            "term:another is exact",
                            (word.token.removesuffix("s") not in term.label or min(matched.values()) < 1)
                            and self._lexicon.is_label(word.token),
                        ),
                        (
                            "term:another is whole",
                            missing > 0 and len(span) == 1 and self._lexicon.is_whole_name(word.token),
                        ),
                        ("term:elsewhere", elsewhere / len(name)),
                        ("term:lacks head", name[-1] not in matched and name[-1] not in self._roots),
                        ("term:not head", name[-1] not in matched),
                        ("term:variant", min(matched.values()) < 1),
                        ("term:another form", self._unlikeness(span, term)),
                        ("term:more words", len(matched) - 1),
                        ("term:takes cue", any(each.place in self.cued for each in span)),
                        ("term:only cue", all(each.place in self.cued or each.is_function for each in span)),
                        ("term:light", all(each.is_light for each in span)),
                        ("term:stands out", any(each.stands_out for each in span)),
                    ]
                    if fit > found.get(place, (0,))[0]:
                        found[place] = (
                            fit,
                            Sense(
                                first.place,
                                place + 1,
                                self._kind(term),
                                features,
                                term.role,
                                fit,
                                is_key=kind == KEY,
                                has_head=name[-1] in matched,
                            ),
                        )
                elif matched and word.token in ("of", "the", "in", "by", "to", "s", "for", "on", "at", "per"):
                    gap += 1
                else:
                    break
                place += 1
        return (found[place][1] for place in sorted({min(found), max(found)})) if found else iter(())

    def _unlikeness(self, span: Sequence[Word], term: GraphTerm) -> float:
        """In meaning, of a word that is spelt like one of the term's: "customs" is no "customer"."""
        is_own = len(span) > 1 or span[0].token.removesuffix("s") in term.label.split()
        return 0.0 if is_own else max(_SAME - self._lexicon.cosines(span[0].token).get(term.role, _SAME), 0)

    def _meant(self, word: Word) -> Iterator[Sense]:
        lexicon, asks = self._lexicon, self._wording.asks
        is_asking = word.place == self._wording.asking
        follows_how = asks == "how" and word.place - 1 == self._wording.asking
        is_last_about = word.token == "about" and word is self._words[-1]
        meanings = ENGLISH_WORDS["stand_ins"].get(word.token.removesuffix("s"), "").split()
        if follows_how and word.token in DIMENSIONS:
            meanings = list(DIMENSIONS[word.token].of or ())
        if word.is_function and not (meanings and (is_asking or follows_how or is_last_about)):
            return
        if word.place in self.cued or word.stands_out or word.is_aside or word.token in _SHARING:
            return
        if meanings:
            cosines = {term.role: min(lexicon.nearness(meanings, term.role), 0.9) for term in lexicon.terms}
        else:
            cosines = lexicon.cosines(word.token)
        if word.token in ("when", "year", "date") or word is self._wording.period:
            roles = (term.role for term in lexicon.terms if term.role >= 0)
            dated = {role: 0.7 for role in roles if lexicon.schema.profile(role + 1).look in (DATE, YEAR)}
            cosines = dated if word.token == "when" else cosines | dated
        if word.token == "who":  # a node that is asked for is known by its class, or by a relation
            cosines = {role: _WHO for role in cosines if lexicon.kind_of(role) in (PERSON, FIRM)}
        follows_which = self._wording.token(word.place - 1) == "which"
        speech = "verb" if self._wording.is_verb(word.place) else "noun"
        nearest = sorted(cosines.items(), key=lambda item: -item[1])[: _NEAREST * (1 + bool(meanings))]
        for role, cosine in nearest:
            term = lexicon.term(role)
            if cosine >= _LEAST_COSINE and not (role < 0 and lexicon.names_a_class(word.token)):
                in_question = any(
                    each in self._roots for name in term.names for each in name if each not in term.owners
                )
                features = [
                    (self._sort(term), 1.0),
                    ("asked" if word.is_function else "meant", 1.0),
                    ("meant:cosine", cosine),
                    ("meant:behind", nearest[0][1] - cosine),
                    ("meant:is a term", lexicon.is_vocabulary(word.token)),
                    ("meant:is a label", lexicon.is_label(word.token) and not meanings),
                    ("meant:in question", in_question),
                    ("meant:light", word.is_light and not meanings),
                    (
                        f"meant:{speech} for {self._sort(term)}",
                        1.0,
                    ),
                    (f"meant:a loose {self._sort(term)} after which", follows_which and cosine < FAIR_GUESS),
                    ("meant:stand-in", bool(meanings) and not word.is_function),
                    (
                        "meant:general",
                        max(lexicon.generality(word.token) - _LEAST_COSINE, 0) * (not meanings),
                    ),
                ]
                yield Sense(
                    word.place,
                    word.place + 1,
                    self._kind(term),
                    features,
                    role,
                    cosine,
                    is_meant=True,
                    is_key=self._sort(term) == KEY,
                )


_SHARING = frozenset(
    word for name in ("sharing", "adding") for phrase in ENGLISH_WORDS[name] for word in phrase.split()[-1:]
)
