"""The `corpus` chance model: each place is filled with a submission to another text of similar length."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from .inputs import DEFAULTS, Document, Settings
from .intervals import unit_key
from .positions import placed
from .sampling import Sampler, keys_of, lengths_of, pack_documents
from .solver.problems import Problems

DONORS = 20
MANY_TEXTS = 30
SHORT_TEXT = 5000
SHORT_SHARE = 0.9

Outline = Iterable[tuple[str, float, int]]  # each document's id, length and number of submissions


def recommended_chance(outline: Outline) -> str:
    """`corpus` for many short texts, where shuffling is biased; otherwise `shuffle`."""
    compared = [entry for entry in outline if entry[2] > 1]
    lengths = sorted(length for _, length, _ in compared)
    short = sum(length for length in lengths if length <= SHORT_TEXT)
    suited = len(lengths) >= MANY_TEXTS and short >= SHORT_SHARE * sum(lengths)
    return "corpus" if suited and _enough_donors(compared) else "shuffle"


def _enough_donors(compared: Sequence[tuple[str, float, int]]) -> bool:
    """Places filled from one document would agree as its annotators do, which is not chance."""
    return len(compared) > max((submissions for *_, submissions in compared), default=0)


def uses_corpus(outline: Outline, settings: Settings) -> bool:
    compared = [entry for entry in outline if entry[2] > 1]
    return _enough_donors(compared) and "corpus" in (settings.chance, recommended_chance(compared))


def donor_order(document_id: str, length: float) -> tuple[float, int, str]:
    """A sort key under which a document's donors are its neighbours."""
    # Hashing keeps texts of equal length from being neighbours because they were imported together.
    return length, unit_key(document_id), document_id


def donor_ids(outline: Outline, settings: Settings = DEFAULTS) -> dict[str, list[str]]:
    """For each compared document, the others nearest in length. Empty if no corpus samples are needed."""
    compared = [entry for entry in outline if entry[2] > 1]
    if not uses_corpus(compared, settings):
        return {}
    compared.sort(key=lambda entry: donor_order(entry[0], entry[1]))
    ids, lengths = [entry[0] for entry in compared], [entry[1] for entry in compared]
    donors = {}
    for own, length in enumerate(lengths):
        low, high = own, own + 1
        for _ in range(min(max(DONORS, compared[own][2]), len(ids) - 1)):
            if high == len(ids) or (
                low and (length - lengths[low - 1], own - low) < (lengths[high] - length, high - own)
            ):
                low -= 1
            else:
                high += 1
        donors[ids[own]] = ids[low:own] + ids[own + 1 : high]
    return donors


class Lender:
    """The submissions of the donors of some documents, whose spans are already placed."""

    def __init__(
        self, documents: Sequence[Document], donors: Mapping[str, Sequence[Document]], settings: Settings
    ) -> None:
        distinct = {donor.id: donor for document in documents for donor in donors[document.id]}
        index = {name: number for number, name in enumerate(distinct)}
        sources = [placed(donor, settings) for donor in distinct.values()]
        self.packed = pack_documents(sources, settings)
        self.widths = np.array([max(DONORS, len(donors[document.id])) for document in documents])
        self.donors = np.full((len(documents), self.widths.max()), -1)
        for row, document in zip(self.donors, documents, strict=True):
            own = sorted(donor.id for donor in donors[document.id])
            row[: len(own)] = [index[name] for name in own]
        self.keys, self.lengths = keys_of(documents, settings), lengths_of(documents)
        self.source_lengths = lengths_of(sources)
        source = self.packed.problems
        self.first_submission = np.cumsum(source.annotators) - source.annotators
        submission = np.repeat(self.first_submission, np.diff(source.offsets)) + source.owner
        self.first_span = np.searchsorted(submission, np.arange(source.annotators.sum() + 1))

    def sampler(self, places: Sequence[int]) -> Sampler:
        """Samples that have so many places for each document."""
        source, counts = self.packed.problems, np.array(places, np.int64)
        spans = np.append(np.diff(source.offsets) / source.annotators, 0)[self.donors].sum(axis=1)
        return Sampler(
            lambda which, numbers: self._draw(which, numbers, counts[which]),
            spans / (self.donors >= 0).sum(axis=1) * counts,
            counts,
            self.packed.dissimilarity,
            self.packed.categories,
        )

    def _draw(self, which: np.ndarray, numbers: np.ndarray, places: np.ndarray) -> Problems:
        from .shuffle import uniforms

        source, donors = self.packed.problems, self.donors[which]
        random = uniforms(self.keys[which], numbers, donors.shape[1] + int(places.max()))
        order = np.argsort(np.where(donors < 0, 2, random[:, : donors.shape[1]]), axis=1)
        problem, place = np.repeat(np.arange(len(which)), places), _counting(places)
        donor = donors[problem, order[problem, place]]
        chosen = (random[problem, self.widths[which][problem] + place] * source.annotators[donor]).astype(
            np.int64
        )
        submission = self.first_submission[donor] + chosen
        sizes = self.first_span[submission + 1] - self.first_span[submission]
        copied = np.repeat(self.first_span[submission], sizes) + _counting(sizes)
        scale = np.repeat(self.lengths[which][problem] / self.source_lengths[donor], sizes)
        offsets = np.append(0, np.cumsum(sizes)[np.cumsum(places) - 1])
        start, end = source.start[copied] * scale, source.end[copied] * scale
        return Problems(offsets, places, start, end, source.category[copied], np.repeat(place, sizes))


def _counting(sizes: np.ndarray) -> np.ndarray:
    """0 to size - 1 for each size, end to end."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
