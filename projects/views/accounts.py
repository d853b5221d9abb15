from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.forms import refusals_shown_on
from projects.actions.accounts import create_first_account
from projects.actions.invitations import accept_invitation, find_invitation
from projects.forms import AccountForm, SignInForm
from projects.models import User


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not User.objects.exists():
            return redirect("first-account")
        return super().get(request, *args, **kwargs)


@login_not_required
def first_account(request: HttpRequest) -> HttpResponse:
    if User.objects.exists():
        return redirect("home")
    form = AccountForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            login(request, create_first_account(form.save(commit=False)))
            return redirect("home")
    return render(request, "accounts/first_account.html", {"form": form})


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = find_invitation(token)
    if isinstance(request.user, User):
        if request.method == "POST":
            return redirect(accept_invitation(invitation, request.user).project)
        return render(request, "accounts/join.html", {"invitation": invitation})
    form = AccountForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            member = accept_invitation(invitation, form.save(commit=False))
            login(request, member.user)
            return redirect(member.project)
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})
