from django import forms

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
