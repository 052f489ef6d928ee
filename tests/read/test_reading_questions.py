import pytest

from wherefrom.errors import InputError
from wherefrom.model.lines import QuestionLine
from wherefrom.questions import read_questions


def lines(folder, content):
    (folder / "q.jsonl").write_bytes(content)
    return list(read_questions(folder / "q.jsonl"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_questions_are_read_as_they_were_typed(tmp_path, encoding):
    text = '{"question": "Café?", "Answers": [1.10]}\r\n\r\n\ufeff{"Question": "Who?", "answer": "Zoë"}\r\n'
    assert lines(tmp_path, text.encode(encoding)) == [
        QuestionLine(1, "Café?", ("1.10",)),
        QuestionLine(3, "Who?", ("Zoë",)),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'[\n  {"question": "Who?"}\n]', "JSON array"),
        ('{"question": "Who?"}'.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        (b'{"question": "Who?"}\r{"question": "Caf\xe9?"}', "at line 2.*Windows-1252"),
        (b" " * 101, "larger than the limit"),
    ],
)
def test_a_file_that_is_wrong_throughout_is_refused_once(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr("wherefrom.language.text.MAX_TEXT_BYTES", 100)
    with pytest.raises(InputError, match=cause):
        lines(tmp_path, content)
