"""Who scored what, who passed, and whom that admits to a queue."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import F

from annotation.models import Round, Status
from annotation.training.models import Admission, Screening
from annotation.training.scoring import Score, in_percent
from annotation.work import empty_work
from common.prepared import Prepared
from projects.models import Member

NOT_PASSED = (
    "Thank you for taking the test. Your score did not reach the pass mark this time, "
    "so the work that follows it is not open to you. The test says nothing about you beyond this one task."
)
BARRED = "Thank you for your time. A lead has decided that this work is not open to you."


@dataclass
class Result:
    """One person's standing in a practice or a test, or on a round's checks."""

    member: Member
    keys: int
    pass_mark: int | None
    score: Score = field(default_factory=Score)
    ruling: bool | None = None  # a lead's, by hand

    @property
    def is_finished(self) -> bool:
        return self.score.documents >= self.keys > 0

    @property
    def passed(self) -> bool | None:
        """None until the test is finished, and if it is no test."""
        if self.pass_mark is None or not self.is_finished:
            return None
        return (self.score.percent or 0) >= self.pass_mark

    @property
    def is_admitted(self) -> bool | None:
        return self.passed if self.ruling is None else self.ruling

    @property
    def answers(self) -> int | None:
        return in_percent(self.score.answers)

    @property
    def spans(self) -> int | None:
        return in_percent(self.score.spans)


def results(round_: Round, only: Member | None = None) -> list[Result]:
    """For all who have begun or were ruled on, the best first. A skipped test document counts as empty."""
    keys = {key.document_id: key for key in round_.answer_keys.annotate(length=F("document__length"))}
    assignments = round_.assignments.filter(document__in=round_.answer_keys.values("document"))
    rulings = round_.admissions.all()
    if only:
        assignments, rulings = assignments.filter(annotator=only), rulings.filter(member=only)
    scores, ruled = defaultdict[int, Score](Score), dict(rulings.values_list("member", "is_admitted"))
    rows = assignments.values_list("annotator", "document", "status", "scored__work")
    for member_id, document_id, status, work in rows:
        score, key = scores[member_id], keys.get(document_id)
        if key and (status == Status.SCORED or (status == Status.SKIPPED and round_.purpose)):
            score.add(work or empty_work(), key.work, key.categories, key.length, round_.version.scheme)
    pass_mark = round_.exercise.pass_mark if round_.purpose else None
    members = [only] if only else [m for m in round_.project.members.all() if m.pk in scores or m.pk in ruled]
    found = [Result(own, len(keys), pass_mark, scores[own.pk], ruled.get(own.pk)) for own in members]
    return sorted(
        found, key=lambda own: (own.passed is None, -(own.score.percent or 0), own.member.name.casefold())
    )


def result_of(round_: Round, member: Member) -> Result:
    return results(round_, member)[0]


_admission = Prepared(lambda round_id, member_id: Admission.objects.filter(round=round_id, member=member_id))
_screening = Prepared(
    lambda round_id: Screening.objects.select_related("test__version", "test__exercise").filter(
        round=round_id
    )
)


def why_not_admitted(round_: Round, member: Member) -> str | None:
    """A lead's word on this queue comes first, then one on its test, and then the score."""
    if ruling := _admission.first(round_.pk, member.pk):
        return None if ruling.is_admitted else BARRED
    screening = _screening.first(round_.pk)
    if member.is_lead or not (screening and screening.test):
        return None
    result = result_of(screening.test, member)
    if result.is_admitted is None:
        return f"Pass the test “{screening.test}” first."
    return None if result.is_admitted else NOT_PASSED if result.ruling is None else BARRED
