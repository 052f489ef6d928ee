import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from passages import COMPANIES, iri, retrieve, write_lines

from wherefrom import Wherefrom
from wherefrom.catalog.versions import Timeline
from wherefrom.errors import NotFoundError
from wherefrom.index.text import indexes, names
from wherefrom.language import words
from wherefrom.model.edges import Question

QUESTIONS = [
    "Who owns the company that built the Kite Ferry?",
    "Which town is a port?",
    "What is a shipbuilder?",
]
SOLD = COMPANIES | {"Orrin Yards": "Orrin Yards is owned by Sable Trust."}


def results(app):
    return [
        [(each.edge.labels, each.score, each.reason) for each in retrieve(app, question).candidates]
        for question in QUESTIONS
    ]


def opened(folder):
    return Wherefrom(folder, embedder="none")


@pytest.fixture(autouse=True)
def every_ingest_writes_the_index(monkeypatch):
    monkeypatch.setattr("wherefrom.index.text.fresh._MANY", 1)


@pytest.fixture
def store(tmp_path):
    with opened(tmp_path / "store") as app:
        app.ingest(write_lines(tmp_path / "c.jsonl", COMPANIES))
    return tmp_path / "store"


@pytest.fixture
def versions_read(monkeypatch):
    read, real = [], indexes.read_passages
    monkeypatch.setattr(indexes, "read_passages", lambda *given: read.extend(given[1]) or real(*given))
    return read


def test_results_do_not_depend_on_the_order_or_history_of_ingest(tmp_path):
    with Wherefrom(tmp_path / "once") as once, Wherefrom(tmp_path / "piecemeal") as piecemeal:
        once.ingest(write_lines(tmp_path / "all.jsonl", COMPANIES))
        backwards = list(COMPANIES.items())[::-1]
        for part in ({"Orrin Yards": "Orrin Yards has closed."}, dict(backwards[:7]), dict(backwards[7:])):
            piecemeal.ingest(write_lines(tmp_path / "part.jsonl", part), keep_missing=True)
            results(piecemeal)
        assert results(piecemeal) == results(once)


@pytest.mark.parametrize("damage", ["deleted", "emptied", "cut", "garbled", "zeroed"])
def test_a_lost_or_damaged_cache_changes_no_result(store, damage):
    with opened(store) as app:
        before = results(app)
    (file,) = (store / "cache").glob("text-*")
    content = file.read_bytes()
    shutil.rmtree(store / "cache")
    if damage != "deleted":
        file.parent.mkdir()
        half = content[: len(content) // 2]
        zeroed = half + bytes(4096) + content[len(half) + 4096 :]
        file.write_bytes({"emptied": b"", "cut": half, "garbled": b"[1]\n\xff", "zeroed": zeroed}[damage])
    with opened(store) as app:
        assert results(app) == before
    assert file.read_bytes() == content


def test_a_new_process_reads_only_the_versions_that_changed(store, tmp_path, versions_read):
    with opened(store) as app:
        results(app)
        assert not versions_read
        app.ingest(write_lines(tmp_path / "c.jsonl", SOLD))
        said = app.ask(QUESTIONS[0]).answer
    assert len(versions_read) == 1
    assert "Sable Trust" in said
    assert "owned by Maro" not in said
    assert len(list((store / "cache").glob("text-*"))) == 1


def test_a_scoped_question_is_answered_as_by_a_store_of_those_versions(store, tmp_path):
    with opened(store) as app:
        before, then = app.ask(QUESTIONS[0]), datetime.now(UTC)
        app.ingest(write_lines(tmp_path / "c.jsonl", SOLD))
        again = app.ask(QUESTIONS[0], as_of=then)
        assert (again.answer, again.ranking) == (before.answer, before.ranking)
        assert app.ask("Who built the Kite Ferry?", documents=[iri("Kite Ferry")]).ranking == (
            iri("Kite Ferry"),
        )
        with pytest.raises(NotFoundError, match="no document was current"):
            app.ask(QUESTIONS[0], as_of="2001-01-01")


def test_a_small_ingest_leaves_the_index_to_the_next_question(store, write, versions_read, monkeypatch):
    monkeypatch.setattr("wherefrom.index.text.fresh._MANY", 2)
    (file,) = (store / "cache").glob("text-*")
    before = file.read_bytes()
    with opened(store) as app:
        app.ingest(write("cats.txt", "Cats purr."))
        assert file.read_bytes() == before
        assert "purr" in app.ask("Do cats purr?").answer and len(versions_read) == 1
    assert file.read_bytes() != before


def test_questions_of_the_past_share_an_index_until_a_version_begins_or_ends(store, write):
    with opened(store) as app:
        times = []
        for price in (30, 45, 60):
            app.ingest(write("dinner.txt", f"The dinner allowance is {price} euros."))
            times += [(price, datetime.now(UTC)), (price, datetime.now(UTC))]
        requests = []
        for price, time in (*times, *reversed(times)):
            before = app.store.requests
            assert f"{price} euros" in app.ask("What is the dinner allowance?", as_of=time).answer
            requests.append(app.store.requests - before)
    assert requests[3] < requests[2]


def test_threads_that_ask_at_once_agree(store):
    shutil.rmtree(store / "cache")
    with opened(store) as app, ThreadPoolExecutor(6) as pool:
        first, *others = pool.map(results, [app] * 6)
    assert first[0]
    assert all(other == first for other in others)


def test_retrieval_takes_two_queries(store):
    with opened(store) as app:
        collection, text = app.collection(), app.retriever("default").text
        state, before = collection.state(), app.store.requests
        found = text(Question(QUESTIONS[0]), state, None)
        assert found.quoted(found.chains)[0].units
        assert app.store.requests - before == 2


def test_a_document_with_no_words_is_no_error(tmp_path):
    with opened(tmp_path / "store") as app:
        app.ingest(
            write_lines(
                tmp_path / "c.jsonl", {"a": "?!", "b": "The and of.", "c": "Cats purr."}, titled=False
            )
        )
        assert app.ask("Do cats purr?").answer == "Cats purr. [1]"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Łódź", "LODZ"),
        ("directed", "director"),
        ("born", "birth"),
        ("1,200", "1200"),
        ("ﬁlter", "filters"),
        ("المكتبة", "مكتبة"),
    ],
)
def test_spellings_of_one_word_meet(one, other):
    assert words.terms(one) == words.terms(other) != []


