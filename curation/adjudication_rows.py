"""A document's gold as the adjudication page gets it. `inFull` in the page's case.js reads the rows."""

from typing import Any

from curation.adjudication import described, names_in
from curation.cases.case import AnswerCase, SpanCase
from curation.cases.matching import is_about
from curation.cases.votes import Mark
from curation.gold import Gold
from curation.models import Thread


def for_page(gold: Gold, *, hide_names: bool) -> dict[str, Any]:
    """As `described`, but a span's case that nobody has decided or discussed is a short row."""
    places = {member: place for place, member in enumerate(names_in(gold, hide_names))}
    threads = list(Thread.objects.filter(round=gold.round, document=gold.document))
    cases = [case for case in gold.cases if isinstance(case, SpanCase | AnswerCase)]
    rows = [
        _row(case, places) if isinstance(case, SpanCase) and _is_plain(case, threads) else None
        for case in cases
    ]
    others = [case for case, row in zip(cases, rows, strict=True) if not row]
    found = described(gold, hide_names=hide_names, only=others).model_dump()
    in_full = iter(found["cases"])
    return found | {"cases": [row or next(in_full) for row in rows]}


def _is_plain(case: SpanCase, threads: list[Thread]) -> bool:
    is_special = case.latest_decision or case.fixed or any(is_about(thread, case) for thread in threads)
    return bool(case.votes) and not is_special


def _row(case: SpanCase, places: dict[int, int]) -> list[Any]:
    camps: dict[Mark, list[int]] = {}
    for member, said in case.votes:
        camps.setdefault(said, []).append(places[member])
    options = [[said.stored(), camps[said]] for said in sorted(camps, key=lambda said: -len(camps[said]))]
    return [case.key, options, case.span and case.span.stored(), case.decided_by, case.open_because]
