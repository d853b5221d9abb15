"""What an export would hold, before it is downloaded."""

import random
from collections import Counter
from dataclasses import dataclass, replace

from exchange.exporting.card import card
from exchange.exporting.export import Export
from exchange.exporting.files import rehearse

SAMPLE_SIZE = 2000
ONLY_SPANS = ("spans-csv", "pygamma")


@dataclass(frozen=True)
class Counts:
    documents: int
    submissions: int
    spans: int
    labels: int
    splits: dict[str, int]
    decided_by: dict[str, int]
    left_out: dict[str, int]
    lost: dict[str, int]
    guideline_version: int | None
    is_empty: bool
    estimated_from: int | None  # the size of the sample; None if the counts are exact


def counts_of(export: Export, *, exact: bool = False) -> Counts:
    """Deciding gold takes too long for a page, so a large export is estimated from a random sample."""
    selection = export.selection
    ids = list(selection.submitted_documents().order_by("pk").values_list("pk", flat=True))
    is_sampled = not exact and len(ids) > SAMPLE_SIZE
    sample = random.Random(0).sample(ids, SAMPLE_SIZE) if is_sampled else None
    options = replace(export.options, version=export.version.number if export.version else None)
    trial = Export(replace(selection, sample=sample), options)
    rehearse(trial)
    export.count_unread()
    tally, scale = trial.tally, len(ids) / SAMPLE_SIZE if is_sampled else 1

    def scaled(counts: Counter[str]) -> dict[str, int]:
        return {name: round(count * scale) for name, count in counts.items()}

    return Counts(
        documents=selection.documents().count() if export.has_unsubmitted else round(tally.documents * scale),
        submissions=round(tally.submissions * scale),
        spans=round(tally.categories.total() * scale),
        labels=round(sum(labels.total() for labels in tally.labels.values()) * scale),
        splits=scaled(tally.splits),
        decided_by=scaled(tally.decided_by),
        left_out=dict(export.tally.left_out + Counter(scaled(tally.left_out))),
        lost=scaled(tally.lost),
        guideline_version=options.version,
        is_empty=not (tally.categories if options.format in ONLY_SPANS else tally.documents),
        estimated_from=SAMPLE_SIZE if is_sampled else None,
    )


def card_of(export: Export) -> str:
    """The card alone. Its counts are exact, so it takes as long as the export."""
    export.count_unread()
    rehearse(export)
    return card(export)
