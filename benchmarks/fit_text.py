"""Fits everything that answers from text, and measures each set with weights that were fitted without it.

python benchmarks/fit_text.py DATA WORK

DATA holds office/, nq/, sleep/, 2wiki/, musique/ and documents/. The stores and the models' outputs are kept
in WORK, and used again. It rewrites route_weights.json and text_weights.json, and writes each held-out answer
to WORK/answers.jsonl. The documents and questions in text/ were written and labelled by a model.
"""

import argparse
import gc
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

import linear
import softmax
from fit_routes import RouteData
from text_sets import Remembered, TextSet, text_sets
from wherefrom.answer.local import from_evidence
from wherefrom.ask import status_of
from wherefrom.evaluation import contains_answer, means, recall_at_5, verdict_scores
from wherefrom.inference import embedder
from wherefrom.inference.checker import Checker
from wherefrom.model.edges import Question, Retrieval
from wherefrom.retrieve.text import route_weights
from wherefrom.retrieve.text.route_weights import WITH_VECTORS, WORDS_ONLY, RouteWeights
from wherefrom.score import Scorer
from wherefrom.score.text import Contender, entries_of, leading_signs, ranked, with_far
from wherefrom.score.verdicts import with_agreement, with_verdict
from wherefrom.score.weights import TEXT_FILE, Table
from wherefrom.select.local import answering, select_locally
from wherefrom.select.picks import selection_of
from wherefrom.settings import Settings

ALL = ""  # in the place of the family that is left out
_ROUTE_PENALTY, _RANKING_PENALTY, _PROBABILITY_PENALTY = 0.08, 2.0, 3.0
_SET_FOR_ROUTES = {"qualified": 2.5}  # not fitted: the sets have too few namesakes
_CHECKED = "ranker, judge, reader"  # the round that the checker follows
_FEWER = 100  # questions of a set, for the settings that are not the default
_STRAYS = 12  # questions of another set, from which the scorer learns what is not even close
_MEASURES = ("right", "precision", "found", "declined", "words", "recall_at_5")

Tables = dict[str, dict[str, Table]]  # by the family that is left out, and then by name


@dataclass
class Case:
    source: TextSet
    line: dict
    retrieval: Retrieval
    is_stray: bool

    @property
    def wanted(self) -> list[str]:
        """The answer to a comparison is in no sentence, but the things compared are."""
        line = self.line
        if "evidence" not in line or not contains_answer(f"{line['question']} yes no", line["answers"]):
            return line["answers"]
        subjects = {subject for subject, _, _ in line["evidence"]}
        return [value for _, _, value in line["evidence"] if value not in subjects]

    def options(
        self, entries: Sequence[Contender], *, with_vectors: bool
    ) -> list[tuple[dict[str, float], bool]]:
        """A chain that has the answer only in its context is right only if none has it in its own words."""
        wanted, options = self.wanted, []
        own = [contains_answer(each.wording.core.of(each.wording.text), wanted) for each in entries]
        for each, is_own in zip(entries, own, strict=True):
            is_right = is_own or contains_answer(each.wording.text, wanted)
            if is_own or not (is_right and any(own)):
                options.append((_usable(with_far(each.signs), with_vectors), is_right))
        return options

    def is_answered_by(self, entries: Sequence[Contender]) -> bool:
        question = Question(self.line["question"])
        chains = [replace(each.chain, share=each.share, doubt=None) for each in entries]
        said = from_evidence(question, self.retrieval, selection_of(answering(chains, question.limits)))
        return contains_answer(said.text, self.line["answers"])


def _usable(signs: dict[str, float], with_vectors: bool) -> dict[str, float]:
    """The models' rounds must serve without an embedder too."""
    return {name: value for name, value in signs.items() if with_vectors or "cosine" not in name}


def fit_routes(sets: Sequence[TextSet], mode: str, families: Sequence[str]) -> dict[str, RouteWeights]:
    """One round from the present weights, which decide only the order in which a route's steps are taken."""
    model, start = (
        embedder.load(embedder.DEFAULT if mode == WITH_VECTORS else "none"),
        route_weights.FITTED[mode],
    )
    choices = [
        (each.family, choice) for each in tqdm(sets, mode) for choice in RouteData(each, model).choices(start)
    ]

    def fitted(left_out: str, later: bool) -> dict[str, float]:
        own = [choice for family, choice in choices if family != left_out and choice.later == later]
        return softmax.fit(own, start.later if later else start.first, _ROUTE_PENALTY)

    return {
        each: RouteWeights(fitted(each, False), fitted(each, True) | _SET_FOR_ROUTES) for each in families
    }


