"""Finds the chunks that share a name with one chunk, and describes each such link."""

from dataclasses import dataclass

import numpy as np

from wherefrom.index.arrays import Array, best_of_each, find, ranges
from wherefrom.index.text.index import TextIndex
from wherefrom.index.text.names import NameForm, phrases, word
from wherefrom.index.text.passages import Role
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.route_weights import Features

_MOST_POSTINGS = 300  # of one name; those that are about it come first
_LONGEST_PHRASE = 7
_UNMARKED = len(NameForm)  # the form of a phrase that the extractor did not take for a name


@dataclass(frozen=True)
class Links:
    rows: Array
    keys: Array  # positions in TextIndex.keys
    places: Array  # the word of the source at which the name is written
    features: Features

    def take(self, chosen: Array) -> "Links":
        features = {name: values[chosen] for name, values in self.features.items()}
        return Links(self.rows[chosen], self.keys[chosen], self.places[chosen], features)


@dataclass(frozen=True)
class _Names:
    """Those of one chunk that the index has, each once."""

    key: Array
    form: Array
    role: Array
    place: Array  # where it is written nearest to the question's words
    length: Array  # in words, or 0 for a form that is not written
    is_in_text: Array  # with a capital, below its title and heading


def links_from(asked: ParsedQuestion, source: int) -> Links:
    index, passages = asked.index, asked.index.passages
    words = slice(*passages.word_starts[source : source + 2])
    near, beside = _context(asked, passages.word_term[words], passages.word_sentence[words])
    names = _names_of(index, source, near + beside)

    counts = index.key_starts[names.key + 1] - index.key_starts[names.key]
    postings, name = ranges(index.key_starts[names.key], np.minimum(counts, _MOST_POSTINGS))
    rows, form, role = index.key_row[postings], index.key_form[postings], index.key_role[postings]
    # Two contracts are not linked by each having a section "Price and payment".
    is_heading = (names.role[name] >= Role.CONTEXT) & ~names.is_in_text[name] & (role >= Role.CONTEXT)
    is_heading &= form == names.form[name]
    # Nor by each speaking of "the Supplier".
    follows_the = (passages.word_form[words][names.place - 1] == word("the").form) & (names.length == 1)
    is_local = is_heading | (follows_the[name] & (role < Role.CONTEXT))
    is_local &= index.document[rows] != index.document[source]
    kept = np.flatnonzero(_meet(names.form[name], form, role) & (rows != source) & ~is_local)
    rows, form, role, name = rows[kept], form[kept], role[kept], name[kept]

    keys, ours, places = names.key[name], names.form[name], names.place[name]
    subject, spread = role == Role.SUBJECT, np.log(counts)[name]
    phrase, capital = (ours == _UNMARKED) & (names.length[name] > 1), passages.word_capital[words][places]
    qualified = find(np.sort(name * len(index) + rows), _qualifiers(names)[name] * len(index) + rows) >= 0
    features = {
        "link": np.ones(len(rows)),
        "spread": spread,
        "to_subject": subject,
        "subject_spread": subject * spread,
        "rivals": subject * np.log(np.maximum(index.key_rivals[keys], 1)),
        "to_topic": (role == Role.TOPIC) | (role == Role.CONTEXT),
        "from_subject": names.role[name] >= Role.CONTEXT,
        "to_short": form == NameForm.SHORT,
        "from_short": ours == NameForm.SHORT,
        "one_word": (form == NameForm.WORD) | (ours == NameForm.WORD),
        "part": (form == NameForm.PART) | (ours == NameForm.PART),
        "plain_word": (ours == _UNMARKED) & ~phrase,
        "phrase": phrase,
        "nested": _nested(index, names)[name],
        "qualified": qualified & subject,
        "lower_case": ~capital,
        "term_of_art": phrase & ~capital & (form == NameForm.FULL),
        "plainness": index.key_plainness[keys],
        "in_question": (keys[:, None] == np.array([anchor.key for anchor in asked.anchors])).any(axis=1),
        "near_question": near[places],
        "beside_question": beside[places],
        "late": np.log1p(passages.word_sentence[words][places]),
    }
    return Links(rows, keys, places, features)


