"""The lines of a file of questions."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class QuestionLine:
    number: int
    question: str
    answers: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # the IRIs or paths of the documents that hold the answer
    kind: str = ""
    is_unanswerable: bool = False  # its `answers` is an empty list


@dataclass(frozen=True)
class BadLine:
    path: Path
    number: int
    cause: str

    def __str__(self) -> str:
        return f"{self.path}, line {self.number}: {self.cause}"
