from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.db import models
from django.db.models import OuterRef, Q, Value
from django.utils import timezone

from annotation.models import Document, Round
from common.json_text import JSONText
from guidelines.identities import give_ids
from guidelines.scheme import Scheme
from jobs.models import Job

# Every command loads the models, so they import the measures, and with them NumPy, only for use.
if TYPE_CHECKING:
    from agreement.measures.shapes import Figures, Measures, People
    from agreement.structure.given import Start


class Origin(models.TextChoices):
    ASKED = "asked"
    AUTOMATIC = "automatic"  # The round's next report replaces it.
    DOWNLOADED = "downloaded"  # It was automatic, and is kept because its figures may be quoted.


class Report(models.Model):
    """A round's measures. Once it is finished it can go stale, but never changes."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="reports")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.ASKED, db_default="asked")
    parameters = models.JSONField(default=dict)
    requested_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    round_revision = models.PositiveIntegerField(null=True)
    fingerprint = models.CharField(max_length=64, blank=True, help_text="A hash of the submissions measured.")
    result = models.JSONField(null=True)
    # The result's "pairs" and "annotators", kept apart because they are long and rarely read.
    by_annotator = models.JSONField(default=dict)
    findings = models.JSONField(default=dict, help_text="What its cases show: tallies and advice.")
    earlier_scheme = models.JSONField(null=True, help_text="The round's, if an import has since added to it.")

    # Set on the copy that `withholding.as_seen_by` makes: the variables that it hides, and the whole report.
    withheld: frozenset[str] = frozenset()
    original: "Report | None" = None

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Report on {self.round}"

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        """A report can be replaced while it is being read. Its deferred details then count as empty."""
        try:
            super().refresh_from_db(*args, **kwargs)
        except Report.DoesNotExist:
            empty: dict[str, Any] = {"findings": {}, "by_annotator": {"pairs": [], "annotators": []}}
            if not (fields := kwargs.get("fields")) or not empty.keys() >= set(fields):
                raise
            vars(self).update({name: empty[name] for name in fields})

    @property
    def figures(self) -> "Figures":
        """The `result`, which is there from the end of the first stage."""
        assert self.result is not None
        return self.result

    @property
    def people(self) -> "People":
        return self.by_annotator

    @property
    def documents(self) -> "models.QuerySet[DocumentResult]":
        """Its rows. All are there only while it is the round's latest."""
        on_labels = (self.original or self).figures["measures"]["fleiss_kappa_labels"]
        rows = DocumentResult.objects.filter(DocumentResult.of_report(self.pk), round=self.round_id)
        return rows.annotate(expected=Value(on_labels["expected"], models.FloatField()))  # type: ignore[no-redef]

    @property
    def start(self) -> "Start":
        from agreement.structure.given import start_of

        return start_of(self.round, self.result)

    @property
    def scheme(self) -> Scheme:
        """What the round asked of its annotators."""
        from agreement.structure.given import as_asked

        return as_asked(self._measured_scheme, self.start)

    @cached_property
    def _measured_scheme(self) -> Scheme:
        if self.earlier_scheme is None:
            return self.round.version.scheme
        return give_ids(Scheme.model_validate(self.earlier_scheme))

    @property
    def measures_spans(self) -> bool:
        return bool(self._measured_scheme.categories) and not self.start.leaves_no_marking

    def documents_with(self, task: str) -> int:
        """How many documents a task of structure rests on, by the key of its leading measure."""
        return int((self.result or {}).get("documents_with", {}).get(task, 0))

    @property
    def set_aside(self) -> int:
        """How many documents it leaves out, because they were annotated with suggestions turned on."""
        # `queries.history` fetches this one number without the findings.
        return int((self.left_out if hasattr(self, "left_out") else self.findings.get("set_aside")) or 0)

    @property
    def set_aside_sentence(self) -> str:
        from common.assistance import set_aside_sentence

        return set_aside_sentence(self.set_aside)

    @property
    def is_stale(self) -> bool:
        return self.round_revision != self.round.revision


