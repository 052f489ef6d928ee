"""Finds the chunks that share a name with one chunk, and describes each such link."""

from dataclasses import dataclass

import numpy as np

from wherefrom.retrieve.text.arrays import Array, best_of_each, find, ranges
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.names import Form, phrases
from wherefrom.retrieve.text.passages import Role
from wherefrom.retrieve.text.weights import Features

_MOST_POSTINGS = 300  # of one name; those that are about it come first
_LONGEST_PHRASE = 7
_UNMARKED = len(Form)  # the form of a phrase that the extractor did not take for a name


@dataclass(frozen=True)
class Links:
    rows: Array
    keys: Array  # positions in Index.keys
    places: Array  # the word of the source at which the name is written
    features: Features

    def take(self, chosen: Array) -> "Links":
        features = {name: values[chosen] for name, values in self.features.items()}
        return Links(self.rows[chosen], self.keys[chosen], self.places[chosen], features)


def links_from(asked: Asked, source: int) -> Links:
    index, passages = asked.index, asked.index.passages
    words = slice(*passages.word_starts[source : source + 2])
    names = slice(*passages.name_starts[source : source + 2])
    capital = passages.word_capital[words]
    near, beside = _context(asked, passages.word_term[words], passages.word_sentence[words])

    # Any phrase may be what another chunk is about: a term of art, or a name in a script with no capitals.
    phrase_keys, phrase_places, phrase_lengths = phrases(passages.word_form[words], _LONGEST_PHRASE)
    keys = find(index.keys, np.concatenate((passages.name_key[names], phrase_keys)))
    places = np.concatenate((passages.name_place[names], phrase_places))
    forms = np.concatenate((passages.name_form[names], np.full(len(phrase_keys), _UNMARKED)))
    roles = np.concatenate((passages.name_role[names], np.zeros(len(phrase_keys), np.uint8)))
    lengths = np.concatenate((np.zeros(names.stop - names.start, int), phrase_lengths))
    known = np.flatnonzero((keys >= 0) & (places < len(capital)))
    keys, places, forms, roles, lengths = (each[known] for each in (keys, places, forms, roles, lengths))
    own = best_of_each(keys, -forms)
    lengths = lengths[best_of_each(keys, lengths)]
    places = places[best_of_each(keys, near[places] + beside[places])]
    keys, forms, roles = keys[own], forms[own], roles[own]

    # "Linden" is not the name in "Linden, Kent", if a chunk is about the whole of that.
    first = index.key_starts[keys]
    whole = (index.key_role[first] == Role.SUBJECT) & (index.key_form[first] == Form.FULL) & (lengths > 1)
    starts, ends = places[whole, None], (places + lengths)[whole, None]
    nested = (
        (starts <= places) & (places + lengths <= ends) & (ends - starts > lengths) & (lengths > 0)
    ).any(axis=0)

    counts = index.key_starts[keys + 1] - index.key_starts[keys]
    postings, name = ranges(index.key_starts[keys], np.minimum(counts, _MOST_POSTINGS))
    rows, form, role = index.key_row[postings], index.key_form[postings], index.key_role[postings]
    ours = forms[name]
    meet = (ours == Form.FULL) | ((form == Form.FULL) & ((ours != _UNMARKED) | (role > Role.MENTION)))
    meet |= (ours >= Form.PART) & (form != Form.WORD) & (role == Role.SUBJECT)
    kept = np.flatnonzero(meet & (rows != source))
    rows, form, role, name, ours = rows[kept], form[kept], role[kept], name[kept], ours[kept]

    subject, spread = role == Role.SUBJECT, np.log(counts)[name]
    # Other rare names in common tell a namesake from the one that is meant.
    sharing = (ours == Form.FULL) * (form == Form.FULL) / counts[name]
    _, target = np.unique(rows, return_inverse=True)
    also_shared = np.minimum(np.bincount(target, sharing)[target] - sharing, 1)
    phrase = (ours == _UNMARKED) & (lengths > 1)[name]
    in_question = (keys[:, None] == np.array([anchor.key for anchor in asked.anchors])).any(axis=1)
    features = {
        "link": np.ones(len(rows)),
        "spread": spread,
        "to_subject": subject,
        "subject_spread": subject * spread,
        "rivals": subject * np.log(np.maximum(index.key_rivals[keys], 1))[name],
        "to_topic": (role == Role.TOPIC) | (role == Role.CONTEXT),
        "from_subject": (roles >= Role.CONTEXT)[name],
        "to_short": form == Form.SHORT,
        "from_short": ours == Form.SHORT,
        "one_word": (form == Form.WORD) | (ours == Form.WORD),
        "part": (form == Form.PART) | (ours == Form.PART),
        "plain_word": (ours == _UNMARKED) & ~phrase,
        "phrase": phrase,
        "nested": nested[name],
        "also_shared": also_shared,
        "lower_case": ~capital[places][name],
        "term_of_art": phrase & ~capital[places][name] & (form == Form.FULL),
        "plainness": index.key_plainness[keys][name],
        "in_question": in_question[name],
        "near_question": near[places][name],
        "beside_question": beside[places][name],
        "late": np.log1p(passages.word_sentence[words][places])[name],
    }
    return Links(rows, keys[name], places[name], features)


def _context(asked: Asked, terms: Array, sentences: Array) -> tuple[Array, Array]:
    """For each word of a chunk: how closely it follows a word of the question, as a name follows "made by";
    and how much of the question its sentence has. The question's own names count for neither."""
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
