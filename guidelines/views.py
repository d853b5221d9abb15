"""Reading, comparing and rating published versions."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from guidelines.actions import rate_version
from guidelines.diffs import diff
from guidelines.forms import RatingForm
from guidelines.queries import latest_version, published_versions, rating_summaries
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
    shown = get_object_or_404(versions, number=number)
    own_rating = shown.ratings.filter(member=member).values().first()
    form = RatingForm(request.POST if request.method == "POST" else None, initial=own_rating)
    if form.is_valid():
        rate_version(shown, member, **form.cleaned_data)
        messages.success(request, "Your rating is saved.")
        return redirect(shown)
    context = {
        "member": member,
        "version": shown,
        "versions": versions.defer("instructions", "scheme_data").reverse(),
        "summaries": rating_summaries(member.project),
        "form": form,
        "has_rated": own_rating is not None,
    }
    return render(request, "guidelines/version.html", context)


def changes(request: HttpRequest, project_id: int) -> HttpResponse:
    """`to` is by default the latest version, and `from` the one before it."""
    member = access_project(request.user, project_id)
    versions = published_versions(member.project)
    numbers = list(versions.values_list("number", flat=True))
    context = {"member": member, "numbers": numbers}
    if len(numbers) > 1:
        last = _asked_number(request, "to", numbers, numbers[-1])
        first = _asked_number(request, "from", numbers, max(last - 1, numbers[0]))
        old, new = (versions.get(number=number) for number in sorted([first, last]))
        return render(request, "guidelines/changes.html", context | {"diff": diff(old, new)})
    return render(request, "guidelines/changes.html", context)


def _asked_number(request: HttpRequest, name: str, numbers: list[int], default: int) -> int:
    asked = request.GET.get(name, str(default))
    if asked not in map(str, numbers):
        raise Http404("There is no such version of the guideline.")
    return int(asked)
