"""Fleiss' kappa (Fleiss 1971), extended to a varying number of raters."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from math import fsum
from typing import TypedDict

from . import results
from .results import Result, result


class Tally(TypedDict):
    """All that kappa needs to know about some items. Tallies add up."""

    items: int
    disagreement: float  # the sum over items of the share of rater pairs that differ
    shares: dict[str, float]  # for each rating, the sum over items of the share of raters who gave it


def tally_item(ratings: Iterable[str]) -> Tally:
    counts = Counter(ratings)
    raters = counts.total()
    if raters < 2:
        return Tally(items=0, disagreement=0.0, shares={})
    differing = raters * raters - sum(count * count for count in counts.values())
    shares = {rating: count / raters for rating, count in counts.items()}
    return Tally(items=1, disagreement=differing / (raters * (raters - 1)), shares=shares)


def add_up(tallies: Iterable[Tally]) -> Tally:
    """The tally of all the items together, the same to the last digit in whatever order they come."""
    items, disagreements, shares = 0, [], defaultdict(list)
    for tally in tallies:
        items += tally["items"]
        disagreements.append(tally["disagreement"])
        for rating, share in tally["shares"].items():
            shares[rating].append(share)
    totals = {rating: fsum(parts) for rating, parts in shares.items()}
    return Tally(items=items, disagreement=fsum(disagreements), shares=totals)


def kappa(tally: Tally, *, uniform: str, chance: Tally | None = None) -> Result:
    """Kappa of a tally that has items; `uniform` is the reason to give where only one rating occurs.

    The chance term comes from `chance` if that is given.
    """
    chance = chance or tally
    observed = 1 - tally["disagreement"] / tally["items"]
    shares = [share / chance["items"] for share in chance["shares"].values() if share > 0]
    if len(shares) < 2:
        return result(observed=observed, expected=1.0, reason=uniform)
    expected = fsum(share * share for share in shares)
    return result((observed - expected) / (1 - expected), observed=observed, expected=expected)


def label_kappa(tally: Tally | None, *, chance: Tally | None = None) -> Result:
    if not tally or not tally["items"]:
        return result(reason=results.TOO_FEW_ANSWERS)
    return kappa(tally, uniform=results.ONE_LABEL, chance=chance)


def fleiss_kappa(items: Iterable[Iterable[Hashable]]) -> Result:
    """Fleiss' kappa, from the labels that each item was given. None stands for a missing answer.

    >>> fleiss_kappa([["yes", "yes"], ["no", "no", None], ["yes", "no"], ["no", "yes"]])["value"]
    0.0
    """
    names: dict[Hashable, str] = {}
    return label_kappa(
        add_up(
            tally_item(names.setdefault(label, str(len(names))) for label in labels if label is not None)
            for labels in items
        )
    )