def cases_of(
    sets: Sequence[TextSet], mode: str, routes: dict[str, RouteWeights], most: int
) -> Iterator[Case]:
    for place, source in enumerate(sets):
        route_weights.FITTED[mode] = routes.get(source.family, routes[ALL])
        other = next(
            each for each in (*sets[place + 2 :], *sets) if not each.is_multi_hop and each.name != "nq"
        )
        strays = [{"question": line["question"], "answers": []} for line in other.questions[:_STRAYS]]
        with source.opened(embedder="" if mode == WITH_VECTORS else "none") as app:
            retriever, collection = app.retriever("default"), app.collection()
            state = collection.state()
            model = collection.load_embedder(collection.embedder_name(state))
            for line in tqdm([*source.questions[:most], *strays], f"{source.name}, {mode}"):
                found = retriever.text(Question(line["question"]), state, model)
                # Later texts would need the store, and fit_changes.py weighs them.
                chains = tuple(found.quoted(found.chains))
                found = replace(found, chains=chains, quoted=list, sequels=Retrieval().sequels)
                yield Case(source, line, found, line in strays)


def fit_scorer(cases: Sequence[Case], scorer: Scorer, tables: Tables, confident: Sequence[str]) -> None:
    """Adds the table of each round that has none yet, and a confidence for the rounds named."""
    scorer.text.exits_early = False
    left = [(case, entries_of(case.retrieval.chains)) for case in cases if case.retrieval.chains]
    left = [(case, entries) for case, entries in left if entries[0].wording.is_english]
    for turn in scorer.text.rounds(left[0][1][0]):
        left = [(case, turn.look(entries)) for case, entries in tqdm(left, turn.name)]
        with_vectors, is_new = turn.name == "vectors", turn.name not in tables[ALL]
        options = (
            [case.options(entries, with_vectors=with_vectors) for case, entries in left] if is_new else []
        )
        for left_out, own in tables.items() if is_new else ():
            kept = [place for place, (case, _) in enumerate(left) if case.source.family != left_out]
            own[turn.name] = linear.ranking([options[place] for place in kept], _RANKING_PENALTY)
            if turn.name in confident:
                best = [(left[place][0], ranked(left[place][1], own[turn.name])) for place in kept]
                own |= _probabilities(turn.name, best, with_vectors)
        left = [(case, ranked(entries, tables[ALL][turn.name])) for case, entries in left]


def _probabilities(
    name: str, best: Sequence[tuple[Case, list[Contender]]], with_vectors: bool
) -> dict[str, Table]:
    leading = [_usable(leading_signs(entries), with_vectors) for _, entries in best]
    answers = [
        (signs, case.is_answered_by(entries)) for signs, (case, entries) in zip(leading, best, strict=True)
    ]
    found = {f"{name}: confidence": linear.logistic(answers, _PROBABILITY_PENALTY)}
    for_values = {"value": leading}
    if name == _CHECKED:
        tops, checker = [entries[0] for _, entries in best], Checker.load()
        verdicts = [checker.verdicts(top.wording.question, [(top.wording.text, top.span)])[0] for top in tops]
        checked = [
            (with_verdict(signs, verdict.odds), is_right)
            for (signs, is_right), verdict in zip(answers, verdicts, strict=True)
        ]
        found[f"{name}: checked"] = linear.logistic(checked, _PROBABILITY_PENALTY)
        for_values["checked value"] = list(map(with_agreement, leading, verdicts))
    for table, known in for_values.items():
        # Only a value that would be shown is judged, and a long gold string says little about a span.
        values = [
            (signs, _is_value(entries[0].span, case.line["answers"]))
            for signs, (case, entries), (_, is_right) in zip(known, best, answers, strict=True)
            if entries[0].span and is_right
        ]
        found |= {f"{name}: {table}": linear.logistic(values, _PROBABILITY_PENALTY)} if values else {}
    return found


def _is_value(span: str, answers: Sequence[str]) -> bool:
    return contains_answer(span, answers) or any(contains_answer(answer, [span]) for answer in answers)


