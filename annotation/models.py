from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotation import precedent as _precedent  # noqa: F401
from annotation.assistance import models as _assistance  # noqa: F401
from annotation.crowds import models as _crowds  # noqa: F401
from annotation.queue import models as _queue  # noqa: F401
from annotation.samples import models as _samples  # noqa: F401 (Django finds them here)
from annotation.training.models import AnswerKey, Purpose
from annotation.work import Work, empty_work
from common.prepared import Prepared
from guidelines.models import Guideline, GuidelineVersion
from projects.models import NAME_LENGTH, Member, Project

DOCUMENT_NAME_LENGTH = 255


class Document(models.Model):
    """A text. It never changes, because offsets point into it. Only a stand-in for one can be replaced."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents", db_index=False)
    name = models.CharField(max_length=DOCUMENT_NAME_LENGTH)
    length = models.PositiveIntegerField()
    text_hash = models.CharField(max_length=64)
    meta = models.JSONField(default=dict)
    text = models.TextField()
    layout = models.JSONField(null=True, help_text="Where headings, speakers, directions and verse are.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="document_name_in_project")]
        indexes = [models.Index(fields=["project", "id"])]

    def __str__(self) -> str:
        return self.name


class SourceFile(models.Model):
    """A TEI file that documents came from, and that their annotations can go back into."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="source_files", db_index=False)
    name = models.TextField()
    digest = models.CharField(max_length=64, help_text="Of its bytes, and of how it was read.")
    choices = models.JSONField(help_text="How it was read.")
    packed = models.TextField(help_text="Its bytes, deflated and in base 64.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="file_kept_once")]

    def __str__(self) -> str:
        return self.name


class Origin(models.Model):
    """Where in its file a document is."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="origin")
    file = models.ForeignKey(SourceFile, models.CASCADE, related_name="origins")
    path = models.TextField(help_text="The XPath of its element.")
    runs = models.JSONField(help_text="Each stretch's start in the text and in the element, and its length.")

    def __str__(self) -> str:
        return f"{self.document} in {self.file}"


class SetKind(models.TextChoices):
    GROUPS = "groups"
    TRIAL = "trial"


class RoundSet(models.Model):
    """A round in groups, or a trial. Its parts are ordinary rounds: one for each group, or each guideline."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="round_sets")
    kind = models.CharField(max_length=20, choices=SetKind)
    name = models.CharField(max_length=NAME_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)
    discussion_opened_at = models.DateTimeField(null=True)
    # The rest is for groups, of which more can be formed while the round is open.
    version = models.ForeignKey(GuidelineVersion, models.RESTRICT, null=True, related_name="+")
    group_size = models.PositiveIntegerField(default=2)
    own_guidelines = models.BooleanField(default=False)
    follows = models.ForeignKey("self", models.SET_NULL, null=True, related_name="followers")

    class Meta:
        verbose_name = "round"
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="set_name_in_project")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("round-set", args=[self.pk])

    @property
    def in_discussion(self) -> bool:
        return self.discussion_opened_at is not None

    @property
    def is_trial(self) -> bool:
        return self.kind == SetKind.TRIAL

    @property
    def noun(self) -> str:
        return "trial" if self.is_trial else "round"


