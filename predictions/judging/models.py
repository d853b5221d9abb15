from django.db import models

from annotation.models import Document, Round
from jobs.models import Job


class Judgement(models.Model):
    """How every run on a round's documents compares with its people. Only `epsilon` cannot be made again."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="judgement")
    # The default is `alttest.EPSILON`, whose import would load NumPy in every command.
    epsilon = models.FloatField(default=0.1, help_text="The lead's allowance for a model's lower cost.")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    stamp = models.CharField(
        max_length=64, blank=True, help_text="Differs once anything it read has changed."
    )
    result = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"The models in {self.round}"


class Confusion(models.TextChoices):
    OTHER = "other", "The model gave another label or category"
    MISSED = "missed", "The model missed it"
    ADDED = "added", "The model alone gave it"
    EDGES = "edges", "The model's span has other edges"
    HIGHER = "higher", "The model's number is above everyone's"
    LOWER = "lower", "The model's number is below everyone's"
    SPLIT = "split", "People were split, and the model sided with none of them"


class Disagreement(models.Model):
    """One answer or passage on which a run differs from a round's people. It names nobody."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="+", db_index=False)
    run = models.ForeignKey("predictions.Run", models.CASCADE, related_name="disagreements")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    question = models.CharField(max_length=40, blank=True, help_text="Its id, or empty for a span.")
    kind = models.CharField(max_length=20, choices=Confusion)
    people = models.TextField(blank=True, help_text="The label, or the category's id, that gold has.")
    model = models.TextField(blank=True, help_text="The label, or the category's id, that the model gave.")
    gold = models.JSONField(null=True, help_text="Gold's answer or span, if it has one.")
    predicted = models.JSONField(null=True, help_text="The model's answer or span, if it has one.")
    votes = models.JSONField(help_text="Each answer or span of the people's, with how many gave it.")
    annotators = models.PositiveIntegerField(help_text="How many people could have voted.")
    is_adjudicated = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["round", "run", "question"])]

    def __str__(self) -> str:
        return f"{self.run} on {self.document}"
