"""What documents have under a key of their metadata, for strata and for filters.

A key is named as it is written, or as "date:month" for the month of the date under "date".
"""

from collections.abc import Mapping
from typing import Any

from django.db.models import F

from annotation.metadata import in_words
from annotation.models import Document
from common import dates
from common.errors import Refusal
from common.filters import counted
from common.id_lists import id_list
from common.text import folded, quoted_list
from projects.models import Project

BY_MONTH = ":month"
LOOKED_AT = 2000  # documents, to find the keys for a form
MOST_KEYS = 100
MOST_UNREADABLE = 0.1  # of the dates

Metas = Mapping[int, Mapping[str, Any]]  # by document id


def values_under(key: str, metas: Metas, date_order: str = "") -> dict[int, str]:
    """By document, without those that have none. Of several spellings, all get the first in the alphabet."""
    by_month = key.endswith(BY_MONTH) and not any(key in meta for meta in metas.values())
    name = key.removesuffix(BY_MONTH) if by_month else key
    written = {pk: value for pk, meta in metas.items() if (value := _as_text(meta.get(name)))}
    if not written:
        keys = sorted({own for meta in metas.values() for own in meta})
        known = f"The keys are: {quoted_list(keys, 30)}." if keys else "They have no metadata."
        raise Refusal(f"None of these documents has “{name}” in its metadata. {known}")
    if by_month:
        return _months(name, written, date_order)
    spellings = {folded(value): value for value in sorted(set(written.values()), reverse=True)}
    chosen = {value: spellings[folded(value)] for value in set(written.values())}
    return {pk: chosen[value] for pk, value in written.items()}


def key_in_words(key: str) -> str:
    name, _, period = key.rpartition(":")
    return f"{name}, by {period}" if name and period in dates.PERIODS else key


def key_choices(project: Project) -> list[tuple[str, str]]:
    """The keys in an even part of the documents. One that holds dates is also offered by month."""
    step = project.documents.count() // LOOKED_AT + 1
    examples: dict[str, str] = {}
    ids = project.documents.alias(rest=F("pk") % step).filter(rest=0).values_list("pk", flat=True)
    for meta in Document.objects.filter(pk__in=id_list(ids)).order_by("pk").values_list("meta", flat=True):
        for key, value in meta.items():
            if key not in examples and (text := _as_text(value)):
                examples[key] = text
    keys = []
    for key in sorted(list(examples)[:MOST_KEYS], key=folded):
        is_date = any(_month(dates.without_time(examples[key]), order) for order in dates.DATE_ORDERS)
        keys += [key, key + BY_MONTH] if is_date else [key]
    return [(key, key_in_words(key)) for key in keys]


def _as_text(value: Any) -> str:
    return in_words(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _months(name: str, written: Mapping[int, str], date_order: str) -> dict[int, str]:
    days = {pk: dates.without_time(value) for pk, value in written.items()}
    distinct = sorted(set(days.values()))
    order = dates.date_order(dict.fromkeys(distinct, f"under “{name}”"), date_order)
    with_years = dates.months_have_years(distinct)
    months = {day: _month(day, order, with_years=with_years) for day in distinct}
    unreadable = [written[pk] for pk, day in days.items() if not months[day]]
    if len(unreadable) > MOST_UNREADABLE * len(days):
        raise Refusal(
            f"In {counted(len(unreadable), 'document')}, “{name}” is not a date that tells the month, such "
            f"as “{min(unreadable)[: dates.LONGEST]}”. Write dates such as 2025-01-31."
        )
    return {pk: months[day] for pk, day in days.items() if months[day]}


def _month(day: str, order: str, *, with_years: bool = False) -> str:
    start = dates.period_start(day, "month", order, with_years=with_years)
    return dates.period_name(start, "month") if start else ""
