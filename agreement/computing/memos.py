"""What a report worked out, kept for the next under a hash of all that it was worked out from."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from django.db import IntegrityError, transaction

from agreement.measures.pooling import summaries
from agreement.models import Memo
from common.text import digest

T = TypeVar("T")

VERSION = 1  # raised whenever stored memos would mean something else


def key_of(*inputs: Any) -> str:
    """Each of `inputs` must have a `repr` that says all about it."""
    return digest(repr([VERSION, summaries.VERSION, *inputs]))


def as_text(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


class Memos:
    """A round's memos of one kind."""

    def __init__(self, round_id: int, kind: str) -> None:
        self._own = {"round_id": round_id, "kind": kind}
        self._stored, self._used = Memo.objects.filter(**self._own), list[str]()

    def recall(self, inputs: Any, work_out: Callable[[], T]) -> T:
        """What `work_out` gives, as JSON returns it. It is called only if the `inputs` are new."""
        self._used.append(key := key_of(inputs))
        if (text := self._stored.filter(key=key).values_list("value", flat=True).first()) is None:
            text = as_text(work_out())
            # Someone else may have stored it, or deleted the round, meanwhile.
            with suppress(IntegrityError), transaction.atomic():
                Memo.objects.create(**self._own, key=key, value=text)
        found: T = json.loads(text)
        return found

    def forget_others(self) -> None:
        """Delete those that were not recalled."""
        if unused := list(self._stored.exclude(key__in=self._used).values_list("pk", flat=True)):
            Memo.objects.filter(pk__in=unused).delete()
