"""Fleiss' kappa on tokens: a token's rating is the set of categories whose spans touch it.

The work follows the spans' edges and never visits the tokens one by one.
"""

import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from math import fsum
from typing import TypedDict

from agreement.measures import results
from agreement.measures.inputs import Document, PastLimitError, Span, pieces_of
from agreement.measures.labels.kappa import Tally, add_up, kappa
from agreement.measures.results import Result, result
from agreement.measures.tokens import tokenize

UNMARKED = "[]"
MOST_NESTED = 500  # categories that one annotator puts on one token
Rating = tuple[str, ...]  # categories, in order
Run = tuple[int, int, Rating]  # from a first token to the one after the last
Edges = list[int]  # of runs: twice the token's number, plus 1 where a run starts


class TokenTallies(TypedDict):
    """The tallies cover only tokens that someone marked; everyone agrees on the others."""

    tokens: int
    marked: Tally
    categories: dict[str, list[float]]  # a tally's disagreement, and its share for "marked"


def tally_tokens(document: Document, stretches: int) -> list[TokenTallies]:
    """The tallies of each of so many stretches, which have equal numbers of tokens."""
    tokens = tokenize(document.text)
    starts, ends = zip(*tokens, strict=True) if tokens else ((), ())
    borders = [len(tokens) * number // stretches for number in range(stretches + 1)]
    parts: list[dict[Rating, Edges]] = [defaultdict(list) for _ in range(stretches)]
    for submission in document.submissions:
        for first, stop, rating in _rated_runs(submission.marked, starts, ends):
            while first < stop:
                part = bisect_right(borders, first) - 1
                parts[part][rating] += 2 * first + 1, 2 * min(stop, borders[part + 1])
                first = borders[part + 1]
    raters = len(document.submissions)
    return [_tally_stretch(own, borders[n + 1] - borders[n], raters) for n, own in enumerate(parts)]


def _tally_stretch(by_rating: Mapping[Rating, Edges], tokens: int, raters: int) -> TokenTallies:
    pairs = raters * (raters - 1)
    marked, votes, squares = _coverage(chain.from_iterable(by_rating.values()))
    shares = {UNMARKED: (marked * raters - votes) / raters}
    # Ordered pairs of raters who differ: one marked the token and one did not, or both did, differently.
    differing = 2 * (raters * votes - squares) + squares
    covers, ratings_with = {}, defaultdict(list)
    for rating, edges in by_rating.items():
        _, votes, squares = covers[rating] = _coverage(edges)
        shares[_name(rating)] = votes / raters
        differing -= squares
        for category in rating:
            ratings_with[category].append(rating)
    categories = {}
    for category, own in ratings_with.items():
        _, votes, squares = _coverage(chain(*map(by_rating.__getitem__, own))) if own[1:] else covers[own[0]]
        terms = 2 * (raters * votes - squares) / pairs, votes / raters
        categories[category] = [round(term * 1e9) / 1e9 for term in terms]
    tally = Tally(items=marked, disagreement=differing / pairs, shares=shares)
    return TokenTallies(tokens=tokens, marked=tally, categories=categories)


def token_kappa(tallies: Iterable[Tally], tokens: int | None = None) -> Result:
    """Kappa over the marked tokens or, given the number of all `tokens`, over the unmarked ones too."""
    tally = add_up(tallies)
    if not tally["items"]:
        return result(reason=results.NO_MARKED_TOKENS)
    if tokens is not None:
        tally["shares"][UNMARKED] = fsum([tally["shares"][UNMARKED], tokens - tally["items"]])
        tally["items"] = tokens
    return kappa(tally, uniform=results.ONE_RATING)


@lru_cache(maxsize=4096)
def _name(rating: Rating) -> str:
    return json.dumps(rating)


def _rated_runs(spans: Sequence[Span], starts: Sequence[int], ends: Sequence[int]) -> Iterable[Run]:
    """One annotator's marked tokens, in runs that have the same categories throughout."""
    runs: list[Run] = []
    for span in spans:
        for start, end in pieces_of(span) or [span[:2]]:
            first, stop = bisect_right(ends, start), bisect_left(starts, end)
            if first < stop and start < end:
                runs.append((first, stop, (span[2],)))
    runs.sort()
    for one, following in pairwise(runs):
        if following[0] < one[1]:
            return _without_overlaps(runs)
    return runs


def _without_overlaps(runs: list[Run]) -> Iterator[Run]:
    edges = [edge for first, stop, (name,) in runs for edge in ((first, 1, name), (stop, -1, name))]
    depths: dict[str, int] = {}
    previous = 0
    for token, step, category in sorted(edges):
        if depths and token > previous:
            if len(depths) > MOST_NESTED:
                raise PastLimitError(
                    f"One annotator put over {MOST_NESTED} categories on one token, which are too many for "
                    "kappa on tokens. Merge categories, or leave that measure out."
                )
            yield previous, token, tuple(sorted(depths))
        previous = token
        if depth := depths.pop(category, 0) + step:
            depths[category] = depth


def _coverage(edges: Iterable[int]) -> tuple[int, int, int]:
    """With d the number of runs on a token: how many tokens have d > 0, the sum of d, and the sum of d²."""
    covered = total = squares = depth = previous = 0
    for edge in sorted(edges):
        if depth and (width := (edge >> 1) - previous):
            covered += width
            total += width * depth
            squares += width * depth * depth
        depth += 1 if edge & 1 else -1
        previous = edge >> 1
    return covered, total, squares
