"""The one thing that a lead should do next, going by the latest round."""

from typing import NamedTuple

from django.urls import reverse

from agreement.current.noticing import has_a_pair
from agreement.enough import State
from agreement.findings.advice import task_of
from agreement.models import Report
from agreement.reliability.table import is_incomplete
from agreement.reliability.variables import is_codebook
from agreement.standings import readiness_of, standings
from annotation.models import Round, RoundSet
from annotation.queue.models import QueueState
from annotation.queue.queries import queue_of
from annotation.sets.queries import is_running
from common.filters import counted
from curation.browsing.listing import is_settled
from guidelines.actions import current_draft
from guidelines.queries import latest_version


class NextStep(NamedTuple):
    sentence: str
    button: str
    url: str
    posts: bool = False


def own_work(name: str, left: int, round_id: int | None) -> NextStep:
    sentence = f"You have {counted(left, 'document')} to annotate yourself, in “{name}”."
    return NextStep(sentence, "Go to your documents", reverse("next-assignment", args=[round_id]))


def after_set(round_set: RoundSet, counts: dict[str, int]) -> NextStep:
    page = round_set.get_absolute_url()
    if not counts["total"]:
        people = reverse("people", args=[round_set.project_id])
        return NextStep("Nobody has joined yet. Groups form as people arrive.", "Invite the class", people)
    if is_running(round_set):
        return _waiting(counts, page)
    latest = latest_version(round_set.project)
    if latest and latest.based_on_id and latest.published_at and latest.published_at > round_set.created_at:
        sentence = f"You have adopted a guideline as {latest.title}. Put it to work."
        return NextStep(sentence, "Open a round", reverse("new-round", args=[round_set.project_id]))
    if round_set.is_trial:
        sentence = "The trial has ended. See whether one guideline did better than chance can explain."
        return NextStep(sentence, "Read the verdict", page)
    if not round_set.in_discussion:
        return NextStep("Every group has finished. Let them compare their work.", "Go to the groups", page)
    sentence = "When the groups have discussed their differences, move them to the next text."
    return NextStep(sentence, "Go to the groups", page)


def after_round(
    round_: Round, counts: dict[str, int], report: Report | None, has_team: bool, is_stopped: bool
) -> NextStep:
    """`has_team` says whether the round's annotators can sign in, and so discuss and rerun it."""
    page, report_page = round_.get_absolute_url(), reverse("report", args=[round_.pk])
    queue, manage = queue_of(round_), reverse("manage-round", args=[round_.pk])
    if queue and queue.state == QueueState.PAUSED and counts["left"]:
        return NextStep(
            f"The queue of {round_} is paused, so nobody draws from it.", "Manage the queue", manage
        )
    if queue and queue.is_closed and not (counts["left"] or counts["submitted"]):
        new = reverse("new-round", args=[round_.project_id])
        return NextStep(f"The queue of {round_} was closed without a submission.", "Open another round", new)
    if (counts["left"] and not round_.in_discussion) or not counts["submitted"]:
        return _waiting(counts, page)
    is_measured = report is not None and report.figures["counts"]["compared_documents"]
    is_single = queue and not round_.queued.filter(wanted__gt=1).exists()
    if is_single or not (is_measured or Round.objects.filter(has_a_pair(), pk=round_.pk).exists()):
        sentence = f"The work in {round_} is in. With one annotator on each document, their work is the gold."
        return NextStep(sentence, "Go to the gold", reverse("gold", args=[round_.pk]))
    if is_stopped and (report is None or report.is_stale):
        return NextStep(f"The report on {round_} failed or was cancelled.", "Go to the report", report_page)
    if report is None or (report.is_stale and not is_measured):
        sentence = f"The work in {round_} is in. See how far the annotators agree."
        return NextStep(sentence, "Go to the report", report_page)
    if is_incomplete(report) and not report.is_stale:
        sentence = f"The report on {round_} lacks some figures of its reliability table."
        return NextStep(sentence, "Update the report", report_page, posts=True)
    version = round_.version
    latest = latest_version(round_.project, version.guideline)
    if latest and latest != version:
        sentence = f"{latest} is new. Rerun {round_} under it, to see whether agreement rises."
        return NextStep(
            sentence, f"Rerun under version {latest.number}", reverse("rerun-round", args=[round_.pk])
        )
    if (draft := current_draft(round_.project, version.guideline)).pk:
        sentence = f"The draft of {draft.title} is under way. Publish it, and then rerun {round_}."
        return NextStep(sentence, "Go on with the draft", draft.draft_url)
    states = {own.judgement.state for own in standings(report)}
    # Where no threshold applies, only advice can hold a task back.
    unjudged = {
        own.key: own.subject.lower() for own in standings(report) if own.judgement.state == State.NOT_JUDGED
    }
    if unjudged and not any(
        own["stake"] and task_of(own) in unjudged for own in report.findings.get("advice", [])
    ):
        states.remove(State.NOT_JUDGED)
        if states <= {State.ENOUGH}:
            opening = f"Nothing stands out on {' or '.join(unjudged.values())}, and no threshold applies."
            return _to_gold(round_, f"{opening} Judge whether the figures will do.")
    has_table = is_codebook(report.scheme)
    if states <= {State.ENOUGH}:
        opening = (
            "Every variable is ready, so coding can begin." if has_table else "Agreement is good enough."
        )
        return _to_gold(round_, opening if states else "")
    awaits_discussion = not round_.in_discussion and round_.cases.filter(disorder__gt=0).exists()
    if states <= {State.ENOUGH, State.CANNOT_TELL} and has_team and not awaits_discussion:
        sentence = "More documents would tell whether agreement is good enough."
        if has_table:
            readiness = readiness_of(report)
            more = readiness.more_documents
            amount = f"About {counted(more, 'more document')}" if more else "More documents"
            sentence = f"{amount} would tell whether coding can begin.{readiness.neediest if more else ''}"
        return NextStep(sentence, "Open another round", reverse("new-round", args=[round_.project_id]))
    if has_team and not round_.in_discussion:
        return NextStep(
            "Open the discussion, so that the team can say why it differed.", "Go to the round", page
        )
    sentence = f"See where the annotators differ most, and settle that in {draft.title}."
    return NextStep(sentence, "See what to fix first", report_page)


def _to_gold(round_: Round, opening: str) -> NextStep:
    if is_settled(round_):
        sentence = f"{opening} No disagreement is left to settle, so export the gold."
        export = reverse("export", args=[round_.project_id])
        return NextStep(sentence.strip(), "Export the gold", f"{export}?offer&labels=gold&round={round_.pk}")
    sentence = f"{opening} Settle the remaining disagreements, and export the gold."
    return NextStep(sentence.strip(), "Adjudicate", reverse("gold", args=[round_.pk]))


def _waiting(counts: dict[str, int], page: str) -> NextStep:
    done = f"{counts['finished']:,} of {counted(counts['total'], 'assignment')}"
    return NextStep(f"The annotators are at work, and have finished {done}.", "Follow their progress", page)
