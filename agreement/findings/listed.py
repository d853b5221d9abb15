"""The listed cases as the rules read them. Making a model of each would take as long as all the rules."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from curation.cases.case import Case, stored_case
from curation.models import ListedCase


class Listed(NamedTuple):
    """The fields are those of `ListedCase`."""

    case: Case
    start: int
    is_missed: bool
    differs_in_boundary: bool
    differs_in_category: bool
    leading: str
    trailing: str


def by_document(cases: QuerySet[ListedCase]) -> dict[int, list[Listed]]:
    """In the order of the text. None may be about an answer."""
    found, members_in = defaultdict(list), lru_cache(ListedCase.members_in)
    columns = "document", "kind", "votes", "passages", "camps", *Listed._fields[1:]
    for pk, kind, votes, passages, camps, *rest in cases.order_by("start", "key").values_list(*columns):
        found[pk].append(Listed(stored_case(kind, votes, "", passages, members_in(camps)), *rest))
    return found
