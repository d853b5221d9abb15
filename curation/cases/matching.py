"""`AboutACase.is_about` as SQL, so that a whole round can be filtered by its threads and decisions."""

from typing import Any

from django.db.models import BooleanField, Exists, F, Func, OuterRef, Q, QuerySet, Value
from django.db.models.functions import JSONArray

from curation.models import Decision


class SharesAMark(Func):
    """Whether two lists of votes have a start, end and category in common, whoever voted."""

    arity = 2
    output_field = BooleanField()
    template = (
        "EXISTS (SELECT 1 FROM json_each(%(expressions)s) b "
        "WHERE json_remove(a.value, '$[0]') = json_remove(b.value, '$[0]'))"
    )
    arg_joiner = ") a, json_each("

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = (
            "EXISTS (SELECT 1 FROM jsonb_array_elements(%(expressions)s) b WHERE a.value - 0 = b.value - 0)"
        )
        return self.as_sql(compiler, connection, template=template, arg_joiner=") a, jsonb_array_elements(")


def has_one_of(rows: QuerySet[Any]) -> Q:
    """A condition on cases: one of these threads or decisions is about it."""
    beside = rows.filter(document=OuterRef("document"), question=OuterRef("question"))
    is_about = ~Q(question="") | Q(SharesAMark(F("votes"), OuterRef("votes")))
    if rows.model is Decision:
        own = JSONArray(Value(0), F("span__start"), F("span__end"), F("span__category"))
        is_about |= Q(SharesAMark(JSONArray(own), OuterRef("votes")))
    # The first condition only spares most cases the second.
    return Q(document__in=rows.values("document")) & Q(Exists(beside.filter(is_about)))
