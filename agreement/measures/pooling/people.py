"""A round's agreement within each pair of annotators, and with each annotator left out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from agreement.measures import results
from agreement.measures.chance.expected import chance_of, pooled, sampled
from agreement.measures.chance.sampling import Samples
from agreement.measures.inputs import is_anonymous
from agreement.measures.pooling.gamma import PooledGamma, from_sums, undefined_gamma
from agreement.measures.pooling.labels import PooledQuestion
from agreement.measures.pooling.people_answers import Shared, within_pairs, without_each
from agreement.measures.pooling.structures import PooledStructure, made_by_each
from agreement.measures.pooling.summary import Summary, disorders_of
from agreement.measures.results import Result, result
from agreement.measures.shapes import AnnotatorResult, Counts, PairResult
from agreement.measures.spans.disorder import MOST_REALIGNED, first_samples
from agreement.measures.spans.subgroups import MOST_PAIRED

MOST_PAIRS = 1000
Pair = tuple[str, str]
Row = Sequence[float]


class _Part(NamedTuple):
    """What some annotators of one document add to a gamma."""

    observed: Row  # cost, number of spans and gap
    chance: Samples
    places: int


def pool_pairs(
    summaries: Sequence[Summary],
    questions: Sequence[PooledQuestion],
    gamma: PooledGamma | str,
    structure: PooledStructure,
) -> list[PairResult]:
    """The pairs that share most documents.

    `gamma` is a reason where the round has none.
    """
    paired = [summary for summary in summaries if len(summary["annotators"]) <= MOST_PAIRED]
    counts = Counter(pair for s in paired for pair in combinations(sorted(s["annotators"]), 2))
    counts = Counter({pair: n for pair, n in counts.items() if not any(map(is_anonymous, pair))})
    listed = sorted(counts, key=lambda pair: (-counts[pair], pair))[:MOST_PAIRS]
    shared: dict[Pair, Shared] = {pair: [] for pair in sorted(listed)}
    for summary in paired:
        names = summary["annotators"]
        for number, (a, b) in enumerate(combinations(range(len(names)), 2)):
            one, other = (a, b) if names[a] < names[b] else (b, a)
            if (own := shared.get((names[one], names[other]))) is not None:
                own.append((summary, number, one, other))
    entries = list[PairResult]()
    answers = {own.question.name: within_pairs(own, list(shared.values())) for own in questions}
    for place, (pair, own) in enumerate(shared.items()):
        spans, exact, overlap = _total([s["matches"][number] for s, number, *_ in own if s["matches"]], 3)
        why_none = results.ONLY_GIVEN if any("given" in summary for summary, *_ in own) else results.NO_SPANS
        numbered = [(summary, number) for summary, number, *_ in own]
        measures = {
            "gamma": _pair_gamma(numbered, gamma, why_none),
            "span_f1_exact": result(2 * exact / spans) if spans else result(reason=why_none),
            "span_f1_overlap": result(2 * overlap / spans) if spans else result(reason=why_none),
            **structure.of_pair(numbered),
        }
        by_question = {question: found[place] for question, found in answers.items()}
        entries.append(
            {"annotators": list(pair), "documents": len(own), "measures": measures, "questions": by_question}
        )
    return entries


def between_pairs(counts: Counts, pairs: Sequence[PairResult]) -> float | None:
    """The mean of the pairs' gammas, by their documents, if some document has more than two annotators."""
    gammas = ((own["documents"], own["measures"]["gamma"]["value"]) for own in pairs)
    known = [(documents, value) for documents, value in gammas if value is not None]
    if not known or sum(own["documents"] for own in pairs) <= counts["compared_documents"]:
        return None
    return sum(documents * value for documents, value in known) / sum(documents for documents, _ in known)


def pool_annotators(
    summaries: Sequence[Summary], questions: Sequence[PooledQuestion], gamma: PooledGamma | str
) -> list[AnnotatorResult]:
    """Each annotator changes the round's totals by what they add to their own documents."""
    documents: Counter[str] = Counter()
    spans: Counter[str] = Counter()
    for summary in summaries:
        documents.update(summary["annotators"])
        spans.update(dict(zip(summary["annotators"], summary["marked"], strict=True)))
    gammas = _gammas_without(summaries, sorted(documents), gamma)
    answers = {own.question.name: without_each(own, summaries, sorted(documents)) for own in questions}
    entries: list[AnnotatorResult] = [
        {
            "name": name,
            "documents": documents[name],
            "spans": spans[name],
            "without": {
                "gamma": gammas[name],
                "questions": {question: found[name] for question, found in answers.items()},
            },
        }
        for name in sorted(documents)
        if not is_anonymous(name)
    ]
    made = made_by_each(summaries)
    return [own | {"structure": made[own["name"]]} if made else own for own in entries]


