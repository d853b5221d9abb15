"""Stored findings as one member may see them. Without a member, as on the command line, nothing is hidden."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count

from agreement.findings.examples import CONTEXT, EXAMPLES_SHOWN, brief, examples_for
from agreement.findings.priorities import advice_in_order
from agreement.models import Report
from annotation.access import visible_flags
from annotation.excerpts import excerpts
from annotation.models import Flag, FlagKind, Round
from projects.models import Member


def advice_for(
    report: Report, member: Member | None, pseudonyms: Mapping[int, str] | None = None
) -> list[dict[str, Any]]:
    stored = advice_in_order(report)
    chosen = examples_for(report.round, stored, member, pseudonyms)
    return [
        item
        | {
            "examples": own,
            "links": [(label, urlencode(filters, doseq=True)) for label, filters in item["links"]],
        }
        for item, own in zip(stored, chosen, strict=True)
        # Advice on boundaries quotes what was marked.
        if own or item["kind"] != "boundary"
    ]


def open_flags(report: Report, member: Member | None) -> dict[str, Any]:
    """Read as they are now, since settling a flag does not make a report stale."""
    own = Round.objects.filter(pk=report.round_id)
    flags = visible_flags(member, own) if member else Flag.objects.filter(assignment__round=report.round_id)
    flags = flags.filter(resolved_at=None)
    counts = dict(flags.values_list("kind").annotate(Count("id")).order_by())
    fields = ("kind", "comment", "start", "end", "assignment__document", "assignment__annotator__name")
    latest = list(flags.order_by("-id").values_list(*fields)[:EXAMPLES_SHOWN])
    passages = excerpts([(pk, start or 0, end or 0) for _, _, start, end, pk, _ in latest], CONTEXT)
    return {
        "count": sum(counts.values()),
        "kinds": [(label, counts[kind]) for kind, label in FlagKind.choices if kind in counts],
        "examples": [
            {"kind": FlagKind(kind).label, "comment": comment, "annotator": name, "excerpt": brief(excerpt)}
            for (kind, comment, *_, name), excerpt in zip(latest, passages, strict=True)
        ],
    }
