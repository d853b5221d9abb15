"""A report's rows, in short writes: on SQLite every annotator's save waits for each of them."""

from collections.abc import Callable

from django.db import transaction

from agreement.models import Measurement, Report
from common.id_lists import id_list
from common.inserting import compress_quickly, prepared


def replacing_measurements(report: Report, rows: list[Measurement]) -> Callable[[], None]:
    earlier = Measurement.objects.filter(
        round=report.round_id, document__in=id_list(row.document_id for row in rows)
    )
    insert = prepared(Measurement, rows)

    @transaction.atomic
    def replace() -> None:
        earlier.delete()
        compress_quickly()
        insert()

    return replace
