import json

import numpy as np
import pytest

from quantification.methods.embeddings import Embedder
from quantification.methods.quantifier import Quantifier
from quantification.methods.study import train
from tests.support.reviews import reviews

onnx = pytest.importorskip("onnx", reason="builds the tiny model")
pytest.importorskip("onnxruntime", reason="the extra `embeddings` is not installed")

VECTORS = {"?": [0, 0, 1], "awful": [-4, 0, 0], "dire": [-4, 1, 0], "fine": [4, 0, 0], "superb": [4, 1, 0]}


class Cache(dict):
    def get_many(self, keys):
        return {key: self[key] for key in keys if key in self}

    put_many = dict.update


def tiny_model(folder, sign=1):
    """It looks each word's vector up in a table."""
    make, table = onnx.helper, sign * np.array(list(VECTORS.values()), np.float32)
    graph = make.make_graph(
        [make.make_node("Gather", ["table", "input_ids"], ["vectors"])],
        "tiny",
        [make.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["texts", "tokens"])],
        [make.make_tensor_value_info("vectors", onnx.TensorProto.FLOAT, ["texts", "tokens", 3])],
        [onnx.numpy_helper.from_array(table, "table")],
    )
    folder.mkdir(exist_ok=True)
    onnx.save(
        make.make_model(graph, ir_version=8, opset_imports=[make.make_opsetid("", 17)]), folder / "model.onnx"
    )
    words = {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(VECTORS)}, "unk_token": "?"}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": words,
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def test_a_vector_is_the_mean_of_its_own_tokens_whatever_shares_its_batch(tmp_path):
    vectors = Embedder(tiny_model(tmp_path)).embed(
        ["fine other other other", "awful", "", "fine " * 256 + "dire"]
    )
    assert vectors == pytest.approx(np.array([[0.8, 0, 0.6], [-1, 0, 0], [0, 0, 0], [1, 0, 0]]))


def test_the_cache_serves_the_same_model_alone(tmp_path):
    cache = Cache()
    embedder = Embedder(tiny_model(tmp_path), cache)
    embedder.embed(["fine", "fine"])
    (key,) = cache
    cache[key] = np.array([7, 7, 7], "<f4").tobytes()
    assert embedder.embed(["awful", "fine"]).tolist() == [[-1, 0, 0], [7, 7, 7]]
    assert Embedder(tiny_model(tmp_path, -1), cache).embed(["fine"]).tolist() == [[-1, 0, 0]]


def test_embeddings_carry_over_to_words_never_seen_and_the_model_must_stay_the_same(tmp_path):
    embedder, (texts, labels) = Embedder(tiny_model(tmp_path)), reviews({"bad": 30, "good": 30}, clarity=0)
    texts = [
        f"{text} {'fine' if label == 'good' else 'awful'}" for text, label in zip(texts, labels, strict=True)
    ]
    saved = train(texts, labels, embedder=embedder).to_bytes()
    pairs = [(0, "superb")] * 30 + [(0, "dire")] * 10
    assert Quantifier.from_bytes(saved, embedder).estimate(pairs)[0]["counted"]["good"] == pytest.approx(0.75)
    with pytest.raises(ValueError, match="needs the embedding model"):
        Quantifier.from_bytes(saved).estimate(pairs)
    with pytest.raises(ValueError, match="is not the"):
        Quantifier.from_bytes(saved, Embedder(tiny_model(tmp_path / "other", -1)))


def test_a_folder_without_a_sound_model_is_refused(tmp_path):
    with pytest.raises(ValueError, match="has no onnx/model"):
        Embedder(tmp_path)
    (tiny_model(tmp_path) / "model.onnx").write_text("not a model")
    with pytest.raises(ValueError, match="cannot be read"):
        Embedder(tmp_path)
