from django.db import models
from django.urls import reverse
from django.utils import timezone

from jobs.models import Job
from projects.models import Project, User


class Restoration(models.Model):
    """An uploaded archive on its way to being a project. It has no job until its user has confirmed."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    upload = models.ForeignKey("exchange.Upload", models.SET_NULL, null=True, related_name="+")
    contents = models.JSONField(help_text="The project's name, its leads, and each table's number of rows.")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Restoration {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("restoration", args=[self.pk])
