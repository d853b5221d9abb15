"""Chance samples that borrow other documents' submissions: the models `mix` and `corpus`."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from agreement.measures.chance.donors import NEIGHBOURS
from agreement.measures.chance.sampling import Sampler, keys_of, lengths_of, pack_documents
from agreement.measures.inputs import Document, Settings
from agreement.measures.solver.problems import Problems
from agreement.measures.spans.positions import placed
from agreement.measures.spans.units import counting, first_spans

if TYPE_CHECKING:
    from agreement.measures.chance.mix import Pools


class Lender:
    """The submissions of the donors of some documents."""

    def __init__(
        self,
        model: str,
        documents: Sequence[Document],
        donors: Mapping[str, Sequence[Document]],
        settings: Settings,
    ) -> None:
        self.model = model
        lent = [sorted(donors[document.id], key=attrgetter("id")) for document in documents]
        distinct = {own.id: own for own in chain(documents, *lent)}
        index = {name: number for number, name in enumerate(distinct)}
        sources = [placed(source, settings) for source in distinct.values()]
        self.packed = pack_documents(sources, settings)
        self.targets, counts = np.arange(len(documents)), np.array([len(own) for own in lent])
        self.widths = np.maximum(NEIGHBOURS, counts)
        self.donors = np.full((len(documents), self.widths.max()), -1)
        self.donors[np.repeat(self.targets, counts), counting(counts)] = [index[d.id] for d in chain(*lent)]
        self.keys, self.lengths = keys_of(documents, settings), lengths_of(sources)
        source = self.packed.problems
        self.first_submission = np.cumsum(source.annotators) - source.annotators
        self.first_span = first_spans(source)
        self._sources = sources
        if model == "mix":
            from agreement.measures.chance.grids import grids_of
            from agreement.measures.chance.mix import Mixer

            grids = grids_of([own.text for own in distinct.values()], settings.position)
            self._mixer = Mixer(source, self.first_span, self.lengths, grids)
            self._pools = self._mixer.pools(self.donors, self.targets)

    def sampler(self, places: Sequence[int]) -> Sampler:
        """Samples that have so many places for each document."""
        counts = np.array(places, np.int64)
        if self.model == "mix":
            return self._mixing(self._pools, np.arange(len(counts)), counts)
        return self._sampler(
            lambda which, numbers: self._from_other_documents(which, numbers, counts[which]),
            np.arange(len(counts)),
            counts,
        )

    def sampler_of_groups(self, groups: Sequence[Sequence[Sequence[int]]]) -> Sampler:
        """Mixed samples for each document's groups of its submissions, from those annotators' work alone."""
        ids: dict[str, int] = {}
        by_source = [
            [ids.setdefault(s.annotator, len(ids)) for s in own.submissions] for own in self._sources
        ]
        owners = zip(self._mixer.source.document.tolist(), self.packed.submissions, strict=True)
        annotator = np.array([by_source[document][submission] for document, submission in owners])
        teams = [
            np.array(by_source[target])[np.array(own, np.int64)]
            for target, own in zip(self.targets, groups, strict=True)
        ]
        documents = np.repeat(np.arange(len(groups)), [len(own) for own in groups])
        places = np.array([len(group) for own in groups for group in own], np.int64)
        return self._mixing(self._pools.of_teams(annotator, teams), documents, places)

    def _mixing(self, pools: "Pools", documents: np.ndarray, places: np.ndarray) -> Sampler:
        keys = self.keys[documents]
        return self._sampler(
            lambda which, numbers: self._mixer.draw(pools, which, keys[which], numbers, places[which]),
            documents,
            places,
        )

    def _sampler(
        self, draw: Callable[[np.ndarray, np.ndarray], Problems], documents: np.ndarray, places: np.ndarray
    ) -> Sampler:
        source = self.packed.problems
        spans = np.append(np.diff(source.offsets) / source.annotators, 0)[self.donors].sum(axis=1)
        for_each_place = (spans / (self.donors >= 0).sum(axis=1))[documents]
        return Sampler(
            draw, for_each_place * places, places, self.packed.dissimilarity, self.packed.categories
        )

    def _from_other_documents(self, which: np.ndarray, numbers: np.ndarray, places: np.ndarray) -> Problems:
        """The `corpus` model: each place gets a submission of another donor, stretched but not cut."""
        from agreement.measures.chance.shuffle import uniforms

        source, donors = self.packed.problems, self.donors[which]
        random = uniforms(self.keys[which], numbers, donors.shape[1] + int(places.max()))
        order = np.argsort(np.where(donors < 0, 2, random[:, : donors.shape[1]]), axis=1)
        problem, place = np.repeat(np.arange(len(which)), places), counting(places)
        donor = donors[problem, order[problem, place]]
        chosen = (random[problem, self.widths[which][problem] + place] * source.annotators[donor]).astype(
            np.int64
        )
        submission = self.first_submission[donor] + chosen
        sizes = self.first_span[submission + 1] - self.first_span[submission]
        copied = np.repeat(self.first_span[submission], sizes) + counting(sizes)
        scale = np.repeat(self.lengths[self.targets[which]][problem] / self.lengths[donor], sizes)
        offsets = np.append(0, np.cumsum(sizes)[np.cumsum(places) - 1])
        start, end = source.start[copied] * scale, source.end[copied] * scale
        return Problems(offsets, places, start, end, source.category[copied], np.repeat(place, sizes))