def outcomes(cases: Sequence[Case], scorer: Scorer, tables: Tables) -> Iterator[dict]:
    """What `ask` would give, without writing a trace."""
    scorer.text.exits_early = True
    for case in tqdm(cases, "measuring"):
        scorer.text.tables = tables.get(case.source.family, tables[ALL])
        question, line = Question(case.line["question"]), case.line
        retrieval = scorer.with_candidates(question, scorer(case.retrieval))
        selection = select_locally(question, retrieval)
        answer = from_evidence(question, retrieval, selection)
        status, is_right = status_of(selection, answer), contains_answer(answer.text, line["answers"])
        scores = verdict_scores(status, answer.text, is_right=is_right, is_answerable=bool(line["answers"]))
        if line.get("sources"):
            scores["recall_at_5"] = recall_at_5([each.value for each in retrieval.ranking], line["sources"])
        name = "questions of another set" if case.is_stray else case.source.name
        result = {
            "status": status,
            "answer": answer.text,
            "values": answer.values,
            "confidence": selection.confidence,
        }
        yield {"set": name, "line": line, "result": result, "is_right": is_right, "scores": scores}


def report(title: str, found: Sequence[dict]) -> None:
    print(f"\n| {title} | questions | {' | '.join(_MEASURES)} |\n|{' --- |' * (len(_MEASURES) + 2)}")
    for name in dict.fromkeys(each["set"] for each in found):
        scores = [each["scores"] for each in found if each["set"] == name]
        own = {
            key: f"{mean * (1 if key == 'words' else 100):.1f}" for key, (mean, _) in means(scores).items()
        }
        print(f"| {name} | {len(scores)} | {' | '.join(own.get(key, '') for key in _MEASURES)} |")
    answered = [each for each in found if each["result"]["status"] == "answered"]
    print("\n| confidence | answered | right |\n| --- | --- | --- |")
    for tenth in range(10):
        if own := [
            each["is_right"]
            for each in answered
            if min(int(10 * (each["result"]["confidence"] or -1)), 9) == tenth
        ]:
            print(f"| {tenth / 10} to {(tenth + 1) / 10} | {len(own)} | {100 * fmean(own):.0f} |")
    if valued := [
        _is_value(each["result"]["values"][0], each["line"]["answers"])
        for each in answered
        if each["result"]["values"]
    ]:
        print(
            f"\n{len(valued)} of {len(answered)} have a value; {100 * fmean(valued):.0f}% agree with the gold"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    gc.disable()  # millions of objects live to the end, and passes over them would take half of the time
    sets = list(text_sets(arguments.data, arguments.work))
    families = [ALL, *dict.fromkeys(each.family for each in sets)]
    routes = {mode: fit_routes(sets, mode, families) for mode in (WITH_VECTORS, WORDS_ONLY)}
    _write(route_weights.FILE, {mode: vars(own[ALL]) for mode, own in routes.items()})
    cases = list(cases_of(sets, WITH_VECTORS, routes[WITH_VECTORS], most=10_000))
    plain = list(cases_of(sets, WORDS_ONLY, routes[WORDS_ONLY], most=_FEWER))
    fit_and_measure(cases, plain, families, arguments.work)


def fit_and_measure(
    cases: Sequence[Case], plain: Sequence[Case], families: Sequence[str], work: Path
) -> None:
    both, bare = Scorer(Settings()), Scorer(Settings(ranker="none", reader="none"))
    models = (both.text.ranker, "scores"), (both.text.judge, "scores"), (both.text.reader, "read")
    models += ((Checker.load(), "verdicts"),)
    memories = [Remembered(model, method, work) for model, method in models]
    tables: Tables = {family: {} for family in families}
    fit_scorer(plain, bare, tables, ["words"])
    fit_scorer(cases, both, tables, ["vectors", "ranker", _CHECKED])
    fit_scorer(cases[::2], Scorer(Settings(judge="none")), {ALL: tables[ALL]}, ["ranker, reader"])
    fit_scorer(cases[::4], Scorer(Settings(ranker="none")), {ALL: tables[ALL]}, ["reader"])
    _write(TEXT_FILE, tables[ALL])
    for memory in memories:
        memory.save()
    found = list(outcomes(cases, both, tables))
    for memory in memories:
        memory.save()
    (work / "answers.jsonl").write_text("".join(json.dumps(each) + "\n" for each in found), "utf-8")
    report("default models", found)
    report("no models", list(outcomes(plain, bare, tables)))


def _write(path: Path, tables: object) -> None:
    path.write_text(json.dumps(tables, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
