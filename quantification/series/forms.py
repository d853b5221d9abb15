from typing import Any, cast

from django import forms

from annotation.meta_values import BY_MONTH, key_choices
from annotation.queries import assignable_members
from common.dates import DATE_ORDERS, PERIODS
from common.errors import Deleted
from common.forms import offer
from curation.gold import OFFERED_RULES, Rule
from projects.models import Member, Project
from quantification.forms import hide_if_only_choice
from quantification.models import Series, SeriesModel, Study
from quantification.series.actions import Model
from quantification.series.population import keys_in, keys_with_numbers
from quantification.series.queries import models_of, runs_to_guess_with
from quantification.series.terms import Terms, subjects_of

MOST_MODELS = 30  # of each kind


def _shrink() -> forms.BooleanField:
    return forms.BooleanField(
        label="Let small groups borrow strength",
        required=False,
        help_text="Pulls each group’s correction toward the common one. The intervals are narrower, but hold "
        "on average over the groups, not for each.",
    )


class WithModel(forms.Form):
    model = forms.ChoiceField(label="Guesses from", required=False)
    weights = forms.ChoiceField(
        label="Weigh each text by",
        required=False,
        help_text="For shares of a total, such as reach, and not of texts. It takes a coded sample.",
    )

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.project = project
        studies = project.studies.filter(result__isnull=False).defer("quantifier", "result", "learnt_from")
        choices = [
            *((f"study-{own.pk}", f"{own}: {SeriesModel.of(own).name}") for own in studies[:MOST_MODELS]),
            *(
                (f"run-{own.pk}", f"{own}, run of {own.created_at.day} {own.created_at:%b %Y}")
                for own in runs_to_guess_with(project.pk)[:MOST_MODELS]
            ),
        ]
        self.set_choices("model", [("", "No model: the coded sample alone"), *choices])
        if not choices:
            del self.fields["model"]

    def offer_weights(self, keys: list[str]) -> None:
        self.set_choices("weights", [("", "Nothing"), *((key, key) for key in dict.fromkeys(keys))])
        field = self.fields.pop("weights")
        if keys:
            self.fields["weights"] = field

    def set_choices(self, name: str, choices: list[tuple[str, str]]) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = choices

    def chosen_model(self) -> Model:
        if not (chosen := self.cleaned_data.get("model")):
            return None
        kind, _, pk = chosen.partition("-")
        rows = Study.objects if kind == "study" else runs_to_guess_with(self.project.pk)
        if not (found := rows.filter(pk=pk).first()):
            raise Deleted("The model")
        return cast(Model, found)


