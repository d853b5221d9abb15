from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from common.forms import refusals_shown_on
from guidelines.actions import current_draft, parse_scheme, publish_draft, save_draft
from guidelines.forms import DraftForm
from guidelines.queries import latest_version, published_versions
from guidelines.scheme import COLORS
from projects.access import access_project


def guideline(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id)
    if latest := latest_version(member.project):
        return redirect(latest)
    if member.is_lead:
        return redirect("draft", project_id)
    return render(request, "guidelines/version.html", {"member": member})


def version(request: HttpRequest, project_id: int, number: int) -> HttpResponse:
    member = access_project(request.user, project_id)
    versions = published_versions(member.project)
    context = {
        "member": member,
        "version": get_object_or_404(versions, number=number),
        "versions": versions.defer("instructions", "scheme_data").reverse(),
    }
    return render(request, "guidelines/version.html", context)


def draft(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id, lead=True)
    current = current_draft(member.project)
    initial = {
        "instructions": current.instructions,
        "change_note": current.change_note,
        "scheme": current.scheme.model_dump(),
    }
    form = DraftForm(request.POST or None, initial=initial)
    base = request.POST.get("base", current.stamp)
    if form.is_valid():
        with refusals_shown_on(form):
            given = form.cleaned_data | {"scheme": parse_scheme(form.cleaned_data["scheme"])}
            # From here on any conflict has been shown, so the next save may go ahead.
            base = current.stamp
            current = save_draft(member.project, **given)
            base = current.stamp
            if "publish" not in request.POST:
                messages.success(request, "The draft is saved.")
                return redirect("draft", project_id)
            published = publish_draft(member.project, member, base=current.stamp)
            messages.success(request, f"{published} is published. Open a round to annotate with it.")
            return redirect(published)
    context = {"member": member, "draft": current, "form": form, "base": base, "colors": COLORS}
    return render(request, "guidelines/draft.html", context)