def _total(rows: Sequence[Row], width: int) -> list[float]:
    return [sum(column) for column in zip(*rows, strict=True)] or [0.0] * width


def _whole(summary: Summary, gamma: PooledGamma) -> _Part:
    own, places = disorders_of(summary), len(summary["annotators"])
    return _Part((own["cost"], own["spans"], own["gap"]), chance_of(summary, gamma.model), places)


def _observed(summary: Summary, subgroups: str, number: int) -> Row:
    return summary["subgroups"][subgroups][number] if summary["disorders"] else (0.0, 0, 0.0)


def _pair(summary: Summary, number: int, gamma: PooledGamma) -> _Part:
    if len(summary["annotators"]) == 2:
        return _whole(summary, gamma)
    chance = chance_of(summary, gamma.model)["pairs"]
    return _Part(_observed(summary, "pairs", number), chance[number % len(chance)], 2)


def _common_samples(parts: Sequence[_Part], gamma: PooledGamma) -> int:
    return min([gamma.samples, *(len(part.chance["costs"]) for part in parts)])


def _sums(parts: Sequence[_Part], samples: int) -> np.ndarray:
    """Cost, size and gap: as observed in the first column, then in each sample."""
    observed = _total([(cost, spans / places, gap) for (cost, spans, gap), _, places in parts], 3)
    return np.column_stack([observed, pooled(((part.chance, part.places) for part in parts), samples)])


def _gamma_of(sums: np.ndarray, gamma: PooledGamma) -> Result:
    return from_sums(sums[:, 0].tolist(), sums[:, 1:], gamma.model)


def _pair_gamma(shared: Sequence[tuple[Summary, int]], gamma: PooledGamma | str, why_none: str) -> Result:
    if isinstance(gamma, str):
        return undefined_gamma(gamma)
    if not any(summary["disorders"] for summary, _ in shared):
        return undefined_gamma(why_none)
    aligned = [(summary, number) for summary, number in shared if summary[gamma.model]]
    if all(len(summary["annotators"]) == 2 for summary, _ in aligned):
        return gamma.value([summary for summary, _ in aligned]) | {"samples": gamma.samples}
    parts = [_pair(summary, number, gamma) for summary, number in aligned]
    return _gamma_of(_sums(parts, _common_samples(parts, gamma)), gamma)


def _without_each(summary: Summary, gamma: PooledGamma) -> list[_Part]:
    """For each annotator, the document without them. Nothing is left of one with two."""
    places, chance = len(summary["annotators"]), chance_of(summary, gamma.model)
    if places == 2:
        return []
    if places == 3:
        return [_pair(summary, number, gamma) for number in (2, 1, 0)]
    observed = [_observed(summary, "without", number) for number in range(places)]
    if places <= MOST_REALIGNED:
        rows = chance["without"]
        return [_Part(own, rows[number % len(rows)], places - 1) for number, own in enumerate(observed)]
    # Striking a random place from an alignment saves, on average, just its share of the lone spans.
    first = first_samples(gamma.settings)
    mean = sum(chance["costs"][:first]) / first
    kept = 1 - chance["singles"] / places / mean if mean else 1
    # It leaves the spans for each place as they were, so the sizes are those of the whole document.
    struck = Samples(costs=[cost * kept for cost in chance["costs"]], spans=chance["spans"], gaps=[])
    return [
        _Part((cost, spans * places / (places - 1), gap), struck, places) for cost, spans, gap in observed
    ]


def _gammas_without(
    summaries: Sequence[Summary], names: Sequence[str], gamma: PooledGamma | str
) -> dict[str, Result]:
    if isinstance(gamma, str):
        return {name: undefined_gamma(gamma) for name in names}
    aligned = sampled(summaries, gamma.model)
    wholes = [_whole(summary, gamma) for summary in aligned]
    removed, added = defaultdict(list), defaultdict(list)
    for summary, whole in zip(aligned, wholes, strict=True):
        for name in summary["annotators"]:
            removed[name].append(whole)
        for name, part in zip(summary["annotators"], _without_each(summary, gamma), strict=False):
            added[name].append(part)
    total = _sums(wholes, gamma.samples)
    crowded = any(len(summary["annotators"]) > MOST_REALIGNED for summary in aligned)
    found = {}
    for name in names:
        samples = _common_samples(added[name], gamma)
        sums = total[:, : 1 + samples] - _sums(removed[name], samples) + _sums(added[name], samples)
        sums[sums < 1e-7] = 0  # subtraction leaves crumbs
        found[name] = _gamma_of(sums, gamma) if sums[1, 0] else undefined_gamma(results.NOTHING_LEFT)
        if crowded:
            found[name] |= {"exact": False, "bounds": None}
    return found