def _names_of(index: TextIndex, row: int, nearness: Array) -> _Names:
    """Any phrase may be what another chunk is about: a term of art, or a name without capitals."""
    passages = index.passages
    names = slice(*passages.name_starts[row : row + 2])
    words = slice(*passages.word_starts[row : row + 2])
    forms = passages.word_form[words]
    keys, places, lengths = phrases(forms, _LONGEST_PHRASE)
    columns = (
        find(index.keys, np.concatenate((passages.name_key[names], keys))),
        np.concatenate((passages.name_form[names], np.full(len(keys), _UNMARKED))),
        np.concatenate((passages.name_role[names], np.zeros(len(keys), np.uint8))),
        np.concatenate((passages.name_place[names], places)),
        np.concatenate((np.zeros(names.stop - names.start, int), lengths)),
    )
    known = np.flatnonzero((columns[0] >= 0) & (columns[3] < len(forms)))
    key, form, role, place, length = (column[known] for column in columns)
    fullest, nearest = best_of_each(key, -form), best_of_each(key, nearness[place])
    in_text = (passages.word_capital[words] & (passages.word_sentence[words] > 0))[place]
    longest, is_in_text = length[best_of_each(key, length)], np.isin(key[fullest], key[in_text])
    return _Names(key[fullest], form[fullest], role[fullest], place[nearest], longest, is_in_text)


def _meet(ours: Array, theirs: Array, role: Array) -> Array:
    """Whether two forms with one key may be one name. Two shortened ones may not."""
    in_full = (ours == NameForm.FULL) | (
        (theirs == NameForm.FULL) & ((ours != _UNMARKED) | (role > Role.MENTION))
    )
    return np.asarray(
        in_full | ((ours >= NameForm.PART) & (theirs != NameForm.WORD) & (role == Role.SUBJECT))
    )


def _nested(index: TextIndex, names: _Names) -> Array:
    """True of "Perth" in "Perth, Ontario", if a chunk is about the whole of that."""
    first = index.key_starts[names.key]
    whole = (index.key_role[first] == Role.SUBJECT) & (index.key_form[first] == NameForm.FULL)
    start, end = names.place, names.place + names.length
    inside = (start[whole, None] <= start) & (end <= end[whole, None])
    return np.asarray((inside & (names.length[whole, None] > names.length) & (names.length > 0)).any(axis=0))


def _qualifiers(names: _Names) -> Array:
    """The name that is written straight after each, or -1. A chunk that has both is no mere namesake."""
    end = names.place + names.length
    starting = np.full(int(end.max(initial=0)) + 1, -1)
    starting[names.place[names.form == NameForm.FULL]] = np.flatnonzero(names.form == NameForm.FULL)
    return np.where(names.length > 0, starting[end], -1)


def _context(asked: ParsedQuestion, terms: Array, sentences: Array) -> tuple[Array, Array]:
    """For each word of a chunk: how closely it follows a word of the question, as a name follows "made by";
    and how much of the question its sentence has. The question's own names do not count for the first."""
    term = find(asked.terms, terms)
    hits = np.flatnonzero((term >= 0) & (sentences > 0))
    if not len(hits):
        return np.zeros(len(terms)), np.zeros(len(terms))
    distance = np.arange(len(terms))[:, None] - hits
    closeness = np.where(distance > 0, 0.85 ** np.maximum(distance - 2, 0), 0.5 * 0.7 ** np.abs(distance))
    closeness *= (sentences[:, None] == sentences[hits]) & (distance != 0)
    near = (closeness * (np.sqrt(asked.rarity) * (1 - asked.named))[term[hits]]).max(axis=1)
    present = np.zeros((sentences[-1] + 1, len(asked.terms)))
    present[sentences[hits], term[hits]] = 1
    return near, (present @ asked.weight)[sentences]