@given(st.text())
def test_any_text_has_the_same_name_keys_as_a_phrase_and_as_a_name(text):
    written = words.written_words(text)[: names.LONGEST]
    keys, _, _ = names.phrases(np.array([names.word(each).form for each in written], np.uint32))
    assert not written or keys[-1] == names.key(written)
    assert all(0 <= key < 2**64 for key, _, _ in names.keys_of(text))


def test_a_revised_documents_index_is_what_a_fresh_build_gives(app, write):
    sections = [
        f"## Kiln {name}\n\nKiln {name} burns peat from {name} Fen.\n" for name in ("Ely", "Rye", "Diss")
    ]
    app.ingest(write("kilns.md", "\n".join(sections)))
    app.ingest(write("kilns.md", "\n".join([sections[2], "## Mill\n\nIt is new.\n", *sections[:2]])))
    assert saved_index(app) == rebuilt_index(app)


@pytest.mark.parametrize("meanwhile", ["nothing", "a question", "a forget", "a revision"])
def test_the_index_that_ingest_builds_is_what_the_store_gives(app, tmp_path, write, monkeypatch, meanwhile):
    monkeypatch.setattr("wherefrom.ingest.documents._BATCH_DOCUMENTS", 2)
    revision = write_lines(tmp_path / "new.jsonl", {next(iter(COMPANIES)): "It has closed."})
    waiting = {
        "nothing": [],
        "a question": [lambda: app.ask(QUESTIONS[0])],
        "a forget": [lambda: app.forget(iri(next(iter(COMPANIES))))],
        "a revision": [lambda: app.ingest(revision, replaces=tmp_path / "c.jsonl")],
    }[meanwhile]
    repeated = write("kilns.md", "## Kiln\n\nKiln Ely burns peat from Ely Fen.\n\n" * 3)
    app.ingest(
        [write_lines(tmp_path / "c.jsonl", COMPANIES), repeated],
        progress=lambda _what, done, _total: done >= 4 and waiting and waiting.pop()(),
    )
    assert not waiting
    assert saved_index(app) == rebuilt_index(app)


def test_ingest_does_not_read_new_documents_again(app, tmp_path, versions_read):
    app.ingest(write_lines(tmp_path / "c.jsonl", COMPANIES))
    assert app.ask(QUESTIONS[0]).edges
    assert not versions_read


def saved_index(app):
    collection = app.collection()
    arrays = indexes.Indexes(collection, Timeline(collection)).current(collection.state()).arrays
    return {name: array.tolist() for name, array in arrays.items()}


def rebuilt_index(app):
    shutil.rmtree(app.store.cache_folder)
    return saved_index(app)


@pytest.mark.parametrize("seed", range(3))
def test_an_index_that_follows_each_change_is_the_one_that_a_new_store_would_build(tmp_path, seed):
    chance, held, moments = random.Random(seed), dict(COMPANIES), []

    def listed(app, time=None):
        collection = app.collection()
        question = Question("Who?", as_of=time)
        index = indexes.Indexes(collection, Timeline(collection)).scoped(question, collection.state())
        return [each.decode() for each in index.passages.rows]

    with opened(tmp_path / "store") as app:
        for step in range(6):
            revised, removed = chance.sample(sorted(held), 2)
            held |= {revised: f"{revised} moved in year {step}.", f"Firm {step}": f"Firm {step} is new."}
            del held[removed]
            app.ingest(write_lines(tmp_path / "c.jsonl", held))
            if chance.random() < 0.7:  # else the index has two changes to take up at once
                moments.append((datetime.now(UTC), listed(app)))
        assert [listed(app, time) for time, _ in moments] == [versions for _, versions in moments]
        assert saved_index(app) == rebuilt_index(app)


def test_a_small_change_does_not_list_the_collection_again(store, tmp_path, monkeypatch):
    monkeypatch.setattr("wherefrom.index.text.listing.text_versions", None)
    with opened(store) as app:
        app.ingest(write_lines(tmp_path / "c.jsonl", SOLD))
        assert "Sable Trust" in app.ask(QUESTIONS[0]).answer


def test_an_index_in_memory_notices_an_erasure_that_comes_with_an_addition(store, tmp_path):
    with opened(store) as app:
        collection = app.collection()
        held = indexes.Indexes(collection, Timeline(collection))
        held.current(collection.state())
        app.forget(iri("Orrin Yards"))
        app.ingest(write_lines(tmp_path / "more.jsonl", {"Sable Trust": "Sable Trust is a fund."}))
        shutil.rmtree(app.store.cache_folder)
        followed = held.current(collection.state()).passages.version.tolist()
        assert followed == rebuilt_index(app)["version"]
