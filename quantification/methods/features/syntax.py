"""Terms from parts of speech and dependency parses. It needs the optional extra `spacy`."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from quantification.methods.features.terms import LONGEST

if TYPE_CHECKING:
    from spacy.tokens import Doc

BATCH = 32
UNUSED = ["ner", "lemmatizer", "textcat", "textcat_multilabel", "spancat"]


class Parser:
    """`pipeline` is the name of an installed spaCy pipeline, or its folder. Nothing is downloaded."""

    def __init__(self, pipeline: str | Path) -> None:
        try:
            import spacy
        except ImportError as error:
            raise ValueError(
                "Parts of speech and parses need the extra `spacy`. "
                "Install Accordant again with it, as the manual's page on installing shows."
            ) from error
        self.pipeline = str(pipeline)
        try:
            self._nlp = spacy.load(self.pipeline, exclude=UNUSED)
            (trial,) = self._nlp.pipe(["It reads this."])
        except Exception as error:  # spaCy has no base class for its errors
            raise ValueError(
                f"The spaCy pipeline “{pipeline}” cannot be loaded. Give its folder, or the name of one that "
                "is installed, as by: python -m spacy download en_core_web_sm"
            ) from error
        if not self._nlp.path or not any(map(trial.has_annotation, ("POS", "TAG", "DEP"))):
            raise ValueError(
                f"The spaCy pipeline “{pipeline}” neither tags nor parses. Name one that does, such as "
                "en_core_web_sm."
            )
        self.fingerprint = _digest(self._nlp.path, self._nlp.pipe_names)
        self._last: dict[str, tuple[str, ...]] = {}

    def terms(
        self, texts: Sequence[str], progress: Callable[[float], None] = lambda share: None
    ) -> list[tuple[str, ...]]:
        """The last call's are kept, since training, and each label of a set, read the same texts again."""
        known = {text: self._last[text] for text in texts if text in self._last}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for start in range(0, len(new), BATCH):
            progress(start / len(new))
            batch = new[start : start + BATCH]
            # Outside a zone, spaCy keeps every word that it has ever read.
            with self._nlp.memory_zone():
                docs = self._nlp.pipe(text[:LONGEST].encode(errors="replace").decode() for text in batch)
                for text, doc in zip(batch, docs, strict=True):
                    known[text] = tuple(map(sys.intern, set(_terms(doc))))
        self._last = known
        return [known[text] for text in texts]


def _terms(doc: "Doc") -> Iterator[str]:
    """A change here changes what saved quantifiers estimate."""
    tokens = [(token, token.tag_ or token.pos_) for token in doc if not token.is_space]
    for (_, first), (_, second) in pairwise(tokens):
        if first and second:
            yield f"<tags> {first} {second}"
    for token, tag in tokens:
        if tag:
            yield f"<tag> {token.lower_} {tag}"
        if token.dep_ and token.head != token and not token.is_punct:
            head = token.head
            yield f"<arc> {token.lower_} {token.dep_} {head.lower_}"
            # With a part of speech for its head, an arc is seen more often (Joshi and Penstein-Rosé 2009).
            yield f"<arc> {token.lower_} {token.dep_} <{head.pos_ or head.tag_}>"


def _digest(folder: Path, components: list[str]) -> str:
    """Of the weights and rules, since pipelines that people train all have the same name and version."""
    digest = hashlib.sha256()
    files = (path for name in components for path in (folder / name).rglob("*"))
    for path in sorted((path for path in files if path.is_file() and path.name[0] != "."), key=Path.as_posix):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
