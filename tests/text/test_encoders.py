"""The loader, against the real models."""

import shutil

import numpy as np
import pytest
from passages import POLICY

from support import run
from wherefrom import Wherefrom
from wherefrom.errors import EncoderError
from wherefrom.inference import embedder, model_files
from wherefrom.inference.checker import Checker
from wherefrom.inference.cross_encoders import Judge, Ranker, Reader
from wherefrom.inference.model_files import DEFAULTS, ModelFiles
from wherefrom.model.text import Span

BERLIN = "How many people live in Berlin?"
TEXTS = [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
    "Berlin is well known for its museums.",
]


@pytest.fixture
def copied(tmp_path, monkeypatch):
    """The default ranker in a folder, with a cache of its own for what is built from it."""
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    files, folder = ModelFiles("ranker", DEFAULTS["ranker"]), tmp_path / "ranker"
    folder.mkdir()
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        shutil.copy(files.require(name), folder / name)
    return folder


def zero(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(bytes(4096))


def test_a_ranker_in_a_folder_gives_the_scores_of_its_model_card(copied):
    assert Ranker(str(copied)).scores(BERLIN, TEXTS) == pytest.approx([8.61, -4.32], abs=0.35)


@pytest.mark.parametrize("kind", [Ranker, Judge])
def test_the_default_is_taught_to_tell_look_alike_facts_apart_and_is_named_so(kind):
    texts = "Lodging is reimbursed up to £120 a night.", "Hotel bookings must be made by the travel desk."
    cap, desk = kind.load().scores("What's the most I can spend on a hotel?", texts)
    assert cap > desk + 2 and kind.load().method.model.startswith(f"wherefrom/{kind.role} on ")


def answers(question, texts):
    return [each.odds for each in Checker.load().verdicts(question, [(text, "") for text in texts])]


def test_the_checker_tells_the_question_from_one_that_is_like_it():
    checker, text = Checker.load(), "Staff get a discount of 25% on food. Leave beyond 20 days is unpaid."
    asked = "What discount do staff get on food?", "Who pays for the staff's uniforms?"
    (held,), (lacking,) = (answers(each, [text]) for each in asked)
    assert held > 3 and lacking < 0
    assert answers("What is leave beyond 20 days?", [text])[0] > 0  # an answer that begins with "un"
    assert np.isfinite(answers("why? " * 400, ["</s> word " * 900, ""])).all()
    assert (
        checker.follows(text, "Food is cheaper for staff.") > 0.5 > checker.follows(text, "Staff pay more.")
    )


def test_the_checker_gives_the_odds_of_the_unquantised_model():
    """As transformers 5 gives them in 32 bits. The long text reaches every bucket of distances."""
    texts = [*TEXTS, TEXTS[0] + " The Spree flows through the city." * 30]
    assert answers(BERLIN, texts) == pytest.approx([10.7, -4.46, 10.9], rel=0.2)


def test_the_reader_finds_the_exact_characters_or_nothing():
    texts = ["Café 🙂 [SEP] </s>  " + TEXTS[0], TEXTS[1], "word " * 900 + TEXTS[0], ""]
    found = [
        each.best(Span(max(len(text) - 120, 0), len(text)))
        for text, each in zip(texts, Reader.load().read(BERLIN, texts), strict=True)
    ]
    assert found[0][0].of(texts[0]) == "3,520,031" and found[0][1] > 5
    assert found[1][1] < 0 and found[2:] == [None, None]


def test_a_model_with_only_a_word_list_scores_the_same(copied):
    expected = Ranker(str(copied)).scores(BERLIN, TEXTS)
    vocabulary = Ranker.load().encoder.tokenizer.get_vocab()
    (copied / "vocab.txt").write_text(
        "".join(f"{each}\n" for each in sorted(vocabulary, key=vocabulary.get)), "utf-8"
    )
    (copied / "tokenizer.json").unlink()
    assert Ranker(str(copied)).scores(BERLIN, TEXTS) == expected


@pytest.mark.parametrize("suffix", ["graph", "weights"])
def test_a_damaged_build_is_made_again(copied, tmp_path, suffix):
    expected = Ranker(str(copied)).scores(BERLIN, TEXTS)
    (built,) = (tmp_path / "assets").rglob(f"*.{suffix}")
    whole = built.read_bytes()
    zero(built, len(whole) // 3)
    assert Ranker(str(copied)).scores(BERLIN, TEXTS) == expected and built.read_bytes() == whole


def test_a_model_runs_where_its_build_cannot_be_kept(copied, tmp_path):
    expected = Ranker(str(copied)).scores(BERLIN, TEXTS)
    shutil.rmtree(tmp_path / "assets")
    (tmp_path / "assets").touch()
    assert Ranker(str(copied)).scores(BERLIN, TEXTS) == expected


def test_damaged_weights_are_refused_in_one_line(copied, monkeypatch):
    monkeypatch.setitem(model_files._PINS, str(copied), model_files._PINS[DEFAULTS["ranker"]])
    zero(copied / "model.safetensors", 50_000_000)
    with pytest.raises(
        EncoderError, match=r"^the ranker .* is damaged \(model.safetensors.*WHEREFROM_RANKER.*$"
    ):
        Ranker(str(copied))


def test_a_model_for_another_job_is_named(copied):
    with pytest.raises(EncoderError, match="is not made for extractive question answering"):
        Reader(str(copied))
    with pytest.raises(EncoderError, match=r"is not a FLAN-T5 model.*WHEREFROM_CHECKER"):
        Checker(str(copied))


def test_without_a_network_a_missing_model_is_one_line_and_none_still_answers(tmp_path, write):
    offline = {
        "HF_HOME": str(tmp_path / "empty"),
        "HF_HUB_CACHE": str(tmp_path / "empty"),
        "HF_HUB_OFFLINE": "1",
    }
    offline["WHEREFROM_EMBEDDER"] = "none"
    store, question = tmp_path / "store", "How often are laptops replaced?"
    assert run("ingest", write("a.md", POLICY), store=store, env=offline).returncode == 0
    failed = run("ask", question, store=store, env=offline)
    assert failed.returncode == 1 and failed.stderr.count("\n") == 1
    assert "cannot download the ranker" in failed.stderr and "WHEREFROM_RANKER" in failed.stderr
    done = run(
        "ask", question, store=store, env=offline | {"WHEREFROM_RANKER": "none", "WHEREFROM_READER": "none"}
    )
    assert done.stdout.startswith("Equipment: Laptops are replaced every four years. [1]")
    with Wherefrom(store) as app:
        assert len(app.sessions()) == 1


def test_a_graph_without_an_embedder_needs_no_model(tmp_path, write):
    empty = str(tmp_path / "empty")
    offline = {"HF_HOME": empty, "HF_HUB_CACHE": empty, "HF_HUB_OFFLINE": "1", "WHEREFROM_EMBEDDER": "none"}
    store, table = (
        tmp_path / "store",
        write("sites.csv", "Name,Manager\nMarden,Olu Bright\nSelby,Vera Knoll\n"),
    )
    assert run("load", table, store=store, env=offline).returncode == 0
    assert run("ask", "Who is the manager of Selby?", store=store, env=offline).stdout.startswith(
        "Vera Knoll"
    )


@pytest.mark.parametrize("ranker", ["", "none"])
def test_e5_gets_its_prefixes_and_does_not_answer_everything(tmp_path, write, ranker):
    name = "intfloat/e5-small-v2"
    model = embedder.load(name)
    assert not np.allclose(model.embed_question("rivers"), model.embed_one("rivers"))
    with Wherefrom(tmp_path / "store", embedder=name, ranker=ranker, reader=ranker) as app:
        app.ingest(write("a.md", POLICY))
        assert app.ask("How often are laptops replaced?").status == "answered"
        status = app.ask("how do volcanoes form").status
        assert status == "no-evidence" or (ranker == "none" and status == "uncertain")


def test_the_default_embedder_s_scale_is_the_one_that_others_are_put_on():
    expected = embedder._UNRELATED, embedder._RELATED
    assert embedder.load(embedder.DEFAULT).scale == pytest.approx(expected, abs=0.02)


def test_an_onnx_embedder_is_pooled_as_it_asks_unless_its_collection_was_not(tmp_path):
    files = ModelFiles("embedder", embedder.DEFAULT)
    for name in ("onnx/model_quantized.onnx", "tokenizer.json"):
        shutil.copy(files.require(name), tmp_path / name.rpartition("/")[2])
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    new = embedder.canonical_name(str(tmp_path))
    old = embedder.canonical_name(str(tmp_path), new.partition(" ")[0])
    averaged = embedder.load(embedder.DEFAULT).embed_one("rivers")
    assert np.allclose(embedder.load(old, str(tmp_path)).embed_one("rivers"), averaged)
    assert not np.allclose(embedder.load(new, str(tmp_path)).embed_one("rivers"), averaged, atol=0.01)
