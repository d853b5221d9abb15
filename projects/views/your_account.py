"""The page Your account: tokens, the password and the mail address."""

from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from projects.actions.accounts import create_token
from projects.attempts import Source, count_guess, forgive_guesses
from projects.forms import EmailForm, TokenForm
from projects.models import User


def your_account(request: HttpRequest) -> HttpResponse:
    user, secret = cast(User, request.user), None
    if (revoked := request.POST.get("revoke", "")).isdecimal():
        user.tokens.filter(pk=revoked).delete()
        return redirect("account")
    posted = {request.POST.get("action", "token"): request.POST or None}
    token = TokenForm(posted.get("token"))
    password = PasswordChangeForm(user, posted.get("password"))
    email = EmailForm(posted.get("email"), instance=user)
    password.fields["old_password"].widget.attrs.pop("autofocus")
    if token.is_valid():
        secret, token = create_token(user, token.cleaned_data["name"]), TokenForm()
    session = Source(str(request.session.session_key))
    for form in (password, email) if user.has_password else ():
        if not form.is_bound:
            continue
        count_guess(user.username, session)
        if form.is_valid():
            update_session_auth_hash(request, form.save())
            forgive_guesses(user.username, session)
            messages.success(
                request, "Saved." if form is email else "Changed. Other browsers are signed out."
            )
            return redirect("account")
    context = {
        "token_form": token,
        "password_form": password if user.has_password else None,
        "email_form": email if user.has_password and settings.SENDS_MAIL else None,
        "secret": secret,
        "tokens": user.tokens.order_by("pk"),
    }
    return render(request, "accounts/account.html", context)
