"""A file of questions, for `ask --batch` and `eval`: one JSON object a line."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import documents_named
from wherefrom.errors import InputError, NotFoundError, UsageError
from wherefrom.language.text import read_text
from wherefrom.model.edges import askable
from wherefrom.model.lines import BadLine, QuestionLine
from wherefrom.read.records import numbered_lines, parse_record


def read_questions(path: Path) -> Iterator[QuestionLine | BadLine]:
    """The path `-` is standard input. Blank lines are passed over."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} holds no questions")
    for number, line in numbered_lines(text, name=path):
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
    if not any(line.answers or line.sources or line.is_unanswerable for line in lines):
        raise InputError(f'no line of {path} has "answers" or "sources", so there is nothing to score')
    return lines


def _parsed(number: int, line: str) -> QuestionLine:
    record = parse_record(line, "question")
    question = record.get("question")
    if not isinstance(question, str):
        raise InputError('it has no "question" key that holds text')
    answers = _texts(record.get("answers", record.get("answer")))
    sources, kind = _texts(record.get("sources")), str(record.get("kind") or "")
    return QuestionLine(
        number, askable(question), answers, sources, kind, record.get("answers") == [] and not sources
    )


def _texts(value: object) -> tuple[str, ...]:
    return tuple(str(item) for item in (value if isinstance(value, list) else [value]) if item is not None)
