"""One's own account."""

from typing import cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from projects.actions.accounts import create_token
from projects.forms import TokenForm
from projects.models import User


def account(request: HttpRequest) -> HttpResponse:
    user, secret = cast(User, request.user), None
    if (revoked := request.POST.get("revoke", "")).isdecimal():
        user.tokens.filter(pk=revoked).delete()
        return redirect("account")
    form = TokenForm(request.POST or None)
    if form.is_valid():
        secret, form = create_token(user, form.cleaned_data["name"]), TokenForm()
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("pk")}
    return render(request, "accounts/account.html", context)
