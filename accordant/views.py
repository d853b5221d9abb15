"""The pages that draw on every app."""

import sys
from typing import cast

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views import defaults
from django.views.decorators.http import require_POST

from agreement.overview import entries, for_lead
from common.api import error_body
from common.errors import Refusal
from common.limit_words import why_too_large
from common.middleware import explanation, outage_response
from guidelines.queries import latest_version
from jobs.queue import workers_alive
from projects.access import access_project
from projects.models import User


def overview(request: HttpRequest, project_id: int) -> HttpResponse:
    member = access_project(request.user, project_id)
    project = member.project
    listed = entries(member)
    context = {"member": member, "entries": listed}
    if member.is_lead:
        context |= (for_lead(member, listed) if listed else {}) | {
            "workers_alive": workers_alive(),
            "has_documents": project.documents.exists(),
            "has_team": project.members.count() > 1,
            "latest_version": latest_version(project),
        }
    return render(request, "projects/overview.html", context)


@require_POST
def add_demo(request: HttpRequest) -> HttpResponse:
    from accordant.demo import create_demo

    return redirect(create_demo(cast(User, request.user)))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = why_too_large(exception)
    return (reason and explanation(request, Refusal(reason))) or defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(error_body("not_found", "There is nothing at this address.", []), status=404)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    # An error in middleware, such as in reading the session, comes straight here.
    if response := outage_response(request, sys.exception()):
        return response
    if request.path.startswith("/api/"):
        return JsonResponse(error_body("server_error", "The server could not do that.", []), status=500)
    return defaults.server_error(request)
