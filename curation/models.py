"""What people say and decide about disagreements.

A report's cases are replaced with every report, so nothing here points to one. A decision or a thread
names the votes that it is about, and belongs to whichever case holds one of them now.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import models
from django.utils import timezone

from annotation.models import Document, Round
from jobs.models import Job
from projects.models import NAME_LENGTH, Member


class AboutACase(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="%(class)ss", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    question = models.CharField(max_length=40, blank=True, help_text="A question's id; empty for spans.")
    # As in a case: [[member id, start, end, category id], ...]. Empty for a question, and for an added span.
    votes = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    made_example_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        ordering = ["id"]
        indexes = [models.Index(fields=["round", "document"])]

    @property
    def marks(self) -> list[list[Any]]:
        """The [start, end, category id] that it is about, whoever marked them."""
        return [vote[1:] for vote in self.votes]

    def is_about(self, question: str, votes: Iterable[Sequence[Any]]) -> bool:
        """Whether it belongs to this case of its document."""
        return question == self.question and (bool(question) or any(list(v[1:]) in self.marks for v in votes))


class Outcome(models.TextChoices):
    ACCEPTED = "accepted"  # as one of the annotators gave it
    EDITED = "edited"
    ADDED = "added"
    REJECTED = "rejected"


class Decision(AboutACase):
    """A lead's word on one case: a span, a label, or that nothing is to be marked there."""

    outcome = models.CharField(max_length=20, choices=Outcome)
    span = models.JSONField(null=True)  # {"start", "end", "category", "attributes"}
    label = models.TextField(blank=True)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")

    def __str__(self) -> str:
        return f"{self.outcome} in {self.document}"

    @property
    def marks(self) -> list[list[Any]]:
        own = [[self.span["start"], self.span["end"], self.span["category"]]] if self.span else []
        return super().marks + own


class Cause(models.TextChoices):
    UNCLEAR_TEXT = "unclear_text", "Unclear text"
    GUIDELINE_GAP = "guideline_gap", "Gap in the guideline"
    SLIP = "slip", "Slip"


class Thread(AboutACase):
    """The discussion of one case."""

    cause = models.CharField(max_length=20, choices=Cause, blank=True)
    settled_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Thread in {self.document}"


class Comment(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="comments")
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Prediction(models.Model):
    """A program's annotation of a document. It is no assignment, so no measure of agreement can read it."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="predictions", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    program = models.CharField(max_length=NAME_LENGTH)
    work = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "document", "program"], name="predicted_once")
        ]

    def __str__(self) -> str:
        return f"{self.program} on {self.document}"


class Evaluation(models.Model):
    """A round's gold under one rule, counted, and everyone's scores against it. It can be made again."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="evaluations", db_index=False)
    rule = models.CharField(max_length=20)
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    stamp = models.CharField(
        max_length=200, blank=True, help_text="Differs once anything it read has changed."
    )
    result = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "rule"], name="evaluated_once")]

    def __str__(self) -> str:
        return f"{self.rule} in {self.round}"
