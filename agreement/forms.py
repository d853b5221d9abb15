from typing import Any

from django import forms

from agreement.measures.parameters import MAX_WEIGHT, PARAMETERS, Parameter


def _field(parameter: Parameter) -> forms.Field:
    words: dict[str, Any] = {"label": parameter.title, "help_text": parameter.help}
    if parameter.choices:
        return forms.ChoiceField(choices=parameter.choices, **words)
    if parameter.kind is bool:
        return forms.BooleanField(required=False, **words)
    if parameter.kind is int:
        return forms.IntegerField(**words)
    return forms.FloatField(min_value=0, max_value=MAX_WEIGHT, **words)


class ParametersForm(forms.Form):
    all_rounds = forms.BooleanField(
        label="Use these settings for all rounds",
        required=False,
        initial=True,
        help_text="Gamma can only be compared between rounds that have the same settings.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields = {name: _field(own) for name, own in PARAMETERS.items()} | self.fields

    def parameters(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in PARAMETERS}


class StampForm(forms.Form):
    round = forms.IntegerField(required=False)


class TableFilterForm(forms.Form):
    name = forms.CharField(label="Name contains", required=False, max_length=150)
