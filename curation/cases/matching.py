"""`AboutACase.is_about` as SQL, so that a whole round can be filtered by its threads and decisions."""

from typing import Any

from django.db.models import BooleanField, Exists, F, Func, OuterRef, Q, QuerySet


class SharesAVote(Func):
    """Whether two JSON lists have an element in common."""

    arity = 2
    output_field = BooleanField()
    template = "EXISTS (SELECT 1 FROM json_each(%(expressions)s) b WHERE a.value = b.value)"
    arg_joiner = ") a, json_each("

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = self.template.replace("json_each", "jsonb_array_elements")
        return self.as_sql(compiler, connection, template=template, arg_joiner=") a, jsonb_array_elements(")


def has_one_of(rows: QuerySet[Any]) -> Q:
    """A condition on cases: one of these threads or decisions is about it."""
    beside = rows.filter(document=OuterRef("document"), question=OuterRef("question"))
    return Q(Exists(beside.filter(~Q(question="") | Q(SharesAVote(F("votes"), OuterRef("votes"))))))
