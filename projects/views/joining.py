"""The page behind an invitation link."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.errors import Refusal
from common.forms import refusals_shown_on
from projects.access import memberships
from projects.actions.invitations import accept_invitation, find_invitation, used_invitation
from projects.forms import AccountForm, SignInForm
from projects.models import Invitation
from projects.single_sign_on.newcomers import visitor


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    try:
        page = _join(request, find_invitation(token))
    except Refusal:
        if joined := _already_joined(request, token):
            return joined
        raise
    # A form that is sent twice can also fail because its first sending took the name.
    return (page.status_code == 200 and _already_joined(request, token)) or page


def _join(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    if user := visitor(request):
        if request.method == "POST":
            member = accept_invitation(invitation, user)
            if not request.user.is_authenticated:
                login(request, user)
            return redirect(member.project)
        return render(request, "accounts/join.html", {"invitation": invitation, "visitor": user})
    form = AccountForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            member = accept_invitation(invitation, form.save(commit=False))
            login(request, member.user)
            return redirect(member.project)
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


def _already_joined(request: HttpRequest, token: str) -> HttpResponse | None:
    """A used link leads a member to the project. After a double click, it signs them in too."""
    if not (invitation := used_invitation(token)):
        return None
    user = request.user
    if not user.is_authenticated and "password1" in request.POST:
        # The sign-in form counts a wrong password as a guess.
        given = {"username": request.POST.get("username"), "password": request.POST["password1"]}
        if (form := SignInForm(request, given)).is_valid():
            user = form.get_user()
    if not (member := memberships(user).filter(project=invitation.project_id).first()):
        return None
    if not request.user.is_authenticated:
        login(request, member.user)
    return redirect(member.project)