class Upkeep(models.Model):
    """How far a round's changes have been followed. Without it, a worker looks at the round afresh."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="upkeep")
    revision = models.PositiveIntegerField(null=True, help_text="The last that has a report, or needs none.")
    rests_until = models.DateTimeField(null=True, help_text="No automatic report is queued before this.")
    reports = models.PositiveIntegerField(default=0, help_text="How many automatic reports were queued.")

    def __str__(self) -> str:
        return f"Upkeep of {self.round}"


class Comparison(models.Model):
    """How agreement changed from one report to another. A cache: deleting it only costs time."""

    before = models.ForeignKey(Report, models.CASCADE, related_name="+")
    after = models.ForeignKey(Report, models.CASCADE, related_name="+", db_index=False)
    result = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["after", "before"], name="compared_once")]

    def __str__(self) -> str:
        return f"Report {self.before_id} against report {self.after_id}"


class RoundSums(models.Model):
    """A round's headline figures, and its sums for each pair of annotators on each document.

    Groups, trials and pooled comparisons need no more than these, and they take a fraction of a report's
    time. A cache: deleting it only costs time.
    """

    round = models.OneToOneField(Round, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    stamp = models.CharField(max_length=64, blank=True, help_text="A hash of the revision and the settings.")
    figures = models.JSONField(null=True)
    pairs = models.JSONField(default=list)  # See `pooled.sums.PairRow`.

    def __str__(self) -> str:
        return f"Sums of {self.round}"


class DocumentResult(models.Model):
    """One document's part of a round's reports, for as long as it stays the same."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="+", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # These are ids of reports, which need not exist any more.
    since = models.BigIntegerField(help_text="The first report that has this row.")
    until = models.BigIntegerField(null=True, help_text="The first report that no longer has it.")
    score = models.FloatField(
        null=True, help_text="Gamma, or else agreement on labels: the order of the list."
    )
    submissions = models.PositiveIntegerField()
    own_measures = models.JSONField(help_text="With agreement on labels not yet set against chance.")

    expected: float | None  # The round's chance agreement on labels, which `Report.documents` adds.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["round", "document"], condition=Q(until=None), name="one_newest_result"
            )
        ]
        indexes = [
            models.Index(fields=["round", "score", "document", "since", "until"], name="results_worst_first"),
            models.Index(fields=["round", "until"], condition=Q(until__isnull=False), name="results_retired"),
        ]

    def __str__(self) -> str:
        return f"{self.document} since report {self.since}"

    @staticmethod
    def of_report(pk: int | OuterRef) -> Q:
        """A filter for the rows of the report's round."""
        return Q(since__lte=pk) & (Q(until=None) | Q(until__gt=pk))

    @cached_property
    def measures(self) -> "Measures":
        from agreement.measures.pooling.documents import against_chance

        return against_chance(self.own_measures, self.expected)


class Memo(models.Model):
    """A part of a round's report that the next can use again. A cache: deleting it only costs time."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="memos", db_index=False)
    kind = models.CharField(max_length=40)
    key = models.CharField(max_length=64, help_text="A hash of all that it was worked out from.")
    value = models.TextField(help_text="JSON, which the database need not parse.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "kind", "key"], name="memo_kept_once")]

    def __str__(self) -> str:
        return f"A memo of {self.round}"


class GroupSums(models.Model):
    """The sums of a group of a round's documents. A cache: deleting it only costs time."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField(help_text="A hash of the state of its documents' measurements.")
    sums = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "key"], name="group_summed_once")]

    def __str__(self) -> str:
        return f"Sums of a group in {self.round}"


class Measurement(models.Model):
    """What was last worked out for one document of a round. A cache: deleting it only costs time."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="measurements", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    key = models.BigIntegerField(help_text="A hash of the assignments' revisions and the settings.")
    donors_key = models.BigIntegerField(default=0, help_text="A hash of its donors' keys.")
    fingerprint = models.CharField(max_length=64, help_text="A hash of the submissions alone.")
    # These are copied from the summary, and come before it so that reading them skips the long values.
    length = models.PositiveIntegerField()
    annotators = models.PositiveIntegerField()
    spans = models.PositiveIntegerField()
    breadth = models.FloatField()
    samples = models.PositiveIntegerField()
    team = JSONText()
    sums = models.BinaryField(help_text="What it adds to the round's ledger.")
    submissions = JSONText()
    summary = JSONText()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "document"], name="measured_once")]

    def __str__(self) -> str:
        return f"{self.document} in {self.round}"
