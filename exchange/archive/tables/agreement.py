"""The archive's tables for the figures that were reported."""

from typing import Literal

from django.db.models import Q

from agreement.actions import restore_document_results
from exchange.archive import checks
from exchange.archive.shapes import Count, Findings, Object, ReportResult, Time, row_of, text
from exchange.archive.table import Table

TABLES = [
    Table(
        "reports",
        "agreement.Report",
        "round__project",
        {
            "round": row_of("rounds"),
            "origin": Literal["asked", "automatic", "downloaded"],
            "parameters": Object,
            "requested_at": Time,
            "finished_at": Time,
            "round_revision": Count,
            "fingerprint": text(64),
            "result": ReportResult,
            "by_annotator": Object,
            "findings": Findings,
            "earlier_scheme": Object | None,
        },
        upgrades={1: lambda row: row | {"earlier_scheme": None, "origin": "asked"}},
        only=Q(finished_at__isnull=False),
        check=checks.report,
        after_restoring=restore_document_results,
    ),
]
LEFT_OUT = {
    "agreement.Report.job": "Background work belongs to an installation.",
    "agreement.Upkeep": "Background work belongs to an installation.",
    "agreement.Comparison": "A cache.",
    "agreement.RoundSums": "A cache.",
    "agreement.GroupSums": "A cache.",
    "agreement.Memo": "A cache.",
    "agreement.Measurement": "A cache.",
    "agreement.DocumentResult": "It is computed again from the submissions.",
}
