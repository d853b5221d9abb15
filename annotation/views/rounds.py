from collections import Counter

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.access import access_round, secret_keys
from annotation.actions import rounds
from annotation.forms import RoundForm, rerun_of
from annotation.models import UNFINISHED, Round, Status
from annotation.progress.queries import in_view
from annotation.progress.views import progress_context
from annotation.queries import (
    annotators_in,
    assigned_ids_of,
    document_ids_of,
    documents_with_assignments,
    not_fresh_warnings,
    progress,
)
from annotation.queue.forms import NewQueueForm
from annotation.queue.queries import free_places
from annotation.queue.views import open_as_queue, queue_context
from annotation.selection_form import preselected
from annotation.training.forms import EntryForm
from common.forms import refusals_shown_on
from common.pages import page_of
from guidelines.models import Editor
from projects.access import access_project
from projects.models import Member

ANNOTATORS_A_PAGE = 12


def new_round(request: HttpRequest, project_id: int) -> HttpResponse:
    """`?version=ID` preselects that version of the guideline in place of the latest.

    `?sample=ID` or `?list=ID` preselects the documents.
    """
    member = access_project(request.user, project_id, lead=True)
    initial = {"version": request.GET.get("version"), **preselected(request.GET)}
    form = RoundForm(member.project, request.POST or None, initial=initial)
    return _open_round(request, member, form, {})


def rerun_round(request: HttpRequest, round_id: int) -> HttpResponse:
    original, member = access_round(request.user, round_id, lead=True)
    initial = rerun_of(original) | ({"version": request.GET["version"]} if "version" in request.GET else {})
    absent = annotators_in(original).count() - len(initial["annotators"])
    form = RoundForm(member.project, request.POST or None, initial=initial, original=original)
    return _open_round(request, member, form, {"original": original, "absent": absent})


def _open_round(
    request: HttpRequest, member: Member, form: RoundForm, context: dict[str, object]
) -> HttpResponse:
    context["queue_form"] = queue_form = NewQueueForm(request.POST or None)
    form.fields["annotators"].required = not queue_form.is_ticked
    context["entry_form"] = entry_form = EntryForm(member.project_id, request.POST or None)
    if form.is_valid() and (not queue_form.is_ticked or (queue_form.is_valid() and entry_form.is_valid())):
        with refusals_shown_on(form):
            given, document_ids = form.cleaned_data, form.document_ids()
            start = form.start(document_ids, member)
            if start and start.left_out and request.POST.get("seen") != form.fingerprint():
                context |= {"member": member, "form": form, "start": start}
                return render(request, "annotation/new_round.html", context)
            if queue_form.is_ticked:
                return open_as_queue(
                    request, given | entry_form.cleaned_data, queue_form, document_ids, start
                )
            round_ = rounds.open_round(
                given["version"],
                name=given["name"],
                document_ids=document_ids,
                annotators=list(given["annotators"]),
                annotators_per_document=given["annotators_per_document"],
                rerun_of=form.rerun_of(),
                start=start,
            )
            if start:
                messages.success(request, start.summary)
            if (given["annotators_per_document"] or len(given["annotators"])) == 1:
                messages.warning(
                    request, "With one annotator on each document, agreement cannot be measured."
                )
            for warning in not_fresh_warnings(round_, given["annotators"]):
                messages.warning(request, warning)
            return redirect(round_)
    return render(request, "annotation/new_round.html", {"member": member, "form": form, **context})


def round_page(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, member = access_round(request.user, round_id)
    about_queue = queue_context(round_, member)
    counts = progress(in_view(round_, member), by="annotator")
    document_ids = document_ids_of(round_) if member.is_lead else assigned_ids_of(round_)
    if not member.is_lead and not round_.in_discussion:
        # In the order of work, since that of the documents would put the checks together.
        own = round_.assignments.filter(annotator=member)
        # By the plain id, PostgreSQL would pass over all the assignments of earlier rounds.
        document_ids = own.order_by(F("pk") + 0).values_list("document", flat=True)
    elif not member.is_lead:
        document_ids = document_ids.exclude(document__in=secret_keys(member).values("document"))
    page = page_of(request, document_ids)
    context: dict[str, object] = {
        "member": member,
        "round": round_,
        "mine": counts.get(member.pk),
        "page": page,
        "rows": documents_with_assignments(round_, list(page)),
        **about_queue,
        **progress_context(round_, member, list(page)),
    }
    if (mine := counts.get(member.pk)) and round_.group:
        waiting = member.assignments.filter(status__in=UNFINISHED, round__gt=round_.pk).values("round")
        context["other_work"] = None if mine["left"] else Round.objects.filter(pk__in=waiting).first()
        later = member.assignments.filter(round__gt=round_.pk)
        context["awaits_next_text"] = round_.in_discussion and not member.is_lead and not later.exists()
        editing = Editor.objects.filter(member=member, guideline=round_.group.guideline_id)
        context["own_guideline"] = editing.values_list("guideline", flat=True).first()
    if member.is_lead:
        people = [p for p in Member.objects.filter(project=round_.project).order_by("name") if p.pk in counts]
        people.sort(key=lambda person: (-counts[person.pk]["left"], -counts[person.pk]["total"]))
        totals = Counter(dict.fromkeys(["total", "left"], free_places([round_]).get(round_.pk, 0)))
        for count in counts.values():
            totals.update(count)
        context |= {
            "counts": counts,
            "people": Paginator(people, ANNOTATORS_A_PAGE).get_page(request.GET.get("people")),
            "totals": totals,
            "checks_done": round_.assignments.filter(
                annotator__in=list(counts), status=Status.SCORED
            ).count(),
        }
    return render(request, "annotation/round.html", context)


@require_POST
def open_discussion(request: HttpRequest, round_id: int) -> HttpResponse:
    round_, _ = access_round(request.user, round_id, lead=True)
    rounds.open_discussion(round_)
    messages.success(request, "The round is open for discussion. Annotators can now see each other's work.")
    return redirect(round_)
