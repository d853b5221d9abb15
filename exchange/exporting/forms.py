from typing import Any, cast

from django import forms

from exchange.exporting.export import Export
from exchange.exporting.options import ALL, FORMATS, LABELS, LARGEST_SEED, Options
from exchange.exporting.selection import Selection
from guidelines.queries import published_versions
from projects.models import Member


class ExportForm(forms.Form):
    labels = forms.ChoiceField(
        label="What to download",
        widget=forms.RadioSelect,
        initial=ALL,
        choices=[LABELS[0], ("Training data, with disagreements decided by a rule", LABELS[1:])],
    )
    round = forms.TypedMultipleChoiceField(
        coerce=int,
        label="Rounds",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, all of them.",
    )
    format = forms.ChoiceField(choices=FORMATS.items(), required=False)
    pseudonymise = forms.BooleanField(
        label="Replace annotators' names with pseudonyms",
        required=False,
        help_text="Rounds are numbered too, since one may be named after a person.",
    )
    version = forms.TypedChoiceField(
        label="Guideline version",
        coerce=int,
        empty_value=None,
        required=False,
        help_text="Gold from other versions follows renames and merges. What no longer fits is left out.",
    )
    split = forms.CharField(
        label="Train, dev and test split",
        required=False,
        max_length=50,
        help_text="Percentages, such as 80/10/10. Each split gets its share of every label.",
    )
    group_by = forms.CharField(
        label="Keep together",
        required=False,
        widget=forms.Select,
        help_text="Documents that share this metadata, such as their author, go in one split.",
    )
    seed = forms.IntegerField(
        min_value=0,
        max_value=LARGEST_SEED,
        initial=0,
        required=False,
        help_text="The same seed gives the same split of the same gold.",
    )

    def __init__(self, reader: Member, *args: Any) -> None:
        super().__init__(*args)
        self._reader = reader
        self._rounds = reader.project.rounds.in_bulk()
        cast(forms.ChoiceField, self.fields["round"]).choices = [
            (pk, r.name) for pk, r in self._rounds.items()
        ]
        numbers = published_versions(reader.project).values_list("number", flat=True)
        versions = [("", "The latest with submissions"), *((n, f"Version {n}") for n in numbers)]
        cast(forms.ChoiceField, self.fields["version"]).choices = versions

    def group_by_field(self) -> forms.BoundField:
        """With its choices, which only the page needs, and not each count."""
        keys = Selection(self._reader.project, reader=self._reader).common_meta_keys()
        self.fields["group_by"].widget.choices = [
            ("", "Only copies of a text"),
            *((key, key) for key in keys),
        ]
        return self["group_by"]

    def export(self) -> Export:
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        rounds = [self._rounds[pk] for pk in chosen.pop("round", [])]
        return Export(Selection(self._reader.project, rounds, self._reader), Options(**chosen))
