"""Gamma (Mathet, Widlöcher and Métivier 2015): each document's observed disorder and its chance samples."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict, TypeVar

import numpy as np

from agreement.measures.chance.sampling import Pulse, Sampler, Samples, Solved, align, aligned_samples
from agreement.measures.inputs import Document, Settings
from agreement.measures.scope import NO_ALIGNMENTS, Scope
from agreement.measures.solver.problems import Dissimilarity, Problems, Solution
from agreement.measures.spans.alignment import Group, read_groups
from agreement.measures.spans.categorial import (
    Categorial,
    add_categorial,
    add_sampled,
    aligned_pairs,
    shortened,
)
from agreement.measures.spans.positions import covers_whole_text, stretch_count
from agreement.measures.spans.units import Packed

FIRST_SAMPLES = 30
FEW_ANNOTATORS = 5  # with more, position-only gamma draws fewer samples
CROWD_SAMPLES = 5  # for every FIRST_SAMPLES
MOST_REALIGNED = 8  # annotators of a document that is aligned anew without each of them


class Stretch(TypedDict):
    """The groups that begin in one part of a text."""

    spans: int
    cost: float
    categorial: NotRequired[Categorial]
    position: NotRequired[list[float]]  # spans and cost in the alignment by position alone


class Disorders(TypedDict):
    """What gamma observes in a document with spans and two or more submissions."""

    spans: int
    cost: float
    missed: float  # the part of the cost that comes from empty places
    boundary: float  # the part that comes from differences in position
    gap: float  # by how much the cost may exceed the optimum
    position_gap: NotRequired[float]
    whole_text: bool
    alignment: list[Group]
    stretches: list[Stretch]


NOTHING_MARKED = Disorders(
    spans=0,
    cost=0.0,
    missed=0.0,
    boundary=0.0,
    gap=0.0,
    position_gap=0.0,
    whole_text=True,
    alignment=[],
    stretches=[Stretch(spans=0, cost=0.0, categorial={}, position=[0, 0.0])],
)


class Chance(Samples):
    """A document's samples under one chance model, and what gamma's relatives need of them."""

    effort: int  # of the first samples
    singles: NotRequired[float]  # spans aligned with no other, in the mean of the first samples
    categorial: NotRequired[list[Categorial]]  # of the first samples together, then of each later one
    position: NotRequired[Samples]
    pairs: NotRequired[list[Samples]]
    without: NotRequired[list[Samples]]


SomeSamples = TypeVar("SomeSamples", Samples, Chance)


def first_samples(settings: Settings) -> int:
    return settings.samples or FIRST_SAMPLES


def position_samples(annotators: int, samples: int) -> int:
    """How many of gamma's samples position-only gamma uses."""
    if annotators <= FEW_ANNOTATORS:
        return samples
    return min(samples, max(CROWD_SAMPLES, samples * CROWD_SAMPLES // FIRST_SAMPLES))


def stretches_of(
    documents: Sequence[Document], lengths: np.ndarray, problems: Problems
) -> tuple[np.ndarray, np.ndarray]:
    """The stretch in which each span starts, and each document's first stretch and one more."""
    counts = np.array([stretch_count(document) for document in documents])
    own, edges = (
        np.repeat(np.arange(len(documents)), np.diff(problems.offsets)),
        np.append(0, np.cumsum(counts)),
    )
    within = np.minimum(problems.start / lengths[own] * counts[own], counts[own] - 1).astype(np.int64)
    return edges[own] + within, edges


def observe(
    documents: Sequence[Document], lengths: np.ndarray, packed: Packed, scope: Scope, pulse: Pulse
) -> tuple[list[Disorders], Solution]:
    """Align the documents, whose `lengths` are in the unit of their packed spans."""
    problems, dissimilarity = packed.problems, packed.dissimilarity
    solution = align(problems, dissimilarity, pulse)
    sizes, (stretch_of, edges) = np.diff(problems.offsets), stretches_of(documents, lengths, problems)

    def by_stretch(found: Solution) -> list[list[float]]:
        spans = np.bincount(stretch_of[found.leader], minlength=edges[-1])
        return np.column_stack([spans, np.bincount(stretch_of, found.disorder, edges[-1]).round(7)]).tolist()

    stretches = [Stretch(spans=int(spans), cost=cost) for spans, cost in by_stretch(solution)]
    if "gamma_cat" in scope:
        sums: list[Categorial] = [{} for _ in stretches]
        target = stretch_of[solution.leader]
        add_categorial(sums, target, problems, solution.leader, dissimilarity.table, packed.categories)
        for stretch, categorial in zip(stretches, sums, strict=True):
            stretch["categorial"] = shortened(categorial)
    missed, boundary = _parts_of_cost(problems, solution, dissimilarity)
    alignments = [[] for _ in documents] if NO_ALIGNMENTS in scope else read_groups(packed, solution)
    disorders = [
        Disorders(
            spans=int(sizes[index]),
            cost=float(solution.cost[index]),
            missed=missed[index],
            boundary=boundary[index],
            gap=float(solution.cost[index] - solution.bound[index]),
            whole_text=covers_whole_text(documents[index]),
            alignment=alignment,
            stretches=stretches[edges[index] : edges[index + 1]],
        )
        for index, alignment in enumerate(alignments)
    ]
    if "gamma_position" in scope and dissimilarity.alpha:
        by_position = align(problems, dissimilarity._replace(beta=0.0), pulse)
        for stretch, terms in zip(stretches, by_stretch(by_position), strict=True):
            stretch["position"] = terms
        for found, gap in zip(disorders, (by_position.cost - by_position.bound).tolist(), strict=True):
            found["position_gap"] = gap
    return disorders, solution


def _parts_of_cost(
    problems: Problems, solution: Solution, dissimilarity: Dissimilarity
) -> tuple[list[float], list[float]]:
    """For each problem, what its empty places cost and what its differences in position do."""
    count, pairs = len(problems.annotators), problems.annotators * (problems.annotators - 1) / 2
    own = np.repeat(np.arange(count), np.diff(problems.offsets))
    aligned = aligned_pairs(problems, solution.leader, dissimilarity.table)
    groups = np.bincount(own[solution.leader == np.arange(len(own))], minlength=count)
    missed = groups - np.bincount(own[aligned.one], minlength=count) / pairs
    boundary = dissimilarity.alpha * np.bincount(own[aligned.one], aligned.position, count) / pairs
    return missed.tolist(), boundary.tolist()


def draw(
    sampler: Sampler, wanted: Sequence[range], settings: Settings, scope: Scope, pulse: Pulse
) -> list[Chance]:
    """Each document's samples with the wanted numbers, and what the measures in scope need of them."""
    count, first = len(wanted), first_samples(settings)
    efforts, singles = np.zeros((2, count))
    # A document's first samples share one categorial sum. Later ones may go unused, so each has its own.
    lowest = np.array([max(0, own.start - first + 1) for own in wanted], np.int64)
    slots = np.array([max(0, own.stop - first) + 1 for own in wanted], np.int64) - lowest
    ends = np.cumsum(slots)
    sums: list[Categorial] = [{} for _ in range(slots.sum() if "gamma_cat" in scope else 0)]

    def inspect(solved: Solved) -> None:
        which, numbers, problems, solution = solved
        early = numbers < first
        efforts[:] += np.bincount(which[early], solution.effort[early].round(), count)
        if "annotators" in scope:
            target = np.repeat(np.where(early, which, -1), np.diff(problems.offsets))
            alone = (np.bincount(solution.leader, minlength=len(target)) == 1) & (target >= 0)
            singles[:] += np.bincount(target[alone], minlength=count)
        if "gamma_cat" in scope:
            slot = (ends - slots - lowest)[which] + np.maximum(0, numbers - first + 1)
            add_sampled(
                sums, slot, problems, solution.leader, sampler.dissimilarity.table, sampler.categories
            )

    chances = []
    for index, samples in enumerate(aligned_samples(sampler, wanted, pulse, inspect)):
        chance = Chance(**samples, effort=int(efforts[index]))
        if "gamma_cat" in scope:
            chance["categorial"] = list(map(shortened, sums[ends[index] - slots[index] : ends[index]]))
        if "annotators" in scope and sampler.places[index] > MOST_REALIGNED:
            chance["singles"] = float(singles[index] / first)
        chances.append(chance)
    if "gamma_position" in scope and settings.alpha:
        fewer = [
            range(position_samples(places, own.start), position_samples(places, own.stop))
            for places, own in zip(sampler.places.tolist(), wanted, strict=True)
        ]
        for chance, samples in zip(
            chances, aligned_samples(sampler.position_only(), fewer, pulse), strict=True
        ):
            chance["position"] = samples
    return chances


def joined(old: Chance, new: Chance) -> Chance:
    """The old samples followed by the new."""
    both = _followed(old, new)
    if "position" in new:
        both["position"] = _followed(old["position"], new["position"])
    if "categorial" in new:
        both["categorial"] = old["categorial"] + new["categorial"]
    return both


def _followed(old: SomeSamples, new: SomeSamples) -> SomeSamples:
    both = old.copy()
    both["costs"], both["spans"] = old["costs"] + new["costs"], old["spans"] + new["spans"]
    if old["gaps"] or new["gaps"]:
        both["gaps"] = [gap for part in (old, new) for gap in part["gaps"] or [0.0] * len(part["costs"])]
    return both
