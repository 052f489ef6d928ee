"""A file of questions, for `ask --batch` and `eval`: one JSON object a line."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import documents_named
from wherefrom.errors import InputError, NotFoundError, UsageError
from wherefrom.model.edges import Question
from wherefrom.read.limits import MAX_TEXT_BYTES, check_size
from wherefrom.read.records import numbered_lines, parse_record
from wherefrom.read.text import check_not_binary, decode


@dataclass(frozen=True)
class QuestionLine:
    number: int
    question: str
    answers: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # the IRIs or paths of the documents that hold the answer


@dataclass(frozen=True)
class BadLine:
    path: Path
    number: int
    cause: str

    def __str__(self) -> str:
        return f"{self.path}, line {self.number}: {self.cause}"


def read_questions(path: Path) -> Iterator[QuestionLine | BadLine]:
    """The path `-` is standard input. Blank lines are passed over."""
    for number, line in numbered_lines(_text(path), name=path):
        try:
            yield _parsed(number, line)
        except (InputError, UsageError) as error:
            yield BadLine(path, number, str(error))


def gold_questions(path: Path, collection: Collection) -> list[QuestionLine]:
    """Every line, with its sources as document IRIs. A bad line or an unknown source would skew the scores,
    so either refuses the file. A source that is a path is taken from the file's folder."""
    lines = []
    for line in read_questions(path):
        if isinstance(line, BadLine):
            raise InputError(str(line))
        try:
            names = (name if ":" in name else path.parent / name for name in line.sources)
            sources = tuple(node.value for name in names for node in documents_named(collection, name))
        except NotFoundError as error:
            raise InputError(str(BadLine(path, line.number, str(error)))) from error
        lines.append(replace(line, sources=sources))
    return lines


def _text(path: Path) -> str:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    check_size(len(data), MAX_TEXT_BYTES, str(path))
    text = decode(data, name=path)
    check_not_binary(text, name=path)
    if not text.strip():
        raise InputError(f"{path} holds no questions")
    return text


def _parsed(number: int, line: str) -> QuestionLine:
    record = parse_record(line, "question")
    question = record.get("question")
    if not isinstance(question, str):
        raise InputError('it has no "question" key that holds text')
    answers = _texts(record.get("answers", record.get("answer")))
    return QuestionLine(number, Question(question).text, answers, _texts(record.get("sources")))


def _texts(value: object) -> tuple[str, ...]:
    return tuple(str(item) for item in (value if isinstance(value, list) else [value]) if item is not None)
