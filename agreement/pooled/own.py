"""What an annotator sees of their own agreement once a round's discussion is open."""

from typing import NamedTuple

from agreement.measures.comparing.readings import pooled
from agreement.measures.results import Result
from agreement.pooled.readings import Task, readings, tasks_of, unless_withheld
from agreement.pooled.sets import own_figures
from agreement.pooled.sums import pair_rows, sums_for
from agreement.withholding import refuse_if_withheld
from annotation.access import blind_to
from annotation.models import Round
from common.errors import Refusal
from jobs.models import Job
from projects.models import Member


class Partner(NamedTuple):
    member: Member
    documents: list[int]  # those that both have submitted
    figures: dict[str, Result]  # by task


class OwnResult(NamedTuple):
    tasks: list[Task]
    figures: dict[str, Result]  # the group's, or the whole team's
    partners: list[Partner]  # those with the most documents in common first
    job: Job | None


def own_result(round_: Round, member: Member) -> OwnResult:
    if not round_.in_discussion:
        raise Refusal("Your result is there once a lead opens this round for discussion.")
    refuse_if_withheld(round_, member)
    sums = sums_for(member, [round_])
    tasks = tasks_of([round_], sums)
    hidden = round_.assignments.filter(blind_to(member), annotator=member).values_list("document", flat=True)
    rows = pair_rows(sums.by_round.get(round_.pk))
    figures, blind = own_figures(round_, sums, tasks), set(hidden if rows else ())
    shared: dict[int, list[int]] = {}
    for row in rows:
        if member.pk in row.pair and row.document not in blind:
            shared.setdefault(sum(row.pair) - member.pk, []).append(row.document)
    # For a team of two, the pair's figure is the team's, and a second way of computing it would only confuse.
    is_pair = len({tuple(row.pair) for row in rows}) == 1 and not round_.is_in_trial
    found = [(task, readings([round_], sums, task, quoted=True)) for task in tasks if not is_pair]

    def with_partner(other: int) -> dict[str, Result]:
        pair = tuple(sorted([member.pk, other]))
        theirs = (
            (task, [own for own in all_ if own.pair == pair and own.document not in blind])
            for task, all_ in found
        )
        return {task.key: unless_withheld(pooled(own), [round_], sums, task) for task, own in theirs}

    partners = [
        Partner(other, shared[other.pk], figures if is_pair else with_partner(other.pk))
        for other in Member.objects.filter(pk__in=shared).order_by("name")
    ]
    return OwnResult(tasks, figures, sorted(partners, key=lambda own: -len(own.documents)), sums.job)
