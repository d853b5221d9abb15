"""A column of dates as people write them. Whether the day or the month comes first is decided once for it."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from common.errors import Refusal

PERIODS = ["day", "week", "month"]
DATE_ORDERS = ["day-first", "month-first"]
LONGEST = 80

_CLOCK = re.compile(r"(?<!\d)\d{1,2}:\d\d(:\d\d([.,]\d+)?)?")
_COMPACT_MOMENT = re.compile(r"((?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d)T?(?:\d\d){1,3}Z?")
_SPREADSHEET_DAY = re.compile(r"([2-5][0-9]{4})([.,][0-9]+)?")
_UNIX_TIME = re.compile(r"([0-9]{9,10})([0-9]{3}|\.[0-9]+)?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2}) ?[./ -] ?(\d{1,2}) ?[./ -] ?(\d{4}|\d\d)(?![\d:])")


def without_time(written: str) -> str:
    """With one time for all, so that a million moments are only a few hundred dates to read."""
    if found := _COMPACT_MOMENT.fullmatch(written) or _SPREADSHEET_DAY.fullmatch(written):
        return found[1]
    if found := _UNIX_TIME.fullmatch(written):
        return datetime.fromtimestamp(int(found[1]), UTC).date().isoformat()
    return _CLOCK.sub("01:00", written[:LONGEST])


def date_order(places: Mapping[str, str], chosen: str = "") -> str:
    """The order of the dates that `places` says where to find, or nothing if none of them depends on it."""
    proofs, doubtful = dict[str, str](), ""
    for written, place in places.items():
        if found := _YEAR_LAST.search(written):
            first, second = int(found[1]), int(found[2])
            if min(first, second) <= 12 < max(first, second) <= 31:
                proofs.setdefault("day-first" if first > 12 else "month-first", f"“{found[0]}” ({place})")
            elif first != second and max(first, second) <= 12:
                doubtful = doubtful or f"“{found[0]}” ({place})"
    if len(proofs) > 1:
        raise Refusal(
            f"The dates are written in two ways: {proofs['day-first']} has the day first, and "
            f"{proofs['month-first']} the month. Write them all alike, such as 2025-01-31."
        )
    for order, proof in proofs.items():
        if chosen and chosen != order:
            raise Refusal(f"The dates cannot be {chosen}: {proof} is {order}.")
        return order
    if doubtful and not chosen:
        raise Refusal(
            f"In dates such as {doubtful}, either the day or the month may come first, and no date here "
            "settles it. Choose the order of dates: day-first or month-first."
        )
    return chosen if doubtful else ""


def period_start(written: str, period: str, order: str) -> date | None:
    """None if it is no date, or leaves out a part that the period needs."""
    if len(written) == 6 and written.isdecimal():
        return None  # 201203 may be March 2012, 3 December 2020 or 20 December 2003.
    day_first = order == "day-first" and bool(_YEAR_LAST.search(written))
    try:
        # The parser fills in what is missing, which two different defaults bring to light.
        one, other = (
            _start(parser.parse(written, default=default, ignoretz=True, dayfirst=day_first).date(), period)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 15))
        )
    except (ValueError, ArithmeticError):
        return None
    return one if one == other and 1000 <= one.year < 3000 else None


def advice(unreadable: str) -> str:
    if _SPREADSHEET_DAY.fullmatch(unreadable):
        return "That looks like a spreadsheet's count of days: format the column as dates, and save it again."
    return "Write dates such as 2025-01-31, or group by the field's values."


def period_name(start: date, period: str) -> str:
    if period == "week":
        return f"{start.isocalendar().year}-W{start.isocalendar().week:02}"
    return start.isoformat()[: 7 if period == "month" else 10]


def _start(day: date, period: str) -> date:
    if period == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if period == "month" else day
