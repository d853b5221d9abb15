"""The fields by which a lead says which documents, on every form that asks."""

from collections.abc import Iterator
from typing import Any, cast

from django import forms
from django.db.models import Count, Q
from django.http import QueryDict

from annotation.meta_values import BY_MONTH, key_choices
from annotation.queries import unassigned_documents
from annotation.samples.models import ListKind
from annotation.selection import Selection, Source
from common.dates import DATE_ORDERS
from common.errors import Deleted
from common.forms import offer
from projects.models import Project

MOST_TO_PICK_FROM = 500
MOST_LISTS = 50
FOLDED = ("meta_key", "meta_values", "date_order", "leave_out_used", "leave_out_quoted")


class SelectionForm(forms.Form):
    source = forms.ChoiceField(label="Documents", widget=forms.Select({"data-reveals": "picked"}))
    picked: forms.Field = forms.ModelMultipleChoiceField(
        None, label="Pick the documents", required=False, widget=forms.CheckboxSelectMultiple
    )
    meta_key = forms.CharField(label="Only those whose", required=False, strip=False, widget=forms.Select)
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
    leave_out_used = forms.BooleanField(label="Leave out those that are in a round already", required=False)
    leave_out_quoted = forms.BooleanField(
        label="Leave out those that the guideline's examples quote", required=False
    )
    offers_sampling = True

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.project, self.keys = project, key_choices(project)
        self._offer_sources()
        # parts/field.html shows the folded fields after the last of the others.
        last = self.fields.get("picked", self.fields["source"])
        last.followed_by = "annotation/_narrowing.html"  # type: ignore[attr-defined]
        self.fields["meta_key"].widget.choices = [("", "Choose a key of the metadata…"), *self.keys]
        if any(key.endswith(BY_MONTH) for key, _ in self.keys):
            self.fields["meta_values"].help_text = "One value a line. Write a month as 2025-01."
        else:
            del self.fields["date_order"]
        if not self.keys:
            del self.fields["meta_key"], self.fields["meta_values"]

    def __iter__(self) -> Iterator[forms.BoundField]:
        return (field for field in super().__iter__() if field.name not in FOLDED)

    def folded_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in FOLDED if name in self.fields]

    def is_narrowed(self) -> bool:
        return any(field.value() for field in self.folded_fields())

    def _offer_sources(self) -> None:
        project = self.project
        total, unassigned = project.documents.count(), unassigned_documents(project).count()
        sources = [("all", f"All documents ({total:,})")]
        if 0 < unassigned < total:
            sources.insert(0, ("new", f"Those in no round yet ({unassigned:,})"))
        # Every group has the same documents, so only the round that is being rerun is listed of those.
        rerun = str(self.initial.get("source"))
        listed = Q(part_of=None) | Q(pk=rerun if rerun.isdecimal() else 0)
        sources += [(str(round_.pk), f"The same as in {round_}") for round_ in project.rounds.filter(listed)]
        sources += [
            (f"sample-{own.pk}", f"The sample “{own}” ({own.size:,})")
            for own in (project.samples.prefetch_related("strata") if self.offers_sampling else ())
        ]
        chosen = self.data.get("source") or self.initial.get("source")
        lists = project.document_lists.annotate(size=Count("entries__list")).order_by("-pk")
        for place, own in enumerate(lists):
            is_all = own.kind == ListKind.IMPORT and own.size == total
            if chosen == f"list-{own.pk}" or (place < MOST_LISTS and own.size and not is_all):
                noun = "list" if own.kind == ListKind.DOUBT else own.kind
                sources.append((f"list-{own.pk}", f"The {noun} “{own}” ({own.size:,})"))
        if total <= MOST_TO_PICK_FROM:
            sources.append(("picked", "Let me pick"))
            offer(self, "picked", project.documents.only("name", "project").order_by("id"))
        else:
            del self.fields["picked"]
        cast(forms.ChoiceField, self.fields["source"]).choices = sources

    def clean_meta_values(self) -> list[str]:
        values = [line.strip() for line in self.cleaned_data["meta_values"].splitlines() if line.strip()]
        if bool(values) != bool(self.cleaned_data.get("meta_key")):
            raise forms.ValidationError("Choose a key above and give its values here, or leave both empty.")
        return values

    def selection(self) -> Selection:
        given = self.cleaned_data
        return Selection(
            self.project,
            self._source(),
            {given["meta_key"]: given["meta_values"]} if given.get("meta_key") else {},
            leave_out_used=given["leave_out_used"] or given["source"] == "new",
            leave_out_quoted=given["leave_out_quoted"],
            date_order=given.get("date_order", ""),
        )

    def _source(self) -> Source:
        kind, _, pk = self.cleaned_data["source"].rpartition("-")
        if pk in ("all", "new"):
            return None
        if pk == "picked":
            return [document.pk for document in self.cleaned_data["picked"]]
        rows = {"": self.project.rounds, "sample": self.project.samples, "list": self.project.document_lists}
        if found := rows[kind].filter(pk=pk).first():
            return cast(Source, found)
        raise Deleted(f"The {kind or 'round'}")


def preselected(parameters: QueryDict) -> dict[str, str]:
    """The form's start for `?sample=ID` or `?list=ID`."""
    kind = "sample" if "sample" in parameters else "list"
    return {"source": f"{kind}-{parameters[kind]}"} if kind in parameters else {}
