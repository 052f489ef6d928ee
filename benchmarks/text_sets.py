"""The collections that answers from text are fitted and measured on."""

import json
import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wherefrom import Wherefrom

HERE = Path(__file__).parent
CHANGED = HERE / "text" / "changed"
# With the family of each. No error on the last two has been read.
_OWN = {
    "harbour": "harbour",
    "campus": "campus",
    "housing": "first pair",
    "foundry": "first pair",
    "payments": "second pair",
    "theatre": "second pair",
    "brewery": "third pair",
    "laboratory": "third pair",
    "clinic": "unread",
    "ferries": "unread",
}


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


@dataclass
class TextSet:
    name: str
    family: str  # sets of one family are left out of a fit together
    corpus: Path
    questions: list[dict]
    store: Path

    @property
    def is_multi_hop(self) -> bool:
        return self.name in ("2wiki", "musique")

    def opened(self, **settings: Any) -> Wherefrom:
        """Ingests whatever is new, or has a new reader."""
        with Wherefrom(self.store) as app:
            assert not app.ingest(self.corpus).failures
        return Wherefrom(self.store, **settings)


def text_sets(data: Path, work: Path) -> Iterator[TextSet]:
    own = HERE / "text"
    for name, family, corpus, questions in (
        ("office", "office", data / "office/documents", data / "office/questions.jsonl"),
        *(
            (name, name, data / name / "corpus.jsonl", data / name / "questions.jsonl")
            for name in ("nq", "sleep", "2wiki", "musique")
        ),
        ("documents", "documents", data / "documents", own / "documents.jsonl"),
        *(
            (name, family, own / name / "documents", own / name / "questions.jsonl")
            for name, family in _OWN.items()
        ),
        ("examples", "small", HERE.parent / "examples/documents", own / "examples.jsonl"),
        ("policy", "small", own / "policy.md", own / "policy.jsonl"),
    ):
        yield TextSet(name, family, corpus, records(questions), work / name)


def sets_in(folder: Path, work: Path) -> list[TextSet]:
    return [
        TextSet(own.name, own.name, own / "documents", records(own / "questions.jsonl"), work / own.name)
        for own in sorted(folder.iterdir())
    ]


def changed_sets(part: str, work: Path) -> list[TextSet]:
    return sets_in(CHANGED / part, work)


class Remembered:
    """Keeps what a model gave for each question and text, so that fitting again need not run it again."""

    def __init__(self, model: Any, method: str, work: Path) -> None:
        self._file = work / f"{model.method.digest[:16]}.pickle"
        self._known = pickle.loads(self._file.read_bytes()) if self._file.exists() else {}
        self._run: Callable[[str, Sequence[str]], list] = getattr(model, method)
        setattr(model, method, self)

    def __call__(self, question: str, texts: Sequence[str]) -> list:
        new = [text for text in dict.fromkeys(texts) if (question, text) not in self._known]
        self._known.update(zip(((question, text) for text in new), self._run(question, new), strict=True))
        return [self._known[question, text] for text in texts]

    def save(self) -> None:
        self._file.write_bytes(pickle.dumps(self._known))