class SeriesForm(WithModel):
    subject = forms.ChoiceField(label="What to count")
    by = forms.ChoiceField(label="Group by", required=False)
    then_by = forms.ChoiceField(label="And by", required=False)
    meta_key = forms.ChoiceField(label="Only the documents whose", required=False)
    meta_values = forms.CharField(
        label="Is one of",
        required=False,
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
        help_text="One value a line.",
    )
    date_order = forms.ChoiceField(
        label="Order of dates such as 01/02/2025",
        required=False,
        choices=[("", "Tell it from the dates"), *((order, order.capitalize()) for order in DATE_ORDERS)],
    )
    rule = forms.ChoiceField(
        label="Which labels are gold", choices=OFFERED_RULES, initial=Rule.MAJORITY, widget=forms.RadioSelect
    )
    shrink = _shrink()
    MAIN = ("subject", "by", "then_by", "model")
    field_order = list(MAIN)

    def __init__(self, lead: Member, *args: Any, **kwargs: Any) -> None:
        super().__init__(lead.project, *args, **kwargs)
        self.subjects = subjects_of(lead.project)
        self.offer_weights(keys_with_numbers(lead.project))
        self.set_choices("subject", [(id_, terms[0].name) for id_, terms in self.subjects.items()])
        hide_if_only_choice(self, "subject")
        keys, groupings = key_choices(lead.project), [("", "Nothing")]
        for key, words in keys:
            field = key.removesuffix(BY_MONTH)
            groupings += (
                [(f"{field}:{p}", f"{field}, by {p}") for p in PERIODS] if field != key else [(key, words)]
            )
        self.set_choices("by", groupings)
        self.set_choices("then_by", groupings)
        self.set_choices("meta_key", [("", "Choose a key of the metadata…"), *keys])
        dated = [key for key, _ in keys if key.endswith(BY_MONTH)]
        self.initial.setdefault("model", self._newest_model())
        self.initial.setdefault("by", dated[0] if dated else "")
        unneeded = ["by", "meta_key", "meta_values", "shrink"] * (not keys)
        unneeded += ["then_by"] * (len(keys) - len(dated) < 2) + ["date_order"] * (not dated)
        for name in unneeded:
            del self.fields[name]

    def _newest_model(self) -> str:
        """The newest run on what is counted at first, or else the newest quantifier for it."""
        subject = self.initial.get("subject") or next(iter(self.subjects), "")
        for run in runs_to_guess_with(self.project.pk).select_related("version")[:MOST_MODELS]:
            if (
                subject
                and Terms(run.version, subject).labels
                and run.predictions.filter(work__isnull=False).exists()
            ):
                return f"run-{run.pk}"
        studies = self.project.studies.filter(result__isnull=False, subject=subject)
        return next((f"study-{pk}" for pk in studies.values_list("pk", flat=True)[:1]), "")

    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name in self.MAIN]

    def more_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.MAIN]

    def clean_meta_values(self) -> list[str]:
        values = [line.strip() for line in self.cleaned_data["meta_values"].splitlines() if line.strip()]
        if bool(values) != bool(self.cleaned_data.get("meta_key")):
            raise forms.ValidationError("Choose a key above and give its values here, or leave both empty.")
        return values

    def chosen(self) -> dict[str, Any]:
        given = self.cleaned_data
        return {
            "subject": given["subject"],
            "by": [key for name in ("by", "then_by") if (key := given.get(name))],
            "meta": {given["meta_key"]: given["meta_values"]} if given.get("meta_key") else {},
            "rule": given["rule"],
            "model": self.chosen_model(),
            "options": {name: given[name] for name in ("date_order", "shrink", "weights") if given.get(name)},
        }


class ChangeForm(WithModel):
    restate = forms.BooleanField(
        label="Use it for the earlier periods too",
        required=False,
        help_text="Otherwise they keep their model and figures. The chart marks the change.",
    )
    shrink = _shrink()

    def __init__(self, series: Series, *args: Any) -> None:
        super().__init__(series.project, *args)
        present, keys = models_of(series)[-1], keys_in(series.by)
        model = f"study-{present.study_id}" if present.study_id else f"run-{present.run_id}"
        if (present.study or present.run) and model not in dict(offered := self.fields["model"].choices):  # type: ignore[attr-defined]
            self.set_choices("model", [*offered, (model, present.name)])
        self.initial = {"model": model, "shrink": series.options.get("shrink")}
        self.initial["weights"] = used = series.options.get("weights", "")
        self.offer_weights([used] * bool(used) + (keys_with_numbers(series.project) if keys else []))
        if "model" not in self.fields or not any(key.period for key in keys):
            del self.fields["restate"]
        if not keys:
            del self.fields["shrink"]


class CodingForm(forms.Form):
    size = forms.IntegerField(label="Texts to code", min_value=1)
    annotators: forms.Field = forms.ModelMultipleChoiceField(
        None,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose who annotates. To add someone, invite them under People."},
    )
    annotators_per_document = forms.IntegerField(
        label="Annotators for each text",
        required=False,
        min_value=1,
        help_text="Leave empty for all of them.",
    )

    def __init__(self, project: Project, advised: int, *args: Any) -> None:
        super().__init__(*args)
        offer(self, "annotators", people := assignable_members(project))
        self.initial = {"size": advised, "annotators": [own for own in people if not own.is_lead]}
        if len(people) == 1:
            self.initial["annotators"] = list(people)
            del self.fields["annotators_per_document"]
