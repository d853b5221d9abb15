from django.db import models
from django.utils import timezone

from projects.models import NAME_LENGTH, Member

MOST_ANNOTATORS = 1000  # for one document
MOST_DOCUMENTS = 1_000_000  # for one person
LONGEST_WAIT = 366 * 24 * 60  # minutes


class QueueState(models.TextChoices):
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"  # for good, since leads can then read all of its work


class Order(models.TextChoices):
    RANDOM = "random", "At random, so that any part that is done is a random sample"
    LISTED = "listed", "As the documents are listed"


class Queue(models.Model):
    """How the documents of a round are drawn. A round without one is dealt out in advance."""

    round = models.OneToOneField("annotation.Round", models.CASCADE, related_name="queue")
    state = models.CharField(max_length=20, choices=QueueState, default=QueueState.OPEN)
    is_for_everyone = models.BooleanField(default=True, help_text="Every annotator draws, chosen or not.")
    order = models.CharField(max_length=20, choices=Order, default=Order.RANDOM)
    annotators_per_document = models.PositiveIntegerField(default=1)
    overlap_percent = models.PositiveIntegerField(default=0, help_text="The share that goes to more people.")
    overlap_annotators = models.PositiveIntegerField(default=2, help_text="How many each of those gets.")
    return_after_minutes = models.PositiveIntegerField(default=120)
    most_per_person = models.PositiveIntegerField(null=True)
    doubt_of = models.CharField(
        max_length=NAME_LENGTH, blank=True, default="", help_text="The model whose doubt orders it now."
    )

    def __str__(self) -> str:
        return f"The queue of {self.round}"

    @property
    def is_closed(self) -> bool:
        return self.state == QueueState.CLOSED

    @property
    def chosen_names(self) -> list[str]:
        return sorted(self.chosen.values_list("member__name", flat=True))

    def wanted_by(self, lot: float) -> int:
        """How many annotators a document with this lot is to have."""
        return self.overlap_annotators if lot < self.overlap_percent / 100 else self.annotators_per_document


class QueueMember(models.Model):
    """Someone who was chosen to draw from a queue."""

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="chosen", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    chosen_at = models.DateTimeField(default=timezone.now, help_text="A lead could read the work till then.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["queue", "member"], name="chosen_once")]

    def __str__(self) -> str:
        return f"{self.member} in {self.queue}"


class QueuedDocument(models.Model):
    """A document of a queue. `places.recount` keeps its counts true."""

    round = models.ForeignKey("annotation.Round", models.CASCADE, related_name="queued", db_index=False)
    document = models.ForeignKey("annotation.Document", models.CASCADE, related_name="queued")
    position = models.PositiveIntegerField(help_text="The lowest is drawn first.")
    lot = models.FloatField(help_text="From 0 to 1. The lowest go to more annotators.")
    wanted = models.PositiveIntegerField(help_text="How many annotators it is to have.")
    free = models.PositiveIntegerField(help_text="The places that can be drawn now.")
    due = models.PositiveIntegerField(help_text="The submissions still to come: free places and held ones.")
    was_finished = models.BooleanField(default=False, help_text="If so, every lead could read its work.")
    former_position = models.PositiveIntegerField(null=True, help_text="Before a model's doubt moved it.")
    is_by_doubt = models.BooleanField(default=False, help_text="It waits, or was drawn, in order of doubt.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "document"], name="queued_once")]
        indexes = [
            models.Index(fields=["round", "position"], condition=models.Q(free__gt=0), name="next_in_queue")
        ]

    def __str__(self) -> str:
        return f"{self.document} in the queue of {self.round}"
