"""What people say and decide about disagreements.

Cases are worked out from the submissions, so nothing points to one. A decision or a thread keeps the votes
that it was about, and `cases.matching` finds its case from those.
"""

from functools import cached_property

from django.db import models
from django.utils import timezone

from annotation.models import AbstractComment, Document, Round
from curation.cases.case import KEY_LENGTH, Case, Kind, stored_case
from curation.cases.votes import LabelVote, Mark, SpanVote
from guidelines.kinds import Frozen, frozen
from jobs.models import Job
from projects.models import Member, Project


class AboutACase(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="%(class)ss", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SPAN)
    question = models.CharField(max_length=40, blank=True, help_text="A question's id, for an answer.")
    passages = models.JSONField(default=list)  # the marks of each end of a relation, or of each mention
    votes = models.JSONField(default=list)  # See `cases.votes`. A span that a lead added has none.
    created_at = models.DateTimeField(default=timezone.now)
    made_example_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        ordering = ["id"]
        indexes = [models.Index(fields=["round", "document"])]

    @cached_property
    def case(self) -> Case:
        """The case as it stood."""
        return stored_case(self.kind, self.votes, self.question, self.passages)

    @cached_property
    def span_votes(self) -> list[SpanVote]:
        return [SpanVote.from_stored(row) for row in self.votes] if self.kind == Kind.SPAN else []

    @cached_property
    def label_votes(self) -> list[LabelVote]:
        return [LabelVote.from_stored(row) for row in self.votes] if self.kind == Kind.ANSWER else []


class Outcome(models.TextChoices):
    ACCEPTED = "accepted"  # as one of the annotators gave it
    EDITED = "edited"
    ADDED = "added"
    REJECTED = "rejected"


class BulkChange(models.Model):
    """Many decisions that a lead made at once, and can undo at once."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="bulk_changes")
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    summary = models.TextField()
    search = models.TextField(blank=True, help_text="What found its items, in words.")
    size = models.PositiveIntegerField(help_text="The number of its decisions.")
    created_at = models.DateTimeField(default=timezone.now)
    undone_by = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)
    restored = models.PositiveIntegerField(default=0, help_text="How many of them have been undone.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.summary

    @property
    def left_alone(self) -> int:
        return self.size - self.restored if self.undone_at else 0


class AbstractDecision(AboutACase):
    outcome = models.CharField(max_length=20, choices=Outcome)
    span = models.JSONField(null=True)  # {"start", "end", "category", "attributes"}, and any "pieces"
    label = models.JSONField(default=str, help_text='A value of any kind, or "" for none. Read `answer`.')
    # A relation's [[type, is backward]], a partition's [[mentions, name]], or a boundary's offset.
    structure = models.JSONField(null=True)
    annotators = models.JSONField(null=True, help_text="The members who had submitted, if that was recorded.")
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    # `span` and `label` are in the terms of the round's version. This has [version id, what is said from that
    # version on], the oldest first: a span's {"category", "attributes"}, None for no span, or an answer.
    restated = models.JSONField(null=True)
    bulk = models.ForeignKey(BulkChange, models.CASCADE, null=True, related_name="%(class)ss")
    bulk_item = models.PositiveIntegerField(null=True, help_text="Its number in the bulk change.")

    class Meta(AboutACase.Meta):
        abstract = True

    def __str__(self) -> str:
        return f"{self.outcome} in {self.document}"

    @cached_property
    def mark(self) -> Mark | None:
        return Mark.of(self.span) if self.span else None

    @property
    def answer(self) -> Frozen | None:
        """None says that no answer fits, unlike () and 0."""
        return None if self.label == "" else frozen(self.label)

    @property
    def said(self) -> Mark | Frozen | None:
        return self.mark or self.answer


class Decision(AbstractDecision):
    """A lead's word on one case: a span, an answer, some structure, or that nothing is to be marked."""


class ReplacedDecision(AbstractDecision):
    """A decision that a bulk change replaced. It is kept for the undo, and gold never reads it."""

    replaced_in = models.ForeignKey(BulkChange, models.CASCADE, related_name="replaced")
    replaced_by_item = models.PositiveIntegerField()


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


class Comment(AbstractComment):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="comments")


class ListedCase(models.Model):
    """A case as a row of its round's list. `browsing.listing` keeps these up to date.

    The text fields that hold sets are written as "|a|b|", which both databases can search.
    """

    # Checking each row's keys takes as long as inserting it. They are checked under the project's lock.
    round = models.ForeignKey(
        Round, models.CASCADE, related_name="cases", db_index=False, db_constraint=False
    )
    document = models.ForeignKey(Document, models.CASCADE, related_name="+", db_constraint=False)
    key = models.CharField(max_length=KEY_LENGTH)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SPAN)
    question = models.CharField(max_length=40, blank=True, help_text="A question's id, for an answer.")
    passages = models.JSONField(default=list)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    votes = models.JSONField()
    disorder = models.FloatField()
    is_missed = models.BooleanField(default=False)
    is_reversed = models.BooleanField(default=False, help_text="Some gave a relation the other way round.")
    differs_in_boundary = models.BooleanField(default=False, help_text="For a boundary: it is a near miss.")
    differs_in_category = models.BooleanField(help_text="Or the labels, relation types or chains differ.")
    differs_in_attributes = models.BooleanField(default=False)
    is_decided = models.BooleanField()
    is_asked_again = models.BooleanField()
    lacks_votes = models.BooleanField(
        default=False, help_text="Gold asks it, but at most one annotator saw it."
    )
    leading = models.CharField(max_length=40, blank=True, help_text="Words that only some put at the start.")
    trailing = models.CharField(max_length=40, blank=True, help_text="Words that only some put at the end.")
    categories = models.TextField(help_text="The category ids used, or the labels' places in their question.")
    camps = models.TextField(help_text='"member:number" for each annotator. Those who agree share a number.')
    dissenters = models.TextField(help_text="Those outside the largest camp; all, if there is a tie for it.")
    causes = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "document", "key"], name="case_listed_once")]
        # This index has all that the usual lists need, so that counting and paging them reads no row.
        indexes = [
            models.Index(
                name="listed_worst_first",
                fields=[
                    *("round", "kind", "question", "-disorder", "document", "start", "key", "id"),
                    *("is_missed", "differs_in_boundary", "differs_in_category", "differs_in_attributes"),
                    *("is_decided", "is_asked_again", "lacks_votes", "is_reversed"),
                ],
            )
        ]

    def __str__(self) -> str:
        return f"Case {self.key} of {self.document}"

    @cached_property
    def case(self) -> Case:
        """The case as it was listed, without its decision."""
        return stored_case(self.kind, self.votes, self.question, self.passages, self.members_in(self.camps))

    @staticmethod
    def members_in(camps: str) -> list[int]:
        return sorted(int(own.partition(":")[0]) for own in camps.split("|") if own)


class CaseList(models.Model):
    """How far a round's `ListedCase` rows are up to date."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField(null=True, help_text="The round's, when they were last refreshed.")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Cases of {self.round}"

    @property
    def is_behind(self) -> bool:
        return self.revision is None or self.revision < self.round.revision


class ListedDocument(models.Model):
    """What one document's `ListedCase` rows were made from."""

    list = models.ForeignKey(CaseList, models.CASCADE, related_name="documents", db_index=False)
    # It outlives a deleted document until the next refresh, which then has nothing else to do.
    document = models.BigIntegerField()
    stamp = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["list", "document"], name="document_listed_once")]

    def __str__(self) -> str:
        return f"Cases of document {self.document}"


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
