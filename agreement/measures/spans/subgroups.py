"""Aligns some of a document's annotators: each pair of them, and all but one."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, repeat
from math import comb
from typing import TypeVar

import numpy as np

from agreement.measures.chance.borrowing import Lender
from agreement.measures.chance.sampling import (
    Pulse,
    Samples,
    align,
    aligned_samples,
    shuffler,
)
from agreement.measures.inputs import Document, Settings
from agreement.measures.scope import Scope
from agreement.measures.solver.problems import Problems, Solution, batches
from agreement.measures.spans.categorial import aligned_pairs
from agreement.measures.spans.disorder import MOST_REALIGNED, Chance, first_samples
from agreement.measures.spans.matches import count_matches, marks_of
from agreement.measures.spans.units import Packed, counting, first_spans

MOST_PAIRED = 32  # annotators of one document
SUBGROUP_SAMPLES = 10
_SPANS_AT_ONCE = 50_000

Members = tuple[int, ...]  # indices of a document's submissions
Item = TypeVar("Item")
Rows = list[list[float]]  # for each subgroup: cost, number of spans, and the unproven part of the cost


def subgroup_samples(annotators: int, settings: Settings) -> int:
    """A document's pairs share as many samples as it has first ones, but each gets a few."""
    first = first_samples(settings)
    return min(first, max(SUBGROUP_SAMPLES, first // max(1, comb(annotators, 2))))


def subgroups(annotators: int, scope: Scope) -> dict[str, list[Members]]:
    """Those to align anew. Two annotators are the document itself, and three less one are a pair."""
    everyone, found = range(annotators), dict[str, list[Members]]()
    if ("pairs" in scope and 2 < annotators <= MOST_PAIRED) or ("annotators" in scope and annotators == 3):
        found["pairs"] = list(combinations(everyone, 2))
    if "annotators" in scope and 3 < annotators <= MOST_REALIGNED:
        found["without"] = [tuple(a for a in everyone if a != absent) for absent in everyone]
    return found


def align_subgroups(
    documents: Sequence[Document], packed: Packed, settings: Settings, scope: Scope, pulse: Pulse
) -> tuple[list[dict[str, Rows]], list[dict[str, list[Samples]]]]:
    """For each document its subgroups' observed rows, and their samples if the model is `shuffle`."""
    needed = [subgroups(len(document.submissions), scope) for document in documents]
    rows: Rows = []
    drawn: list[Samples] = []
    for which, problems in _problems_of(packed, [list(chain(*own.values())) for own in needed]):
        found, sizes = align(problems, packed.dissimilarity, pulse), np.diff(problems.offsets)
        rows += np.column_stack([found.cost, sizes, found.cost - found.bound]).round(7).tolist()
        if settings.chance == "shuffle":
            own = [documents[index] for index in which.tolist()]
            wanted = [range(subgroup_samples(len(document.submissions), settings)) for document in own]
            drawn += aligned_samples(
                shuffler(own, packed._replace(problems=problems), settings), wanted, pulse
            )
    return _divided(rows, needed), _divided(drawn, needed) if drawn else [{} for _ in documents]


def _divided(items: list[Item], needed: Sequence[dict[str, list[Members]]]) -> list[dict[str, list[Item]]]:
    left = iter(items)
    return [{name: list(islice(left, len(groups))) for name, groups in own.items()} for own in needed]


def _problems_of(
    packed: Packed, groups: Sequence[Sequence[Members]]
) -> Iterator[tuple[np.ndarray, Problems]]:
    """Each document's groups of submissions as problems, some at a time, with their documents' indices."""
    whole, first_span = packed.problems, first_spans(packed.problems)
    first_owner = np.cumsum(whole.annotators) - whole.annotators
    owner_of = np.argsort(np.repeat(first_owner, whole.annotators) + packed.submissions)
    which = np.repeat(np.arange(len(groups)), [len(own) for own in groups])
    places = np.fromiter(map(len, chain(*groups)), np.int64, len(which))
    group, edges = np.repeat(np.arange(len(which)), places), np.append(0, np.cumsum(places))
    members = np.fromiter(chain.from_iterable(chain(*groups)), np.int64, len(group))
    owners = owner_of[first_owner[which[group]] + members]
    owners = owners[np.lexsort((owners, group))]  # the packed order owes nothing to that of the input
    sizes = np.diff(first_span)[owners]
    offsets = np.append(0, np.cumsum(sizes))[edges]
    for part in batches(np.diff(offsets), _SPANS_AT_ONCE):
        own = slice(edges[part.start], edges[part.stop])
        spans = np.repeat(first_span[owners[own]], sizes[own]) + counting(sizes[own])
        fields = whole.start[spans], whole.end[spans], whole.category[spans]
        owner = np.repeat(counting(places[part]), sizes[own])
        begins = offsets[part.start : part.stop + 1] - offsets[part.start]
        yield which[part], Problems(begins, places[part], *fields, owner)


def borrow_for_subgroups(
    chances: Sequence[Chance],
    lender: Lender,
    places: list[int],
    settings: Settings,
    scope: Scope,
    pulse: Pulse,
) -> None:
    """Add the subgroups' samples. Under `corpus` who they are plays no part, so they share one set."""
    needed = [subgroups(count, scope) for count in places]
    for name, sizes in ("pairs", [2] * len(places)), ("without", [count - 1 for count in places]):
        groups = [own.get(name, []) for own in needed]
        if not any(groups):
            continue
        is_mixed = lender.model == "mix"
        rows = [len(own) if is_mixed else 1 for own in groups]
        counts = [
            subgroup_samples(count, settings) if own else 0 for count, own in zip(places, groups, strict=True)
        ]
        wanted = list(chain.from_iterable(map(repeat, map(range, counts), rows)))
        sampler = lender.sampler_of_groups(groups) if is_mixed else lender.sampler(sizes)
        drawn = iter(aligned_samples(sampler, wanted, pulse))
        for chance, own, repeats in zip(chances, groups, rows, strict=True):
            samples = list(islice(drawn, repeats))
            if own:
                chance["pairs" if name == "pairs" else "without"] = samples


def struck_out(packed: Packed, solution: Solution, index: int) -> Rows:
    """For each annotator of a document, the row of its alignment with that annotator's spans removed."""
    problems, (alpha, beta, table) = packed.problems.part(slice(index, index + 1)), packed.dissimilarity
    low, high = packed.problems.offsets[index : index + 2]
    leader, count = solution.leader[low:high] - low, int(problems.annotators[0])
    who = np.array([submission for submission, _ in packed.origins[low:high]])
    u, v, position, category = aligned_pairs(problems, leader, table)
    excess = alpha * position + beta * category - 1
    own = np.bincount(who[u], excess, count) + np.bincount(who[v], excess, count)
    members = np.bincount(leader)
    groups = np.count_nonzero(members) - np.bincount(who[members[leader] == 1], minlength=count)
    costs = np.maximum(0, groups + (excess.sum() - own) / ((count - 1) * (count - 2) / 2))
    spans = len(who) - np.bincount(who, minlength=count)
    return np.column_stack([costs, spans, np.zeros(count)]).round(7).tolist()


def pair_matches(document: Document, pulse: Pulse) -> list[list[int]]:
    """`count_matches` for each pair of annotators."""
    if len(document.submissions) > MOST_PAIRED:
        return []
    marks = [marks_of(submission.marked) for submission in document.submissions]
    # In a crowd many mark the same, and two sets of marks are compared only once.
    firsts, rows = [marks.index(own) for own in marks], dict[tuple[int, int], list[int]]()
    pairs = [(a, b) if a < b else (b, a) for a, b in combinations(firsts, 2)]
    for a, b in dict.fromkeys(pairs):
        rows[a, b] = count_matches(marks[a], marks[b])
        if rows[a, b][0] > 1000:
            pulse()
    return [rows[pair].copy() for pair in pairs]
