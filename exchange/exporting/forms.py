from typing import Any

from django import forms

from common.forms import offer
from curation.gold import Rule
from projects.models import Project


class ExportForm(forms.Form):
    labels = forms.ChoiceField(
        label="What to download",
        widget=forms.RadioSelect,
        initial="all",
        choices=[
            ("all", "Every submission, with its annotator, round and guideline version"),
            *Rule.choices,
        ],
    )
    round: forms.Field = forms.ModelChoiceField(None, required=False, empty_label="All rounds")

    def __init__(self, project: Project, *args: Any) -> None:
        super().__init__(*args)
        offer(self, "round", project.rounds.all())
