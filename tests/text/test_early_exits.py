"""The models' time, and the trace's room, go to the chains that could still win."""

from passages import write_lines

from wherefrom import Wherefrom
from wherefrom.inference.cross_encoders import Reader
from wherefrom.model.edges import Question

TOWNS = ("Ely", "Rye", "Diss", "Bude", "Looe", "Wem", "Ware", "Alford", "Tring", "Olney", "Brigg", "Holt")
KILNS = {f"{town} Kiln": f"{town} Kiln burns peat. It was built of brick." for town in TOWNS}


def test_the_reader_reads_more_chains_when_the_lead_is_not_clear(app, tmp_path, monkeypatch):
    counts, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: counts.append(len(given[2])) or read(*given))
    app.ingest(write_lines(tmp_path / "c.jsonl", KILNS))
    assert "Tring Kiln burns peat" in app.ask("What does Tring Kiln burn?").answer
    app.ask("What does the kiln burn?")
    assert counts == [2, 4]


def test_a_model_that_selects_is_offered_more_than_the_local_selector(app, tmp_path):
    app.ingest(write_lines(tmp_path / "c.jsonl", KILNS))
    question = Question("What does the kiln burn?")
    assert len(app.pipeline("default").retrieve(question).chains) == 6
    app.close()
    with Wherefrom(app.settings.store, llm_url="http://127.0.0.1:9/v1") as other:
        assert len(other.retriever("default")(question, other._scorer).chains) > len(TOWNS)
