from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from agreement.changes import Step
from agreement.current.state import following
from agreement.peeking import NO_PEEKING
from agreement.pooled import sides
from agreement.pooled.comparing import compare
from agreement.pooled.planning import outlook
from agreement.pooled.sets import set_figures
from agreement.pooled.sums import current_sums
from agreement.pooled.table import guideline_table, spreadsheet_rows
from annotation.access import access_set, visible_rounds
from annotation.models import UNFINISHED, RoundSet
from annotation.queries import progress
from annotation.sets.forms import TrialForm
from annotation.sets.queries import (
    assignments_of,
    how_far_written,
    is_running,
    members_by_part,
    next_documents,
    parts_of,
)
from annotation.sets.trials import open_trial, plan_trial
from common.downloads import download
from common.errors import Refusal
from common.forms import refusals_shown_on
from common.spreadsheets import CSV_TYPE, csv_lines
from guidelines.diffs import diff
from guidelines.ratings import CRITERIA
from jobs.queue import workers_alive
from projects.access import access_project
from projects.models import Member


def set_page(request: HttpRequest, set_id: int) -> HttpResponse:
    """A POST computes the figures again after a failure."""
    round_set, member = access_set(request.user, set_id, lead=request.method == "POST")
    if not member.is_lead:
        return _for_annotator(request, round_set, member)
    state = following(member.project)
    found = set_figures(round_set, member, again=request.method == "POST")
    if request.method == "POST":
        return redirect(round_set)
    context = {
        "member": member,
        "set": round_set,
        "found": found,
        "job": found.job,
        "following": state,
        "workers_alive": workers_alive(),
        "is_running": is_running(round_set),
        "no_peeking": NO_PEEKING,
        "left": sum(part.progress.get("left", 0) for part in found.parts),
        "people": len({own for part in found.parts for own in part.members}),
        "alone": [part for part in found.parts if len(part.members) == 1 and not round_set.is_trial],
        "written": how_far_written(round_set),
        "follower": round_set.followers.first(),
        "next_documents": [] if round_set.is_trial else next_documents(round_set),
    }
    return render(request, "agreement/pooled/set.html", context | _own_work(round_set, member))


def _for_annotator(request: HttpRequest, round_set: RoundSet, member: Member) -> HttpResponse:
    parts = list(parts_of(round_set).filter(pk__in=visible_rounds(member)))
    if len(parts) == 1 and parts[0].in_discussion:
        return redirect(parts[0])
    own = _own_work(round_set, member)
    # A lead may move the groups on without a discussion, and then there is none to wait for.
    if (
        not own["own_left"]
        and (later := round_set.followers.first())
        and _own_work(later, member)["own_left"]
    ):
        return redirect(later)
    if not round_set.is_trial and parts and not parts[0].assignments.filter(status__in=UNFINISHED).exists():
        current_sums(parts)  # The group has finished, so its figures can be ready when the discussion opens.
    team = [] if round_set.is_trial or not parts else members_by_part(round_set)[parts[0].pk]
    context = {
        "member": member,
        "set": round_set,
        "parts": parts,
        "partners": [m for m in team if m != member],
    }
    return render(request, "agreement/pooled/own_set.html", context | own)


def _own_work(round_set: RoundSet, member: Member) -> dict[str, Any]:
    counts = progress(assignments_of(round_set).filter(annotator=member), by="round")
    return {"own_left": sum(own["left"] for own in counts.values()), "own_round": next(iter(counts), None)}


def new_trial(request: HttpRequest, project_id: int) -> HttpResponse:
    """The first sending shows the plan. The trial starts when that same plan is sent again."""
    member = access_project(request.user, project_id, lead=True)
    form = TrialForm(member.project, request.POST or None)
    context: dict[str, Any] = {"member": member, "form": form}
    if form.is_valid():
        with refusals_shown_on(form):
            given = form.cleaned_data
            plan = plan_trial(
                list(given["versions"]),
                document_ids=form.document_ids(),
                annotators=list(given["annotators"]),
                team_size=given["team_size"],
                keep_groups=given.get("keep_groups", False),
            )
            if request.POST.get("start") == form.fingerprint():
                trial = open_trial(given["name"], plan)
                for note in plan.notes():
                    messages.info(request, note)
                return redirect(trial)
            context |= {"plan": plan, "outlook": outlook(plan, given["change"], member)}
    return render(request, "agreement/pooled/new_trial.html", context)


class SidesForm(forms.Form):
    before = forms.ChoiceField(label="Compare")
    after = forms.ChoiceField(label="with")

    def __init__(self, member: Member, *args: Any) -> None:
        super().__init__(*args)
        self.listed = sides.choices(member.project)
        # Whole rounds are listed first, and are likelier to be wanted than two of their many groups.
        codes = next(([code for code, _ in own] for _, own in self.listed if len(own) > 1), [])
        for name, code in zip(("after", "before"), codes[::-1], strict=False):
            self.initial[name] = code
        for field in self.fields.values():
            field.choices = self.listed  # type: ignore[attr-defined]


@require_http_methods(["GET", "HEAD", "POST"])
def compare_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """A POST tries again what has failed or was cancelled."""
    member = access_project(request.user, project_id, lead=True)
    form = SidesForm(member, request.GET or None)
    context: dict[str, Any] = {"member": member, "form": form, "workers_alive": workers_alive()}
    if form.is_valid():
        context["following"] = following(member.project)
        try:
            before, after = (
                sides.side_named(member.project, form.cleaned_data[name]) for name in form.fields
            )
            result, job = compare(before, after, member, again=request.method == "POST")
        except Refusal as refusal:
            context["refusal"] = refusal.message
        else:
            if request.method == "POST":
                return redirect(request.get_full_path())
            context |= {"step" if isinstance(result, Step) else "outcome": result, "job": job}
            if before.version and after.version and before.version != after.version:
                context["diff"] = diff(before.version, after.version)
    return render(request, "agreement/pooled/compare.html", context)


def table_page(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    state = following(member.project)
    table = guideline_table(member.project, member, again=request.method == "POST")
    if request.method == "POST":
        return redirect(request.get_full_path())
    task = next((own for own in table.tasks if own.key == request.GET.get("measure")), None)
    context = {
        "member": member,
        "table": table,
        "task": task or next(iter(table.tasks), None),
        "criteria": CRITERIA,
        "job": table.job,
        "following": state,
        "workers_alive": workers_alive(),
    }
    return render(request, "agreement/pooled/table.html", context)


def table_csv(request: HttpRequest, project_id: int) -> HttpResponse | StreamingHttpResponse:
    member = access_project(request.user, project_id, lead=True)
    table = guideline_table(member.project, member)
    if table.job:
        return redirect("guideline-table", project_id)
    return download(csv_lines(spreadsheet_rows(table)), f"{member.project} guidelines", "csv", CSV_TYPE)
