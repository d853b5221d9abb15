from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField

from projects.models import NAME_LENGTH, Role, User


class AccountForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        help_texts = {"username": "Your team sees this name. Letters, digits and . - _ @, with no spaces."}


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


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        choices=[(Role.ANNOTATOR, "Annotator"), (Role.LEAD, "Lead")],
        help_text="A lead can annotate too, and also edits the guideline, opens rounds and reads reports.",
    )
    note = forms.CharField(
        label="For whom", required=False, max_length=NAME_LENGTH, help_text="Optional. A reminder for you."
    )
    member = forms.IntegerField(required=False, widget=forms.HiddenInput)
