"""The draft's editor and its live preview."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from common.errors import Conflict
from common.forms import refusals_shown_on
from guidelines.actions import current_draft, imagined_draft, parse_scheme, publish_draft, save_draft
from guidelines.checklist import checklist
from guidelines.diffs import diff
from guidelines.forms import DraftForm
from guidelines.loose_ends import loose_ends
from guidelines.models import GuidelineVersion
from guidelines.queries import latest_version
from guidelines.scheme import COLORS
from projects.access import access_project

# Tells the next page that the browser can forget its copy of the unsaved draft.
SAVED = "draft-saved"


def draft(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    current = current_draft(member.project)
    initial = {
        "instructions": current.instructions,
        "change_note": current.change_note,
        "scheme": current.scheme.model_dump(),
        "ticked": current.ticked,
    }
    form = DraftForm(request.POST or None, initial=initial)
    base = request.POST.get("base", current.stamp)
    latest, overwritten = latest_version(member.project), None
    if form.is_valid():
        with refusals_shown_on(form):
            content = _content(form)
            try:
                current = save_draft(member.project, **content, base=base)
            except Conflict:
                # The conflict is now shown, so the next save may go ahead.
                base = current.stamp
                overwritten = diff(current, imagined_draft(member.project, **content))
                raise
            base = current.stamp
            if "publish" not in request.POST:
                messages.success(request, "The draft is saved.", SAVED)
                return redirect("draft", project_id)
            published = publish_draft(member.project, member, base=base)
            messages.success(request, f"{published} is published. Open a round to annotate with it.", SAVED)
            if latest and (left := loose_ends(latest, published)):
                messages.warning(request, " ".join(["Left for the next version to mend:", *left]))
            return redirect(published)
    context = {
        "member": member,
        "form": form,
        "base": base,
        "overwritten": overwritten,
        "colors": COLORS,
        "published_categories": latest.scheme.carried_forward().model_dump()["categories"] if latest else [],
    }
    return render(request, "guidelines/draft.html", context | _previewed(current))


@require_POST
def preview(request: HttpRequest, project_id: int) -> HttpResponse:
    """The parts of the editor's page that follow what is typed."""
    member = access_project(request.user, project_id, lead=True)
    form = DraftForm(request.POST)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with refusals_shown_on(form):
            context |= _previewed(imagined_draft(member.project, **_content(form)))
    return render(request, "guidelines/preview.html", context)


def _content(form: DraftForm) -> dict[str, Any]:
    content = {name: form.cleaned_data[name] for name in ("instructions", "change_note", "ticked")}
    return content | {"scheme": parse_scheme(form.cleaned_data["scheme"])}


def _previewed(version: GuidelineVersion) -> dict[str, Any]:
    latest = latest_version(version.project)
    findings = checklist(version.scheme, version.ticked)
    return {
        "draft": version,
        "diff": diff(latest, version) if latest else None,
        "loose_ends": loose_ends(latest, version) if latest else [],
        "findings": findings,
        "open_points": sum(finding.state == "open" for finding in findings),
    }
