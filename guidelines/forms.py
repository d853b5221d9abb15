from typing import Any

from django import forms

from guidelines.checklist import POINTS
from guidelines.ratings import CRITERIA, SCALE

MOST_INSTRUCTIONS = 500_000


class DraftForm(forms.Form):
    instructions = forms.CharField(
        required=False,
        max_length=MOST_INSTRUCTIONS,
        widget=forms.Textarea({"rows": 14, "dir": "auto"}),
        help_text="Markdown: # Heading, **bold**, *italic*, - list.",
    )
    change_note = forms.CharField(
        label="What changed, and why",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Shown beside this version, and to annotators.",
    )
    scheme = forms.JSONField(widget=forms.HiddenInput)
    base = forms.CharField(widget=forms.HiddenInput)
    ticked = forms.MultipleChoiceField(
        required=False, choices=[(point.id, point.title) for point in POINTS if point.is_ticked_by_hand]
    )


class RatingForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for criterion in CRITERIA:
            self.fields[criterion.field] = forms.TypedChoiceField(
                label=criterion.title,
                help_text=criterion.question,
                choices=[(step, step) for step in SCALE],
                coerce=int,
                widget=forms.RadioSelect,
            )
