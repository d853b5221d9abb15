from statistics import fmean

from django.db.models import QuerySet

from guidelines.models import GuidelineVersion, Rating
from guidelines.ratings import CRITERIA, Criterion, RatingSummary, Score
from projects.models import Project


def published_versions(project: Project) -> QuerySet[GuidelineVersion]:
    return project.versions.exclude(published_at=None)


def latest_version(project: Project) -> GuidelineVersion | None:
    return published_versions(project).last()


def rating_summaries(project: Project) -> dict[int, RatingSummary]:
    """By version id, for the versions that someone has rated."""
    by_version: dict[int, list[Rating]] = {}
    for rating in Rating.objects.filter(version__project=project):
        by_version.setdefault(rating.version_id, []).append(rating)
    return {
        version_id: RatingSummary(len(ratings), [_score(criterion, ratings) for criterion in CRITERIA])
        for version_id, ratings in by_version.items()
    }


def _score(criterion: Criterion, ratings: list[Rating]) -> Score:
    given = [getattr(rating, criterion.field) for rating in ratings]
    return Score(criterion, fmean(given), min(given), max(given))
