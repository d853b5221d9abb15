"""Gamma (Mathet, Widlöcher and Métivier 2015): each document's observed disorder and its chance samples."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

import numpy as np

from .alignment import Group, read_groups
from .categorial import Categorial, add_categorial, shortened
from .inputs import Document, Settings
from .positions import covers_whole_text, stretch_count
from .sampling import Pulse, Sampler, align, mean_samples, solved_samples
from .scope import Scope
from .solver.problems import Solution
from .units import Packed

FIRST_SAMPLES = 30
FEW_ANNOTATORS = 5  # with more, position-only gamma draws fewer samples
CROWD_SAMPLES = 5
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
    gap: float  # by how much the cost may exceed the optimum
    position_gap: NotRequired[float]
    whole_text: bool
    alignment: list[Group]
    stretches: list[Stretch]


class Chance(TypedDict):
    """A document's samples under one chance model. The optional parts are means over its first samples."""

    costs: list[float]
    spans: list[int]
    gaps: list[float]  # left empty while every sample is exact
    effort: int  # of the first samples
    singles: NotRequired[float]  # spans aligned with no other
    categorial: NotRequired[Categorial]
    position: NotRequired[list[float]]  # these three as `mean_samples` gives them
    pairs: NotRequired[list[list[float]]]
    without: NotRequired[list[list[float]]]


def first_samples(settings: Settings) -> int:
    return min(FIRST_SAMPLES, settings.samples or FIRST_SAMPLES)


def position_samples(annotators: int, settings: Settings) -> int:
    return min(first_samples(settings), FIRST_SAMPLES if annotators <= FEW_ANNOTATORS else CROWD_SAMPLES)


def observe(
    documents: Sequence[Document], lengths: np.ndarray, packed: Packed, scope: Scope, pulse: Pulse
) -> tuple[list[Disorders], Solution]:
    """Align the documents, whose `lengths` are in the unit of their packed spans."""
    problems, dissimilarity = packed.problems, packed.dissimilarity
    solution = align(problems, dissimilarity, pulse)
    sizes, counts = np.diff(problems.offsets), np.array([stretch_count(document) for document in documents])
    own, ends = np.repeat(np.arange(len(documents)), sizes), np.cumsum(counts)
    within = np.minimum(problems.start / lengths[own] * counts[own], counts[own] - 1).astype(np.int64)
    stretch_of = (ends - counts)[own] + within

    def by_stretch(found: Solution) -> list[list[float]]:
        spans = np.bincount(stretch_of[found.leader], minlength=ends[-1])
        return np.column_stack([spans, np.bincount(stretch_of, found.disorder, ends[-1]).round(7)]).tolist()

    stretches = [Stretch(spans=int(spans), cost=cost) for spans, cost in by_stretch(solution)]
    if "gamma_cat" in scope:
        sums: list[Categorial] = [{} for _ in stretches]
        target = stretch_of[solution.leader]
        add_categorial(sums, target, problems, solution.leader, dissimilarity.table, packed.categories)
        for stretch, categorial in zip(stretches, sums, strict=True):
            stretch["categorial"] = shortened(categorial)
    disorders = [
        Disorders(
            spans=int(sizes[index]),
            cost=float(solution.cost[index]),
            gap=float(solution.cost[index] - solution.bound[index]),
            whole_text=covers_whole_text(documents[index]),
            alignment=alignment,
            stretches=stretches[ends[index] - counts[index] : ends[index]],
        )
        for index, alignment in enumerate(read_groups(packed, solution))
    ]
    if "gamma_position" in scope and dissimilarity.alpha:
        by_position = align(problems, dissimilarity._replace(beta=0.0), pulse)
        for stretch, terms in zip(stretches, by_stretch(by_position), strict=True):
            stretch["position"] = terms
        for found, gap in zip(disorders, (by_position.cost - by_position.bound).tolist(), strict=True):
            found["position_gap"] = gap
    return disorders, solution


def draw(
    sampler: Sampler, wanted: Sequence[range], settings: Settings, scope: Scope, pulse: Pulse
) -> list[Chance]:
    """Each document's samples with the wanted numbers, and what the measures in scope need of them."""
    count, first = len(wanted), first_samples(settings)
    found, efforts, singles = [np.empty((3, 0))], np.zeros(count), np.zeros(count)
    sums: list[Categorial] = [{} for _ in wanted]
    for which, numbers, problems, solution in solved_samples(sampler, wanted, pulse):
        sizes, early = np.diff(problems.offsets), numbers < first
        found.append(np.array([solution.cost.round(5), sizes, solution.cost - solution.bound]))
        efforts += np.bincount(which[early], solution.effort[early].round(), count)
        target = np.repeat(np.where(early, which, -1), sizes)
        if "annotators" in scope:
            alone = (np.bincount(solution.leader, minlength=len(target)) == 1) & (target >= 0)
            singles += np.bincount(target[alone], minlength=count)
        if "gamma_cat" in scope:
            table = sampler.dissimilarity.table
            add_categorial(sums, target, problems, solution.leader, table, sampler.categories)
    costs, spans, gaps = np.concatenate(found, axis=1)
    chances, high = [], 0
    for index, own in enumerate(wanted):
        part = slice(high, high := high + len(own))
        chance = Chance(
            costs=costs[part].tolist(),
            spans=spans[part].astype(int).tolist(),
            gaps=gaps[part].tolist() if gaps[part].any() else [],
            effort=int(efforts[index]),
        )
        if "gamma_cat" in scope:
            chance["categorial"] = shortened(sums[index], first)
        if "annotators" in scope and sampler.places[index] > MOST_REALIGNED:
            chance["singles"] = float(singles[index] / first)
        chances.append(chance)
    if "gamma_position" in scope and settings.alpha:
        counts = [position_samples(places, settings) for places in sampler.places.tolist()]
        for chance, means in zip(chances, mean_samples(sampler.position_only(), counts, pulse), strict=True):
            chance["position"] = means
    return chances


def joined(old: Chance, new: Chance) -> Chance:
    """The old samples followed by the new."""
    both = old.copy()
    both["costs"], both["spans"] = old["costs"] + new["costs"], old["spans"] + new["spans"]
    if old["gaps"] or new["gaps"]:
        both["gaps"] = [gap for part in (old, new) for gap in part["gaps"] or [0.0] * len(part["costs"])]
    return both
