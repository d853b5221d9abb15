import json
from functools import cached_property, lru_cache
from typing import Any

from django.db import models
from django.urls import reverse

from common.errors import Conflict
from guidelines.identities import give_ids
from guidelines.scheme import Scheme
from projects.models import NAME_LENGTH, Member, Project

MAIN = "Main guideline"


def guideline_url(name: str, project_id: int, guideline_id: int | None, *more: int) -> str:
    """The address of a page that the main guideline has, and each named one too."""
    if guideline_id is None:
        return reverse(name, args=[project_id, *more])
    return reverse(f"named-{name}", args=[project_id, guideline_id, *more])


class Guideline(models.Model):
    """A named guideline beside the main one. The main one has no row: its versions have no `guideline`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    name = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="guideline_name_in_project")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return guideline_url("guideline", self.project_id, self.pk)

    @property
    def pseudonym(self) -> str:
        """A guideline may be named after its authors, so files without names number it."""
        return f"guideline-{Guideline.objects.filter(project=self.project_id, pk__lte=self.pk).count()}"


class Editor(models.Model):
    """A member who may draft and publish a named guideline, and counts as one of its authors."""

    guideline = models.ForeignKey(Guideline, models.CASCADE, related_name="editors", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["guideline", "member"], name="editor_once")]

    def __str__(self) -> str:
        return f"{self.member} edits {self.guideline}"


class GuidelineVersion(models.Model):
    """Instructions and scheme. The one unpublished version of a guideline is its draft.

    A version comes from the one before it in its guideline, unless it is `based_on` another.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    guideline = models.ForeignKey(Guideline, models.CASCADE, null=True, related_name="versions")
    based_on = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    number = models.PositiveIntegerField()
    instructions = models.TextField(blank=True)
    scheme_data = models.JSONField(default=dict)
    change_note = models.TextField(blank=True)
    ticked = models.JSONField(default=list, help_text="The points of the checklist that a lead has ticked.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts saves, to catch two leads editing.")
    published_at = models.DateTimeField(null=True)
    published_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "number"], condition=models.Q(guideline=None), name="main_version_number"
            ),
            models.UniqueConstraint(fields=["guideline", "number"], name="version_number_in_guideline"),
            models.UniqueConstraint(
                fields=["project"],
                condition=models.Q(guideline=None, published_at=None),
                name="one_main_draft",
            ),
            models.UniqueConstraint(
                fields=["guideline"], condition=models.Q(published_at=None), name="one_draft_a_guideline"
            ),
        ]

    def __str__(self) -> str:
        return f"V{self.title[1:]}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.pk and GuidelineVersion.objects.filter(pk=self.pk).exclude(published_at=None).exists():
            raise Conflict(f"{self} is published and cannot change. Edit the next draft.")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return guideline_url("version", self.project_id, self.guideline_id, self.number)

    @property
    def draft_url(self) -> str:
        return guideline_url("draft", self.project_id, self.guideline_id)

    @property
    def load_url(self) -> str:
        return guideline_url("load-guideline", self.project_id, self.guideline_id)

    @property
    def title(self) -> str:
        """What a sentence calls it: version 2, or version 2 of “Strict”."""
        return f"version {self.number}" + (f" of “{self.guideline}”" if self.guideline_id else "")

    @property
    def full_title(self) -> str:
        return self.title if self.guideline_id else f"{self.title} of the guideline"

    @property
    def code(self) -> str:
        """What names it in an address: its number, after a named guideline's id and a full stop."""
        return f"{self.guideline_id}.{self.number}" if self.guideline_id else str(self.number)

    @property
    def standing(self) -> tuple[bool, int, int]:
        """A sort key that puts the main guideline's latest version last, after every rival's."""
        return self.guideline_id is None, self.guideline_id or 0, self.number

    @cached_property
    def scheme(self) -> Scheme:
        return give_ids(Scheme.model_validate(self.scheme_data))

    def share_scheme(self) -> None:
        """Use the `scheme` that earlier requests have parsed, which the caller must then not change."""
        self.scheme = _shared_scheme(json.dumps(self.scheme_data))

    @property
    def stamp(self) -> str:
        """A text that changes whenever the draft is saved or published."""
        return f"{self.number}.{self.revision}"


@lru_cache(maxsize=128)
def _shared_scheme(stored: str) -> Scheme:
    return GuidelineVersion(scheme_data=json.loads(stored)).scheme


class Rating(models.Model):
    """One member's judgement of a published version, each criterion from 1 (poor) to 5 (very good)."""

    version = models.ForeignKey(GuidelineVersion, models.CASCADE, related_name="ratings")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    coverage = models.PositiveSmallIntegerField()
    applicability = models.PositiveSmallIntegerField()
    usefulness = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "member"], name="one_rating_a_member"),
            models.CheckConstraint(
                condition=models.Q(
                    coverage__range=(1, 5), applicability__range=(1, 5), usefulness__range=(1, 5)
                ),
                name="rating_on_the_scale",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.member}'s rating of {self.version}"
