"""`AboutACase.is_about` as SQL, so that a whole round can be filtered by its threads and decisions."""

from typing import Any

from django.db.models import BooleanField, Exists, F, Func, OuterRef, Q, QuerySet


class SharesAVote(Func):
    """Whether two lists of votes have one in common."""

    arity = 2
    output_field = BooleanField()
    # A vote is a flat list, so its text is in the other list's text exactly if it is an element.
    template = "EXISTS (SELECT 1 FROM json_each(%(expressions)s), vote.value))"
    arg_joiner = ") vote WHERE instr(json("

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "EXISTS (SELECT 1 FROM jsonb_array_elements(%(expressions)s) b WHERE a.value = b.value)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") a, jsonb_array_elements(")


def has_one_of(rows: QuerySet[Any]) -> Q:
    """A condition on cases: one of these threads or decisions is about it."""
    beside = rows.filter(document=OuterRef("document"), question=OuterRef("question"))
    return Q(Exists(beside.filter(~Q(question="") | Q(SharesAVote(F("votes"), OuterRef("votes"))))))
