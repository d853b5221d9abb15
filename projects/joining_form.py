"""The one form behind a class link, for those who are new and those who come back."""

import regex
from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import (
    UserAttributeSimilarityValidator,
    get_default_password_validators,
    validate_password,
)
from django.http import HttpRequest

from common.errors import Refusal
from projects.access import memberships
from projects.actions.seats import free_name, new_account
from projects.credentials import account_with, accounts_called, refuse_if_passwords_are_off
from projects.models import ClassLink, User
from projects.names import LONGEST_NAME, folded, tidied


class JoiningForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=LONGEST_NAME,
        widget=forms.TextInput(
            {"autocomplete": "username", "autocapitalize": "words", "dir": "auto"}
            | {"autocorrect": "off", "spellcheck": "false"}
        ),
    )
    password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}, render_value=True)
    )
    # The page offers this name, such as "Anna 2", to someone whose own is in the project already.
    offered_name: str | None = None

    def __init__(self, request: HttpRequest, link: ClassLink, *, is_open: bool) -> None:
        super().__init__(request.POST or None)
        self.request, self.project, self.is_open = request, link.project, is_open
        # A phone's keyboard would draw everyone past the provider's button.
        self.fields["name"].widget.attrs["autofocus"] = not settings.OIDC_PROVIDER
        if is_open:
            self.fields["password"].help_text = (
                "Make one up, of 8 characters or more. "
                "With your name, it brings you back to your work on any device."
            )

    def clean_name(self) -> str:
        name = tidied(self.cleaned_data["name"])
        if not any(map(str.isalnum, folded(name))) or regex.search(r"\p{Cc}", name):
            raise forms.ValidationError("Write your name in letters, as the others know you.")
        return name

    def account(self) -> tuple[User, list[User]]:
        """The account with this name and password, or a new and unsaved one, and all accounts of the name."""
        refuse_if_passwords_are_off()
        name, password = self.cleaned_data["name"], self.cleaned_data["password"]
        # Members are read first, so that a seat which a double click took is seen with its account.
        free = free_name(self.project, name)
        # Should two accounts have the same password too, the one with a seat here is meant.
        accounts = sorted(accounts_called(name), key=lambda account: not self._has_seat(account))
        # A name that no account has is no guess, so a class at one address uses up no allowance.
        if accounts and (known := account_with(self.request, name, password, accounts)):
            return known, accounts
        if not self.is_open:
            raise Refusal(
                "No seat has this name and password. Try again, or ask whoever leads the class for help."
            )
        if free != name:
            self.offered_name = free
            if "namesake" not in self.data:
                raise Refusal(
                    f"“{name}” is in this class already, and this is not their password. If that is you, "
                    "try again, or ask whoever leads the class for a new password."
                )
        validators = [*get_default_password_validators(), UserAttributeSimilarityValidator(["name"])]
        try:
            validate_password(password, User(name=name), validators)
        except forms.ValidationError as error:
            raise Refusal("Choose another password.", error.messages) from None
        return new_account(name, password), accounts

    def _has_seat(self, account: User) -> bool:
        return memberships(account).filter(project=self.project).exists()
