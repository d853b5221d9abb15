"""What a report worked out, kept for the next under a hash of all that it was worked out from."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from django.db import IntegrityError, transaction
from pydantic_core import from_json, to_json

from agreement.measures.pooling import summaries
from agreement.models import Memo
from common.text import digest

S = TypeVar("S")
T = TypeVar("T")

VERSION = 1  # raised whenever stored memos would mean something else


def key_of(*inputs: Any) -> str:
    """Each of `inputs` must have a `repr` that says all about it."""
    return digest(repr([VERSION, summaries.VERSION, *inputs]))


def as_text(value: Any) -> str:
    return to_json(value).decode()


class Memos:
    """A round's memos of one kind."""

    def __init__(self, round_id: int, kind: str) -> None:
        self._own = {"round_id": round_id, "kind": kind}
        self._stored, self._used = Memo.objects.filter(**self._own), set[str]()

    def recall(self, inputs: Any, work_out: Callable[[], T]) -> T:
        """What `work_out` gives, as JSON returns it. It is called only if the `inputs` are new."""
        return self.recall_each([inputs], lambda own: own, lambda lacking: [work_out() for _ in lacking])[0]

    def recall_each(
        self, things: Sequence[S], inputs_of: Callable[[S], Any], work_out: Callable[[list[S]], Iterable[T]]
    ) -> list[T]:
        """`work_out` gets the things whose inputs are new, and gives a value for each."""
        keys = [key_of(inputs_of(thing)) for thing in things]
        self._used.update(keys)
        texts = dict(self._stored.filter(key__in=keys).values_list("key", "value"))
        if lacking := {key: thing for key, thing in zip(keys, things, strict=True) if key not in texts}:
            texts.update(zip(lacking, map(as_text, work_out(list(lacking.values()))), strict=True))
            rows = [Memo(**self._own, key=key, value=texts[key]) for key in lacking]
            # Someone else may have stored them, or deleted the round, meanwhile.
            with suppress(IntegrityError), transaction.atomic():
                Memo.objects.bulk_create(rows, ignore_conflicts=True)
        return [from_json(texts[key]) for key in keys]

    def forget_others(self) -> None:
        """Delete those that were not recalled."""
        if unused := [pk for pk, key in self._stored.values_list("pk", "key") if key not in self._used]:
            Memo.objects.filter(pk__in=unused).delete()
