"""The administrator's page, All accounts."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from common.pages import page_of
from projects.access import require_administrator
from projects.actions.accounts import make_administrator
from projects.actions.passwords import reset_path
from projects.models import Event, User


def all_accounts(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    if "administrator" in request.POST:
        successor = get_object_or_404(User, username=request.POST["administrator"].replace("\0", ""))
        make_administrator(successor)
        messages.success(request, f"{successor} is now the administrator.")
        return redirect("home")
    context: dict[str, Any] = {
        "page": page_of(request, User.objects.order_by("folded_username")),
        "deletions": Event.objects.filter(project=None).reverse()[:50],
    }
    if "account" in request.POST:
        owner = get_object_or_404(User, username=request.POST["account"].replace("\0", ""))
        context |= {"owner": owner, "link": request.build_absolute_uri(reset_path(owner))}
    return render(request, "accounts/all.html", context)
