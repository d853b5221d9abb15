"""Draws a sample of the texts that a series has none for, and opens the round that codes it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from annotation.actions.rounds import open_round, round_names
from annotation.models import UNFINISHED, Assignment, Round, Status
from annotation.queue.models import QueuedDocument
from annotation.samples.actions import draw_sample
from annotation.samples.models import Allocation, Candidate, Sample, Stratum
from annotation.samples.plan import Plan, allocated
from annotation.samples.queries import all_drawn
from common.errors import Conflict, Refusal
from common.text import unused_name
from guidelines.queries import latest_heir
from projects.actions.projects import lock_project
from projects.models import NAME_LENGTH, Member, Project
from quantification.models import Series
from quantification.series.queries import population_for
from quantification.series.showing import texts_to_code
from quantification.series.terms import Terms, terms_for


def code_sample(
    series: Series,
    annotators: Sequence[Member],
    *,
    size: int | None = None,
    annotators_per_document: int | None = None,
    name: str = "",
    seed: int | None = None,
) -> tuple[Sample, Round]:
    """Each group is a stratum, and gives the same number. `size` is by default what the series advises."""
    project, population = series.project, population_for(series)
    version = latest_heir(terms_for(project, series.subject)[0].version)
    if not Terms(version, series.subject).labels:
        raise Refusal(f"The guideline’s {version.title} no longer asks what this series counts.")
    taken, hashes = _spoken_for(project), dict(project.documents.values_list("pk", "text_hash"))
    members = defaultdict(list)
    for _, pk, number in sorted(zip(population.names, population.ids, population.group_of, strict=True)):
        if pk in hashes and pk not in taken:
            members[number].append((pk, hashes[pk]))
    if not members:
        raise Conflict(
            "Every text of this series is coded, or has a sample that is being coded. "
            "For narrower intervals, enlarge that sample."
        )
    numbers = sorted(members)
    strata = [
        Stratum(values=list(population.groups[n].values) if series.by else [], size=len(members[n]))
        for n in numbers
    ]
    if size is None:
        advised = texts_to_code(series.result, {population.groups[n].name for n in numbers})
        if not advised:
            raise Refusal("The series has not seen these texts yet. Extend it first, or give a size.")
        size = min(max(advised, len(strata)), sum(stratum.size for stratum in strata))
    described = f"The texts of the series “{series}” that were not coded and had no sample"
    sample = Sample(project=project, population=described, by=series.by, allocation=Allocation.EQUAL)
    plan = Plan(sample, allocated(strata, size, Allocation.EQUAL), [members[n] for n in numbers])
    samples = list(project.samples.values_list("name", flat=True))
    with transaction.atomic():
        lock_project(project.pk)
        if list(project.samples.values_list("name", flat=True)) != samples or _spoken_for(project) != taken:
            raise Conflict("These texts have just been sampled or coded. Look at the series again.")
        default = f"Sample for {series}"[: NAME_LENGTH - 10]
        draw_sample(plan, name or unused_name(default, {*samples, *round_names(project.pk)}), seed)
        drawn = all_drawn().filter(stratum__sample=sample).order_by("place", "stratum")
        round_ = open_round(
            version,
            name=sample.name,
            # In this order, a round that is half done has coded a random half of every group.
            document_ids=list(drawn.values_list("document", flat=True)),
            annotators=annotators,
            annotators_per_document=annotators_per_document,
        )
    return sample, round_


def advised_size(series: Series) -> int:
    """How many texts to code, without those of groups whose sample is being coded already."""
    if not texts_to_code(series.result):
        return 0
    try:
        population, taken = population_for(series), _spoken_for(series.project)
    except Refusal:
        return 0
    free = Counter(n for pk, n in zip(population.ids, population.group_of, strict=True) if pk not in taken)
    return min(texts_to_code(series.result, {population.groups[n].name for n in free}), free.total())


def rounds_under_way(series: Series) -> list[Round]:
    """The rounds in which drawn texts of the series are still to be coded."""
    drawn = all_drawn().filter(stratum__sample__project=series.project).values("document")
    waiting = Assignment.objects.filter(status__in=UNFINISHED, document__in=drawn)
    if not (pairs := list(waiting.values_list("round", "document"))):
        return []
    if series.meta:
        try:
            covered = set(population_for(series).ids)
        except Refusal:
            return []
        pairs = [(round_, pk) for round_, pk in pairs if pk in covered]
    return list(series.project.rounds.filter(pk__in={round_ for round_, _ in pairs}))


def _spoken_for(project: Project) -> set[int]:
    """The documents that have a submission, or whose stratum is coded or is being coded."""
    assignments = Assignment.objects.filter(round__in=project.rounds.all())
    submitted = assignments.filter(status=Status.SUBMITTED)
    same = Q(document=OuterRef("document"))
    coded_since = submitted.filter(same, submitted_at__gte=OuterRef("stratum__sample__created_at"))
    is_in_hand = Q(Exists(assignments.filter(same, status__in=UNFINISHED))) | Q(
        Exists(QueuedDocument.objects.filter(same, free__gt=0))
    )
    drawn = all_drawn().filter(Q(Exists(coded_since)) | is_in_hand, stratum__sample__project=project)
    sampled = Candidate.objects.filter(stratum__in=drawn.values("stratum"))
    return {
        *submitted.values_list("document", flat=True).distinct(),
        *sampled.values_list("document", flat=True),
    }
