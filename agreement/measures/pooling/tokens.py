"""A round's Fleiss' kappa on tokens."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import fsum

from agreement.measures import results
from agreement.measures.labels.kappa import Tally, binary_kappa
from agreement.measures.pooling.intervals import Jackknife, Sums, kappa_statistic
from agreement.measures.pooling.ledger import Ledger
from agreement.measures.pooling.summary import Summary
from agreement.measures.results import Result, result
from agreement.measures.spans.token_kappa import UNMARKED, token_kappa

_MOST_RATINGS = 2000  # rarer ones hardly move the chance term, so the jackknife lets them share columns


def why_no_spans(summaries: Sequence[Summary]) -> str | None:
    compared = [summary for summary in summaries if len(summary["annotators"]) > 1]
    return _why_none(bool(compared), any(s["spans"] for s in compared), any("given" in s for s in compared))


def why_no_spans_in(ledger: Ledger) -> str | None:
    marked, given = ledger.rows("compared spans"), ledger.rows("documents with", "given spans")
    return _why_none(bool(ledger.compared), bool(marked), bool(given))


def _why_none(is_compared: bool, has_marked: bool, has_given: bool) -> str | None:
    if has_marked:
        return None
    return (
        results.ONLY_GIVEN if has_given else results.NO_SPANS if is_compared else results.TOO_FEW_SUBMISSIONS
    )


def tokens_value(summaries: Sequence[Summary]) -> Result:
    if reason := why_no_spans(summaries):
        return result(reason=reason)
    tallies = [tally for summary in summaries for tally in summary["tokens"]]
    if not (tokens := sum(tally["tokens"] for tally in tallies)):
        return result(reason=results.NO_TEXT)
    return token_kappa((tally["marked"] for tally in tallies), tokens)


def pool_tokens(ledger: Ledger, name: str, jackknife: Jackknife) -> Result:
    marked_only = name == "fleiss_kappa_marked_tokens"
    tokens, items, disagreement = ledger.total("tokens") or (0, 0, 0)
    if reason := why_no_spans_in(ledger) or (None if tokens else results.NO_TEXT):
        return result(reason=reason)
    ratings = {rating: count for (rating,), count in ledger.counts("ratings").items()}
    common = sorted(ratings.keys() - {UNMARKED}, key=lambda rating: (-ratings[rating], rating))
    column = {rating: 3 + number % _MOST_RATINGS for number, rating in enumerate(common)} | {UNMARKED: 2}
    sums, shares = Sums(max(column.values()) + 1), defaultdict(list)
    for document, stretch, _, (own, marked, differing) in ledger.rows("tokens"):
        sums.add(jackknife.unit(document, stretch), marked, differing, 0 if marked_only else own - marked)
    for document, stretch, (rating,), (_, share) in ledger.rows("ratings"):
        sums.rows[jackknife.unit(document, stretch)][column[rating]] += share
        shares[rating].append(share)
    tally = Tally(items=int(items), disagreement=disagreement, shares={r: fsum(x) for r, x in shares.items()})
    found = token_kappa([tally], None if marked_only else int(tokens))
    return jackknife.attach(name, found, sums, kappa_statistic, 0)


def pool_categories(ledger: Ledger, jackknife: Jackknife) -> dict[str, Result]:
    """Kappa for each category that occurs in a compared document."""
    tokens: Counter[int] = Counter()
    for row in ledger.rows("tokens"):
        tokens[jackknife.unit(row.document, row.stretch)] += int(row.values[0])

    def kappa_of(name: str) -> Result:
        if not (rows := ledger.rows("marked tokens", name)):
            return result(reason=results.NO_MARKED_TOKENS if tokens.total() else results.NO_TEXT)
        own = Sums(4)
        for document, stretch, _, (disagreement, share) in rows:
            own.add(jackknife.unit(document, stretch), share, disagreement, share, -share)
        for unit, count in tokens.items():
            own.rows[unit][3] += count
        share, disagreement, *_ = own.totals()
        found = binary_kappa(tokens.total(), disagreement, share, uniform=results.ONE_RATING)
        return jackknife.attach(f"fleiss_kappa_tokens:{name}", found, own, kappa_statistic, 0)

    return {name: kappa_of(name) for (name,) in ledger.counts("compared spans")}
