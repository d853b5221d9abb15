"""An evaluation's stamp is made of ids, so an archive says only whether it was current."""

from annotation.models import Round
from curation.evaluations import stamp_of
from curation.models import Evaluation
from exchange.archive.checks import Row
from projects.models import Project

CURRENT = "current"


def reduce_stamp(row: Row) -> None:
    row["stamp"] = CURRENT if row["stamp"] == stamp_of(Round.objects.get(pk=row["round"])) else ""


def renew_stamps(project: Project) -> None:
    for round_ in project.rounds.all():
        Evaluation.objects.filter(round=round_, stamp=CURRENT).update(stamp=stamp_of(round_))
