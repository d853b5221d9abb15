from statistics import multimode
from typing import Any, cast

from django import forms
from django.db.models import Q, QuerySet

from annotation.access import visible_rounds
from annotation.actions.rounds import round_names
from annotation.actions.staffing import NOTHING_TO_HAND_OVER
from annotation.given import Start, as_before, from_gold, rounds_with_spans
from annotation.models import UNFINISHED, Assignment, Flag, FlagKind, Given, Round, Status
from annotation.queries import annotators_in, assignable_members, sample_ids, team_sizes
from annotation.queue.queries import queue_of
from annotation.selection_form import FOLDED, SelectionForm
from annotation.waiting import has_unread_reply
from common.errors import Deleted
from common.forms import offer
from common.text import digest, unused_name
from guidelines.queries import all_published, latest_version
from projects.models import NAME_LENGTH, Member, Project

CHOOSE = "Choose…"
AS_BEFORE = "as-before"


class SomeDocumentsForm(SelectionForm):
    """A selection of documents, or a number of them."""

    sample = forms.IntegerField(
        label="How many of them",
        required=False,
        min_value=1,
        help_text="Leave empty for all, or give a number to draw at random.",
    )

    def document_ids(self) -> list[int]:
        return sample_ids(self.selection().document_ids(), self.cleaned_data["sample"])


class DocumentsForm(SomeDocumentsForm):
    """The name and the documents of something that is to be opened."""

    name = forms.CharField(max_length=NAME_LENGTH)
    field_order = ["name"]


class RoundForm(DocumentsForm):
    version: forms.Field = forms.ModelChoiceField(None, label="Guideline version", empty_label=None)
    annotators: forms.Field = forms.ModelMultipleChoiceField(
        None,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose who annotates. To add someone, invite them under People."},
    )
    annotators_per_document = forms.IntegerField(
        label="Annotators for each document",
        required=False,
        min_value=1,
        help_text="Leave empty for all of them. With fewer, the documents are shared out evenly. "
        "One that was in a round before keeps its annotators. Agreement needs at least two.",
    )
    given_from = forms.ChoiceField(label="Spans to start from", required=False)
    given = forms.ChoiceField(
        label="What annotators do with them", required=False, choices=Given.choices, widget=forms.RadioSelect
    )
    field_order = ["name", "version", "source", "picked", "sample", "given_from", "given"]

    def __init__(self, project: Project, *args: Any, original: Round | None = None, **kwargs: Any) -> None:
        """`original` is the round that is being rerun."""
        super().__init__(project, *args, **kwargs)
        self._original = original
        self._offer_spans()
        people, count = assignable_members(project), project.rounds.filter(part_of=None).count()
        offer(self, "version", all_published(project).defer("instructions", "scheme_data"))
        offer(self, "annotators", people)
        self.initial.setdefault("name", unused_name(f"Round {count + 1}", round_names(project.pk)))
        self.initial.setdefault("annotators", [person for person in people if not person.is_lead])

    def _offer_spans(self) -> None:
        sources = [(str(own.pk), f"The gold of {own}") for own in rounds_with_spans(self.project)]
        if self._original and self._original.given:
            sources.insert(0, (AS_BEFORE, f"The same as in {self._original}"))
            self.initial["given_from"] = AS_BEFORE
        if sources:
            cast(forms.ChoiceField, self.fields["given_from"]).choices = [("", "None"), *sources]
        else:
            del self.fields["given_from"], self.fields["given"]

    def clean_given(self) -> str:
        if self.cleaned_data.get("given_from", "").isdigit() and not self.cleaned_data["given"]:
            raise forms.ValidationError("Choose what annotators do with the spans.")
        return str(self.cleaned_data["given"])

    def document_ids(self) -> list[int]:
        """A sample is drawn from the documents that have spans to give."""
        ids, source = self.selection().document_ids(), self.cleaned_data.get("given_from", "")
        if self.cleaned_data["sample"] and source.isdigit():
            submitted = Assignment.objects.filter(round=source, status=Status.SUBMITTED)
            ids = list(set(ids).intersection(submitted.values_list("document", flat=True)))
        return sample_ids(ids, self.cleaned_data["sample"])

    def start(self, document_ids: list[int], lead: Member) -> Start | None:
        source, version = self.cleaned_data.get("given_from"), self.cleaned_data["version"]
        if not source:
            return None
        if source == AS_BEFORE and self._original:
            return as_before(self._original, version, document_ids, lead)
        if not (round_ := self.project.rounds.filter(pk=source).first()):
            raise Deleted("The round")
        return from_gold(round_, Given(self.cleaned_data["given"]), version, document_ids, lead)

    def fingerprint(self) -> str:
        """A hash of the choices that decide the given spans, which tells whether the lead has seen those."""
        deciding = ("version", "source", "picked", "sample", "given_from", "given", *FOLDED)
        return digest(repr([self[name].data for name in deciding if name in self.fields]))

    def rerun_of(self) -> Round | None:
        source = self.cleaned_data["source"]
        return self.project.rounds.filter(pk=source).first() if source.isdigit() else None


