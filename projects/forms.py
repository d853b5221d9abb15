from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, cast

from django import forms
from django.contrib.auth.forms import (
    AuthenticationForm,
    BaseUserCreationForm,
    PasswordResetForm,
    UsernameField,
)
from django.http import HttpRequest, QueryDict
from django.utils import timezone

from common.errors import Refusal
from projects.actions.class_links import MOST_SEATS
from projects.credentials import account_with, accounts_called, refuse_if_passwords_are_off
from projects.models import NAME_LENGTH, Project, Role, User, Verb
from projects.thresholds import CUSTOMARY, HIGHEST, LOWEST


class AccountForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": "Your team sees this name. Letters, digits and . - _ @, with no spaces."}

    def clean(self) -> dict[str, Any] | None:
        refuse_if_passwords_are_off()
        return super().clean()


class SignInForm(AuthenticationForm):
    username = UsernameField(label="Name or username", widget=forms.TextInput({"autofocus": True}))

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        name, password = self.cleaned_data["username"], self.cleaned_data["password"]
        try:
            user = account_with(cast(HttpRequest, self.request), name, password, list(accounts_called(name)))
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None
        if user is None:
            raise self.get_invalid_login_error()
        self.user_cache = user
        return self.cleaned_data


class ForgottenForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[User]:
        return iter(User.objects.filter(email__iexact=email))


class EmailForm(forms.ModelForm):
    current = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)

    class Meta:
        model = User
        fields = ["email"]
        labels = {"email": "Mail address"}
        help_texts = {"email": "Used only to send you a link if you forget your password."}

    def clean_current(self) -> None:
        if not self.instance.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("That is not your password.")


class LogFilterForm(forms.Form):
    verb = forms.ChoiceField(label="Show", required=False, choices=[("", "Everything"), *Verb.choices])


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=NAME_LENGTH)


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, widget=forms.TextInput({"autofocus": True}))
    description = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text="Optional. Everyone in the project sees it.",
    )

    def __init__(self, data: QueryDict | None, project: Project | None = None) -> None:
        initial = {"name": project.name, "description": project.description} if project else None
        super().__init__(data, initial=initial)
        self.fields["description"].widget.attrs["data-keep"] = f"project-{project.pk if project else 'new'}"


class SettingsForm(ProjectForm):
    threshold = forms.FloatField(
        label="Agreement that is enough",
        required=False,
        widget=forms.NumberInput({"min": LOWEST, "max": HIGHEST, "step": "0.001"}),
        help_text=f"Reports are judged against it. {CUSTOMARY} is customary, and 0.667 will do for tentative "
        "conclusions. Choose it before you see the figures.",
    )
    allows_precedent = forms.BooleanField(
        label="Annotators can search gold for precedent",
        required=False,
        help_text="They see no names, and nothing on documents that they could still get. "
        "Precedent makes people agree more, so leave this off while you test the guideline.",
    )

    def __init__(self, data: QueryDict | None, project: Project) -> None:
        super().__init__(data, project)
        self.initial["threshold"] = project.threshold
        self.initial["allows_precedent"] = project.allows_precedent
        if not project.allows_precedent and not project.rounds.filter(revision__gt=0).exists():
            del self.fields["allows_precedent"]  # There is no gold yet.


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        choices=[(Role.ANNOTATOR, "Annotator"), (Role.LEAD, "Lead")],
        help_text="A lead can annotate too, and also edits the guideline, opens rounds and reads reports.",
    )
    note = forms.CharField(
        label="For whom", required=False, max_length=NAME_LENGTH, help_text="Optional. A reminder for you."
    )
    member = forms.IntegerField(required=False, widget=forms.HiddenInput)


class ClassLinkForm(forms.Form):
    seats = forms.IntegerField(min_value=1, max_value=MOST_SEATS)
    expires_at = forms.ChoiceField(
        label="Expires",
        required=False,
        choices=[
            ("", "As it is"),
            (1, "In an hour"),
            (24, "In a day"),
            (168, "In a week"),
            (720, "In 30 days"),
        ],
    )

    def clean_expires_at(self) -> datetime | None:
        hours = self.cleaned_data["expires_at"]
        return timezone.now() + timedelta(hours=int(hours)) if hours else None
