from django.http import Http404

from agreement.models import Report
from agreement.peeking import refuse_peeking
from agreement.queries import visible_report
from agreement.withholding import refuse_if_withheld
from annotation.models import Round
from projects.models import Member

NO_REPORT = "This round has no report yet. It gets one once two people have submitted the same document."


def access_report(round_: Round, lead: Member) -> Report:
    """The round's latest report, as far as this lead of its project may see it."""
    refuse_if_withheld(round_, lead)
    if (report := visible_report(round_, lead)) is None:
        raise Http404(NO_REPORT)
    refuse_peeking(round_)  # A trial that had ended runs again when somebody's work is reopened.
    return report
