"""The sign-in page, and the page that makes the first account."""

from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.forms import refusals_shown_on
from projects.actions.accounts import create_first_account
from projects.forms import AccountForm, SignInForm
from projects.models import User
from projects.single_sign_on.newcomers import visitor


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
    if user := visitor(request):
        if request.method == "POST":
            login(request, create_first_account(user))
            return redirect("home")
        return render(request, "accounts/first_account.html", {"visitor": user})
    form = AccountForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            login(request, create_first_account(form.save(commit=False)))
            return redirect("home")
    return render(request, "accounts/first_account.html", {"form": form})
