from typing import Any, cast

from django import forms

from exchange.archive.restoring import Contents, name_for
from projects.models import NAME_LENGTH


class ArchiveForm(forms.Form):
    file = forms.FileField(label="Archive", widget=forms.FileInput(attrs={"accept": ".zip"}))


class RestoreForm(forms.Form):
    name = forms.CharField(label="Name of the new project", max_length=NAME_LENGTH)
    seat = forms.ChoiceField(
        label="Who are you in this project?",
        required=False,
        widget=forms.RadioSelect,
        help_text="If you were one of its leads, choose your name, and your annotations and comments are "
        "yours again. You can invite everyone else to their old seats from the People page.",
    )

    def __init__(self, contents: Contents, username: str, data: Any) -> None:
        seat = username if username in contents["leads"] else ""
        super().__init__(data, initial={"name": name_for(contents), "seat": seat})
        seats = [(lead, lead) for lead in contents["leads"]]
        cast(forms.ChoiceField, self.fields["seat"]).choices = [*seats, ("", "A new lead")]
        if not seats:
            del self.fields["seat"]
