"""A report's rows, in short writes: on SQLite every annotator's save waits for each of them."""

from collections.abc import Callable

from django.db import transaction

from agreement.models import Measurement, Report
from common.inserting import prepared


def replacing_measurements(report: Report, rows: list[Measurement]) -> Callable[[], None]:
    earlier = Measurement.objects.filter(
        round=report.round_id, document__in=[row.document_id for row in rows]
    )
    insert = prepared(Measurement, rows)

    @transaction.atomic
    def replace() -> None:
        earlier.delete()
        insert()

    return replace
