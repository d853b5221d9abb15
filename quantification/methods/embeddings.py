"""Sentence embeddings from an ONNX model. It needs the optional extra `embeddings`."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Protocol

import numpy as np

BATCH = 32
LONGEST = 256  # tokens; the rest of a text is not read
GRAPHS, TOKENIZER = ("onnx/model.onnx", "model.onnx"), "tokenizer.json"
# A quantifier works only with the files that it was trained with, so a commit here must never change.
PINNED = {"xenova/all-minilm-l6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}

# Both libraries report on their use unless they find this when they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


class Cache(Protocol):
    def get_many(self, keys: Iterable[str]) -> Mapping[str, bytes]: ...

    def put_many(self, vectors: dict[str, bytes]) -> None: ...


class Embedder:
    """Turns texts into unit vectors: the mean of a transformer's token vectors.

    `model` is a folder or a name on the Hugging Face hub, holding `tokenizer.json` and `onnx/model.onnx` or
    `model.onnx`. A name may end in `@COMMIT`. The cache's keys are 64 hexadecimal digits, a hash of the
    model's files and the text.
    """

    def __init__(self, model: str | Path, cache: Cache | None = None, *, threads: int = 1) -> None:
        try:
            import onnxruntime
            from huggingface_hub import constants
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise ValueError(
                "Embeddings need the extra `embeddings`. "
                "Install Accordant again with it, as the manual's page on installing shows."
            ) from error
        # A notebook may have imported them before this module.
        onnxruntime.disable_telemetry_events()
        constants.HF_HUB_DISABLE_TELEMETRY = True
        self.model, self.cache = str(model), cache
        files = _files_of(self.model)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        try:
            self._session = onnxruntime.InferenceSession(files[0], options, ["CPUExecutionProvider"])
            tokenizer = Tokenizer.from_file(str(files[1]))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=LONGEST)
            self._tokenizer = tokenizer.compile()
        except Exception as error:  # neither library has a base class for its errors
            raise ValueError(f"The embedding model “{model}” cannot be read: {error}") from error
        self.fingerprint = hashlib.sha256(b"".join(map(_digest, files))).hexdigest()

    def embed(
        self, texts: Sequence[str], progress: Callable[[float], None] = lambda share: None
    ) -> np.ndarray:
        """A row for each text."""
        keys = [hashlib.sha256(f"{self.fingerprint}{text}".encode()).hexdigest() for text in texts]
        known = dict(self.cache.get_many(list(set(keys)))) if self.cache is not None else {}
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        # Texts of like length share a batch, so that little of it is padding.
        tokens = {key: self._tokenizer.encode(text).ids for key, text in missing.items()}
        queue = sorted(tokens, key=lambda key: len(tokens[key]))
        for start in range(0, len(queue), BATCH):
            progress(start / len(queue))
            batch = queue[start : start + BATCH]
            vectors = self._run([tokens[key] for key in batch])
            found = {key: vector.tobytes() for key, vector in zip(batch, vectors, strict=True)}
            known |= found
            if self.cache is not None:
                self.cache.put_many(found)
        return np.array([np.frombuffer(known[key], "<f4") for key in keys])

    def _run(self, batch: list[list[int]]) -> np.ndarray:
        ids = np.zeros((len(batch), max(1, *map(len, batch))), np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {entry.name for entry in self._session.get_inputs()}
        output = self._session.run(None, {name: inputs[name] for name in wanted & inputs.keys()})[0]
        pooled = (output * mask[:, :, None]).sum(axis=1) if output.ndim == 3 else output
        return (pooled / np.maximum(np.linalg.norm(pooled, axis=1, keepdims=True), 1e-12)).astype("<f4")


def _files_of(model: str) -> tuple[Path, Path]:
    """The graph and the tokenizer."""
    if files := _in_folder(Path(model)) if Path(model).is_dir() else _from_hub(model):
        return files
    raise ValueError(
        f"The embedding model “{model}” has no {GRAPHS[0]} or no {TOKENIZER}, or cannot be reached. Give a "
        "folder, or the name of an ONNX model on the Hugging Face hub, such as Xenova/all-MiniLM-L6-v2."
    )


def _in_folder(folder: Path) -> tuple[Path, Path] | None:
    graph = next(filter(Path.is_file, map(folder.joinpath, GRAPHS)), None)
    return (graph, folder / TOKENIZER) if graph and (folder / TOKENIZER).is_file() else None


def _from_hub(model: str) -> tuple[Path, Path] | None:
    """What has been downloaded once stays in use, so a change on the hub disables no quantifier."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    name, _, revision = model.partition("@")
    wanted = revision or PINNED.get(name.lower())
    for offline, graph in product((True, False), GRAPHS):
        with suppress(EntryNotFoundError, OSError, ValueError):
            tokenizer = Path(hf_hub_download(name, TOKENIZER, revision=wanted, local_files_only=offline))
            commit = tokenizer.parent.name
            return Path(hf_hub_download(name, graph, revision=commit, local_files_only=offline)), tokenizer
    return None


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
