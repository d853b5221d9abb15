"""The page and the route that delete an account. Its owner may, and so may the administrator."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accordant.leaving.actions import delete_account, obstacle_to_deleting
from common.api import checked
from common.errors import Refusal
from common.forms import refusals_shown_on
from projects.access import require_administrator
from projects.attempts import Source, count_guess, forgive_guesses
from projects.browsers import note_signed_out
from projects.models import User


class ConfirmingForm(forms.Form):
    password = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)


def deletion_page(request: HttpRequest) -> HttpResponse:
    asker = cast(User, request.user)
    account = _account(asker, request.GET.get("username", ""))
    form = (ConfirmingForm if asker.has_password else forms.Form)(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            is_own = account == asker
            _delete(asker, account, form.cleaned_data.get("password", ""))
            response = redirect("sign-in" if is_own else "all-accounts")
            if is_own:
                logout(request)
                note_signed_out(response)
            messages.success(request, "The account is deleted. Its work stays, under a pseudonym.")
            return response
    context = {"account": account, "form": form, "obstacle": obstacle_to_deleting(account)}
    return render(request, "accounts/delete.html", context)


class AccountDeletionSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(default="", help_text="Another account's, for the administrator.")
    password = serializers.CharField(default="", trim_whitespace=False, help_text="Yours, if you have one.")


class AccountDeletion(generics.GenericAPIView[Any]):
    serializer_class = AccountDeletionSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request) -> Response:
        """Delete your account for good. Its work stays in each project, under a pseudonym."""
        asker, given = cast(User, request.user), checked(AccountDeletionSerializer, request.data)
        _delete(asker, _account(asker, given["username"]), given["password"])
        return Response(status=204)


def _account(asker: User, username: str) -> User:
    if username.casefold() in ("", asker.folded_username):
        return asker
    require_administrator(asker)
    return get_object_or_404(User, folded_username=username.casefold().replace("\0", ""))


def _delete(asker: User, account: User, password: str) -> None:
    if asker.has_password:
        count_guess(asker.username, source := Source(f"deleting {asker.pk}"))
        if not asker.check_password(password):
            raise Refusal("That is not your password.")
        forgive_guesses(asker.username, source)
    delete_account(account)
