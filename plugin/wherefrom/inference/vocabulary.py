"""Loads a model's tokenizer, from `tokenizer.json` or from the files that older models have instead."""

import json
from pathlib import Path
from typing import Any

from wherefrom.inference.model_files import ModelFiles


def vocabulary_files(files: ModelFiles) -> list[Path]:
    whole = files.find("tokenizer.json")
    first = whole or files.require("tokenizer.json", "vocab.txt", "vocab.json")
    return [first, files.require("merges.txt")] if first.name == "vocab.json" else [first]


def load_tokenizer(files: ModelFiles, paths: list[Path]) -> Any:
    from tokenizers import Tokenizer

    text, *merges = (path.read_text("utf-8") for path in paths)
    if merges:
        text = json.dumps(_byte_pairs(json.loads(text), merges[0]))
    elif paths[0].name == "vocab.txt":
        lower = files.read_json("tokenizer_config.json").get("do_lower_case", True)
        text = json.dumps(_word_pieces(text, lower))
    tokenizer = Tokenizer.from_str(text)
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()


def _word_pieces(text: str, lower: bool) -> dict[str, Any]:
    ids = {piece: number for number, piece in enumerate(text.removesuffix("\n").split("\n"))}
    cleaning = {"clean_text": True, "handle_chinese_chars": True, "strip_accents": None, "lowercase": lower}
    marks = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    return {
        "version": "1.0",
        "normalizer": {"type": "BertNormalizer", **cleaning},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {"type": "WordPiece", "vocab": ids, **marks},
        "post_processor": {"type": "BertProcessing", **_ends(ids, "[CLS]", "[SEP]")},
    }


def _byte_pairs(ids: dict[str, int], merges: str) -> dict[str, Any]:
    spacing = {"add_prefix_space": False, "trim_offsets": True}
    pairs = [line for line in merges.split("\n") if line and not line.startswith("#version")]
    return {
        "version": "1.0",
        "pre_tokenizer": {"type": "ByteLevel", **spacing},
        "model": {"type": "BPE", "vocab": ids, "merges": pairs},
        "post_processor": {"type": "RobertaProcessing", **_ends(ids, "<s>", "</s>"), **spacing},
    }


def _ends(ids: dict[str, int], first: str, last: str) -> dict[str, Any]:
    return {"cls": [first, ids[first]], "sep": [last, ids[last]]}