def rerun_of(round_: Round) -> dict[str, Any]:
    """What `RoundForm` starts from to give a round's documents to its annotators again."""
    people = list(assignable_members(round_.project).filter(pk__in=annotators_in(round_)))
    sizes = team_sizes(round_)
    is_shared_out = any(size < len(people) for size in sizes)
    return {
        "name": unused_name(f"{round_.name[:130]} again", round_names(round_.project_id)),
        "version": latest_version(round_.project, round_.version.guideline),
        "source": str(round_.pk),
        "annotators": people,
        "annotators_per_document": min(max(multimode(sizes)), len(people)) if is_shared_out else None,
    }


class RoundNameForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)


class NewcomerForm(forms.Form):
    annotator: forms.Field = forms.ModelChoiceField(None, empty_label=CHOOSE)

    def __init__(self, round_: Round, *args: Any) -> None:
        super().__init__(*args)
        offer(self, "annotator", assignable_members(round_.project))


class GiveBackForm(forms.Form):
    annotator: forms.Field = forms.ModelChoiceField(None, label="To", empty_label=None)

    def __init__(self, round_: Round, data: Any = None) -> None:
        super().__init__(data, auto_id="give_back_%s")
        withdrawn = round_.assignments.filter(status=Status.WITHDRAWN).values("annotator")
        offer(self, "annotator", assignable_members(round_.project).filter(pk__in=withdrawn))


class HandOverForm(forms.Form):
    giver: forms.Field = forms.ModelChoiceField(
        None, label="From", empty_label=CHOOSE, error_messages={"invalid_choice": NOTHING_TO_HAND_OVER}
    )
    taker = forms.ChoiceField(label="To", error_messages={"required": "Choose who takes them, or Nobody."})

    def __init__(self, round_: Round, *args: Any) -> None:
        super().__init__(*args)
        unfinished = round_.assignments.filter(status__in=UNFINISHED).values("annotator")
        offer(self, "giver", round_.project.members.filter(pk__in=unfinished).order_by("name"))
        takers = [] if queue_of(round_) else assignable_members(round_.project)
        self._takers = {str(member.pk): member for member in takers}
        choices = [("", CHOOSE), *((pk, m.name) for pk, m in self._takers.items()), ("nobody", "Nobody")]
        cast(forms.ChoiceField, self.fields["taker"]).choices = choices

    def clean_taker(self) -> Member | None:
        return self._takers.get(self.cleaned_data["taker"])


class FlagFilterForm(forms.Form):
    state = forms.ChoiceField(label="Show", required=False, choices=[("", "Open"), ("settled", "Settled")])
    kind = forms.ChoiceField(required=False, choices=[("", "All"), *FlagKind.choices])
    round: forms.Field = forms.ModelChoiceField(None, required=False, empty_label="All")

    def __init__(self, member: Member, *args: Any) -> None:
        super().__init__(*args)
        offer(
            self,
            "round",
            visible_rounds(member) | Round.with_training.filter(~Q(purpose=""), project=member.project),
        )

    def filtered(self, flags: QuerySet[Flag], member: Member) -> QuerySet[Flag]:
        """A settled flag stays in its annotator's list of open ones until they have read the reply."""
        given = self.cleaned_data if self.is_valid() else {}
        lookups = {"kind": given.get("kind"), "assignment__round": given.get("round")}
        if given.get("state"):
            flags = flags.exclude(resolved_at=None)
        else:
            flags = flags.filter(Q(resolved_at=None) | has_unread_reply(member))
        return flags.filter(**{lookup: value for lookup, value in lookups.items() if value})