class SetDocument(models.Model):
    """A document that every group of a round gets, those that are formed later too."""

    round_set = models.ForeignKey(RoundSet, models.CASCADE, related_name="documents", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round_set", "document"], name="in_the_set_once")]

    def __str__(self) -> str:
        return f"{self.document} in {self.round_set}"


class Group(models.Model):
    """People who go from text to text together. Its members in a round are that round's annotators."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=NAME_LENGTH)
    guideline = models.ForeignKey(Guideline, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="group_name_in_project")]

    def __str__(self) -> str:
        return self.name


class Given(models.TextChoices):
    """What annotators may do with the spans that a round starts from."""

    FIXED = "fixed", "Only link them: the spans are fixed"
    EDGES = "edges", "Choose their categories: only the edges are given"
    EDITABLE = "editable", "Correct them, and add more"


_first_key = Prepared(lambda round_id: AnswerKey.objects.filter(round=round_id).values_list("pk")[:1])


class OrdinaryRounds(models.Manager["Round"]):
    """Leaves out practices and tests, so that no list, report or export of rounds has to."""

    def get_queryset(self) -> models.QuerySet["Round"]:
        return super().get_queryset().filter(purpose="")


class Round(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    part_of = models.ForeignKey(RoundSet, models.CASCADE, null=True, related_name="rounds")
    group = models.ForeignKey(Group, models.RESTRICT, null=True, related_name="rounds")
    version = models.ForeignKey(GuidelineVersion, models.RESTRICT, related_name="rounds")
    name = models.CharField(max_length=NAME_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)
    discussion_opened_at = models.DateTimeField(null=True)
    revision = models.PositiveIntegerField(default=0, help_text="Rises whenever the submissions change.")
    given = models.CharField(max_length=20, choices=Given, blank=True, default="")
    given_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    purpose = models.CharField(max_length=20, choices=Purpose, blank=True, default="", db_default="")

    objects = OrdinaryRounds()
    with_training = models.Manager["Round"]()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="round_name_in_project")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("training" if self.purpose else "round", args=[self.pk])

    @property
    def in_discussion(self) -> bool:
        return self.discussion_opened_at is not None

    @cached_property
    def hides_names(self) -> bool:
        """Whether annotators go without its documents' names and ids, by which its checks would stand out."""
        return not self.purpose and not self.in_discussion and bool(_first_key(self.pk))

    @property
    def is_in_trial(self) -> bool:
        return self.part_of_id is not None and self.group_id is None

    @property
    def has_fixed_spans(self) -> bool:
        """Whether no span can be added, moved or deleted."""
        return self.given in (Given.FIXED, Given.EDGES)


class GivenSpans(models.Model):
    """The spans that each annotator's work on a document starts from. They are a copy, and never change."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="given_spans", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    spans = models.JSONField()
    left_out = models.JSONField(default=list)  # the start and end of each passage that may have a span too

    class Meta:
        verbose_name_plural = "given spans"
        constraints = [models.UniqueConstraint(fields=["round", "document"], name="given_once")]

    def __str__(self) -> str:
        return f"The spans given on {self.document} in {self.round}"


class Status(models.TextChoices):
    TO_DO = "to_do", "To do"
    IN_PROGRESS = "in_progress", "In progress"
    SUBMITTED = "submitted", "Submitted"
    SCORED = "scored", "Submitted"  # on a document with a key, which its annotator may not know
    SKIPPED = "skipped", "Skipped"
    WITHDRAWN = "withdrawn", "Withdrawn"  # by a lead after work on it had begun, or back to its queue


UNFINISHED = [Status.TO_DO, Status.IN_PROGRESS]
HANDED_IN = [Status.SUBMITTED, Status.SCORED]  # for counts of work done, and never for measures
UNDER_SUGGESTIONS = models.Q(assisted=True) | models.Q(lacked_suggestions=True)


class Assignment(models.Model):
    """One annotator's work on one document in one round.

    `submission` is the blind work that agreement is computed from; it is set exactly while the status is
    submitted. `draft` holds work that is not submitted, or changes made once the round is in discussion.
    Whoever replaces a submission must raise `revision`, by which a report knows what to measure again.
    """

    round = models.ForeignKey(Round, models.CASCADE, related_name="assignments", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="assignments")
    annotator = models.ForeignKey(Member, models.RESTRICT, related_name="assignments", db_index=False)
    status = models.CharField(max_length=20, choices=Status, default=Status.TO_DO)
    revision = models.PositiveIntegerField(default=0, help_text="The number of changes applied.")
    submitted_at = models.DateTimeField(null=True)
    submission = models.JSONField(null=True)
    draft = models.JSONField(null=True)
    block = models.PositiveIntegerField(null=True, help_text="In a trial, the block that it was dealt in.")
    active_at = models.DateTimeField(null=True, help_text="In a queue, when it was last drawn or changed.")
    active_seconds = models.FloatField(null=True, help_text="The time at work in the editor, if it is known.")
    # These two are set on submitting, and are true or null.
    assisted = models.BooleanField(null=True, help_text="Its annotator had been shown a model's suggestions.")
    lacked_suggestions = models.BooleanField(null=True, help_text="They were due, but the model had none.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "document", "annotator"], name="assigned_once"),
            models.CheckConstraint(
                condition=models.Q(status=Status.SUBMITTED, submission__isnull=False)
                | (~models.Q(status=Status.SUBMITTED) & models.Q(submission__isnull=True)),
                name="submission_exactly_when_submitted",
            ),
        ]
        indexes = [
            models.Index(fields=["round", "annotator", "status"]),
            models.Index(fields=["annotator", "status", "document"]),
            models.Index(
                fields=["round", "annotator", "id"],
                condition=models.Q(status__in=UNFINISHED),
                name="next_to_annotate",
            ),
            models.Index(
                fields=["round", "status"],
                condition=models.Q(active_at__isnull=False),
                name="drawn_from_queue",
            ),
            models.Index(fields=["round", "document"], condition=UNDER_SUGGESTIONS, name="under_suggestions"),
        ]

    def __str__(self) -> str:
        return f"{self.document} for {self.annotator}"

    def get_absolute_url(self) -> str:
        return reverse("editor", args=[self.pk])

    @property
    def shown_status(self) -> str:
        """The status as people are told it, which must not give a hidden check away."""
        return Status.SUBMITTED if self.status == Status.SCORED else self.status

    @property
    def shown_name(self) -> str:
        """What its annotator is told that the document is called."""
        return self.stand_in_name if self.round.hides_names else self.document.name

    @property
    def stand_in_name(self) -> str:
        return f"Document {self.pk}"

    @property
    def handed_in(self) -> Work | None:
        """What was submitted, for its annotator to see again. No measure may read this."""
        work: Work | None = self.scored.work if self.status == Status.SCORED else self.submission
        return work

    @property
    def is_drawn(self) -> bool:
        return self.active_at is not None

    @property
    def has_returned(self) -> bool:
        """Whether its place has gone back to the queue that it was drawn from."""
        return self.is_drawn and self.status == Status.WITHDRAWN

    @property
    def work(self) -> Work:
        """What the annotator sees in the editor."""
        return self.draft or self.submission or self._start()

    def _start(self) -> Work:
        work = empty_work()
        if self.round.given and (given := self.round.given_spans.filter(document=self.document_id).first()):
            work["spans"] = given.spans
        return work


class Change(models.Model):
    """One edit to an assignment, with who made it and when. The browser's `key` makes a resend harmless."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="changes", db_index=False)
    key = models.CharField(max_length=64)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    revision = models.PositiveIntegerField()
    operation = models.JSONField()
    withdrawn = models.JSONField(null=True, help_text="The submission that a reopening took back.")
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "key"], name="change_applied_once")]

    def __str__(self) -> str:
        return f"Change {self.revision} of assignment {self.assignment_id}"


class FlagKind(models.TextChoices):
    UNSURE = "unsure", "Unsure"
    NOT_COVERED = "not_covered", "Not covered by the guideline"
    SKIPPED = "skipped", "Skipped"


class Flag(models.Model):
    """An annotator's doubt about a passage or, without offsets, about the whole document."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="flags", db_index=False)
    key = models.CharField(max_length=64)
    kind = models.CharField(max_length=20, choices=FlagKind)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    resolved_at = models.DateTimeField(null=True)
    has_unread_reply = models.BooleanField(default=False, help_text="Its annotator has yet to read a reply.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["assignment", "key"], name="flag_key_in_assignment")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.comment}"


class AbstractComment(models.Model):
    """What a member wrote in a discussion. `annotation.actions.comments` writes these rows."""

    author = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True)
    # A hash that tells a second sending from a new comment.
    key = models.CharField(max_length=64, null=True)  # noqa: DJ001 (a restored archive leaves it out)

    class Meta:
        abstract = True
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Reply(AbstractComment):
    flag = models.ForeignKey(Flag, models.CASCADE, related_name="replies")
