"""The query parameters of the browser. Reports link to it with them, so their names are an interface."""

from typing import Any, cast

from django import forms
from django.db import connection
from django.db.models import Count, Q, QuerySet, Value
from django.db.models.functions import Concat, StrIndex, Substr
from django.db.models.lookups import Exact, GreaterThan
from django.http import QueryDict

from annotation.models import Given, Round
from common.id_lists import id_list
from common.text import is_storable, quoted_list
from curation.browsing.rows import CAMP_DIGITS, DISPUTED, as_set
from curation.cases.case import Kind
from curation.models import Cause, ListedCase
from guidelines.scheme import Question, Scheme

MOST_VALUES = 50
DISAGREES = Q(is_missed=True) | Q(differs_in_boundary=True) | Q(differs_in_category=True)
DISAGREES |= Q(differs_in_attributes=True) | Q(is_reversed=True)
KINDS = {
    "": ("Any disagreement", DISAGREES | Q(is_asked_again=True) | Q(lacks_votes=True)),
    "missed": ("Missed by some", Q(is_missed=True)),
    "boundary": ("Boundaries differ", Q(differs_in_boundary=True)),
    "category": ("Categories differ", Q(differs_in_category=True)),
    "attributes": ("Attributes differ", Q(differs_in_attributes=True)),
    "agreed": ("All agree", ~DISAGREES & Q(lacks_votes=False)),
    "all": ("Everything", Q()),
}
_TEXTS_DIFFER = Q(disorder__gt=0) | Q(is_asked_again=True) | Q(lacks_votes=True)
TEXT_KINDS = {
    "": ("Texts differ", _TEXTS_DIFFER),
    "agreed": ("All agree", ~_TEXTS_DIFFER),
    "all": KINDS["all"],
}
_OWN_KINDS = {
    Kind.RELATION: {
        "missed": KINDS["missed"],
        "reversed": ("Directions differ", Q(is_reversed=True)),
        "confused": ("Types differ", Q(differs_in_category=True)),
    },
    Kind.CHAIN: {},
    Kind.BOUNDARY: {"missed": KINDS["missed"], "near": ("Near misses", Q(differs_in_boundary=True))},
}
STRUCTURE_KINDS = {
    structure.value: {"": KINDS[""], **own, "agreed": KINDS["agreed"], "all": KINDS["all"]}
    for structure, own in _OWN_KINDS.items()
}


def structures_of(scheme: Scheme) -> dict[str, str]:
    """The values of `structure` that the scheme has a list for, with their titles."""
    declared = scheme.relations, scheme.chain_categories(), scheme.boundary_task
    titles = zip(STRUCTURE_KINDS, ("Relations", "Chains", "Boundaries"), declared, strict=True)
    return {structure: title for structure, title, is_declared in titles if is_declared}


def _kinds_of(question: Question) -> dict[str, str]:
    if question.kind == "text":
        return {kind: title for kind, (title, _) in TEXT_KINDS.items()}
    return {
        "": "Any disagreement",
        "category": "Numbers differ" if question.kind == "number" else "Labels differ",
        **({} if question.required else {"missed": "Left empty by some"}),
        "agreed": "All agree",
        "all": "Everything",
    }


def disagreements_by_question(cases: QuerySet[ListedCase]) -> dict[str, int]:
    """The length of each question's list while no filter is set. Spans are "", and relations ":relation"."""
    counts = cases.filter(KINDS[""][1]).order_by().values_list("kind", "question").annotate(cases=Count("*"))
    return {f":{kind}" if kind in STRUCTURE_KINDS else question: count for kind, question, count in counts}


def _camp_of(member: int) -> Substr:
    entry = f"|{member}:"
    return Substr("camps", StrIndex("camps", Value(entry)) + len(entry), CAMP_DIGITS)


class Repeated(forms.Field):
    """A parameter that may come several times. Its values stay as given: a space can be the difference."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        values = list(dict.fromkeys(filter(None, value or [])))
        if len(values) > MOST_VALUES or not all(map(is_storable, values)):
            raise forms.ValidationError(f"Give up to {MOST_VALUES} values of plain text.")
        return values


class CaseFilterForm(forms.Form):
    question = forms.ChoiceField(
        required=False, error_messages={"invalid_choice": "This round has no question “%(value)s”."}
    )
    kind = forms.ChoiceField(label="Show", required=False)
    category = Repeated(required=False)
    annotator = Repeated(required=False)
    between = Repeated(required=False)
    dissenter = forms.CharField(
        label="Outside the majority",
        required=False,
        widget=forms.TextInput({"list": "annotator-names", "placeholder": "Anyone"}),
    )
    leading = Repeated(required=False)
    trailing = Repeated(required=False)
    document = forms.CharField(required=False, strip=False)
    cause = forms.ChoiceField(required=False, choices=[("", "Any"), *Cause.choices, ("none", "None given")])
    decided = forms.ChoiceField(required=False, choices=[("", "Either"), ("no", "Not yet"), ("yes", "Yes")])
    order = forms.ChoiceField(required=False, choices=[("", "Worst first"), ("text", "As in the text")])
    names = forms.ChoiceField(required=False, choices=[("", "Shown"), ("hidden", "Hidden")])

    def __init__(self, round_: Round, members: dict[int, str], data: QueryDict) -> None:
        super().__init__(data)
        self.round = round_
        self.member_ids = {name: pk for pk, name in members.items()}
        scheme = round_.version.scheme
        coded_first = sorted(scheme.questions, key=lambda question: question.kind == "text")
        self.structures = structures_of(scheme)
        self.has_spans = bool(scheme.categories) and round_.given != Given.FIXED
        first = "" if self.has_spans or not coded_first else coded_first[0].id
        wanted = data.get("structure") or ("" if self.has_spans or first else next(iter(self.structures), ""))
        self.structure = wanted if wanted in self.structures and not data.get("question") else ""
        asked = data.get("question") or ("" if self.structure else first)
        self.asked = next((question for question in scheme.questions if question.id == asked), None)
        self.of_kind = self.structure or (Kind.ANSWER if self.asked else Kind.SPAN)
        if self.structure:
            self.categories = scheme.relation_names() if self.structure == Kind.RELATION else {}
            kinds = {kind: title for kind, (title, _) in STRUCTURE_KINDS[self.structure].items()}
        elif self.asked:
            self.categories = {str(index): label for index, label in enumerate(self.asked.labels)}
            kinds = _kinds_of(self.asked)
        else:
            self.categories = scheme.category_names()
            kinds = {kind: title for kind, (title, _) in KINDS.items()}
            if data.get("kind") != "attributes" and not any(own.attributes for own in scheme.categories):
                del kinds["attributes"]
        cast(forms.ChoiceField, self.fields["kind"]).choices = list(kinds.items())
        self.fields["structure"] = forms.ChoiceField(
            required=False,
            choices=list(self.structures.items()),
            error_messages={"invalid_choice": "This round has no cases of the kind “%(value)s”."},
        )
        cast(forms.ChoiceField, self.fields["question"]).choices = list(scheme.question_names().items())

    def clean_category(self) -> list[str]:
        if unknown := [value for value in self.cleaned_data["category"] if value not in self.categories]:
            what = "relation type" if self.structure else "label" if self.asked else "category"
            raise forms.ValidationError(f"This round has no {what} {quoted_list(unknown)}.")
        return self.cleaned_data["category"]

    def clean_annotator(self) -> list[int]:
        return [self._member_id(name) for name in self.cleaned_data["annotator"]]

    def clean_between(self) -> list[int]:
        if len(self.cleaned_data["between"]) not in (0, 2):
            raise forms.ValidationError("Name two different annotators, to see where they differ.")
        return [self._member_id(name) for name in self.cleaned_data["between"]]

    def clean_dissenter(self) -> list[int]:
        return [self._member_id(name)] if (name := self.cleaned_data["dissenter"]) else []

    def clean_document(self) -> int | None:
        if not (name := self.cleaned_data["document"]):
            return None
        found = self.round.project.documents.filter(name__in=[name, name.strip()])
        ids = dict(found.values_list("name", "pk"))
        if not ids:
            raise forms.ValidationError(f"No document is called “{name}”. Give its whole name.")
        return ids.get(name) or ids[name.strip()]

    def _member_id(self, name: str) -> int:
        if pk := self.member_ids.get(name) or self.member_ids.get(name.strip()):
            return pk
        raise forms.ValidationError(f"Nobody in this project is called “{name}”.")

    @property
    def is_indexed(self) -> bool:
        """Whether the index on disorder is the quickest way to the cases that the filters let through."""
        if not self.is_valid():
            return False
        given = self.cleaned_data
        beyond = ("category", "annotator", "between", "dissenter", "leading", "trailing", "document", "cause")
        return not any(given[name] for name in beyond)

    @property
    def names_documents(self) -> bool:
        """Whether only one document can have such cases, or only those with a discussion."""
        return bool(self.cleaned_data["document"]) or self.cleaned_data["cause"] in Cause.values

    def filtered(self, cases: QuerySet[ListedCase], *, by_document: bool = False) -> QuerySet[ListedCase]:
        """Nothing, if a filter cannot be applied: a longer list would pass for the one that was asked for.

        `by_document` suits a caller that wants a few in the order of the texts, or has to read every row.
        """
        if not self.is_valid():
            return cases.none().order_by("id")
        given = self.cleaned_data
        question = self.asked.id if self.asked else ""
        # An equality makes SQLite go through the index on disorder, and so read any rows out of order.
        is_asked = (
            Q(Exact(Concat("kind", "question"), self.of_kind + question))
            if connection.vendor == "sqlite" and (by_document or self.names_documents)
            else Q(kind=self.of_kind, question=question)
        )
        answers, kind = self.asked and self.asked.kind, given["kind"]
        kinds = STRUCTURE_KINDS.get(self.structure) or (TEXT_KINDS if answers == "text" else KINDS)
        cases = cases.filter(is_asked, kinds[kind][1])
        # A disagreement about a set's label is one in which only some chose that label.
        prefix = DISPUTED if answers == "set" and kind in ("", "category") else ""
        wanted = [("categories", as_set([prefix + value])) for value in given["category"]]
        wanted += [("dissenters", as_set([member])) for member in given["dissenter"]]
        wanted += [("camps", f"|{member}:") for member in given["annotator"] + given["between"]]
        wanted += [("causes", as_set([given["cause"]]))] * (given["cause"] in Cause.values)
        for column, part in wanted:
            # Not `contains`, which ignores letter case on SQLite.
            cases = cases.filter(GreaterThan(StrIndex(column, Value(part)), 0))
        if given["between"]:
            cases = cases.exclude(Exact(*map(_camp_of, given["between"])))
        for edge in ("leading", "trailing"):
            if given[edge]:
                cases = cases.filter(**{f"{edge}__in": given[edge]})
        if given["document"]:
            cases = cases.filter(document=given["document"])
        if given["cause"] in Cause.values:
            discussed = self.round.threads.exclude(cause="").values_list("document", flat=True)
            cases = cases.filter(document__in=id_list(discussed))
        if given["cause"] == "none":
            cases = cases.filter(causes=as_set([]))
        if given["decided"]:
            cases = cases.filter(is_decided=given["decided"] == "yes")
        return cases.order_by(*(() if given["order"] else ("-disorder",)), "document", "start", "key")

    def slots(self) -> dict[str, list[str]]:
        """The values to draw a control for. An empty one lets a first or second category be added."""
        repeated = (name for name, field in self.fields.items() if isinstance(field, Repeated))
        slots = {
            name: list(dict.fromkeys(filter(None, self[name].value())))[:MOST_VALUES] for name in repeated
        }
        slots["between"] = [*slots["between"], "", ""][:2]
        slots["category"] += [""] * (len(slots["category"]) < 2 and bool(self.categories))
        return slots

    def uses_more_filters(self) -> bool:
        """Whether one of those is set that the page otherwise folds away."""
        names = ("annotator", "between", "dissenter", "document", "cause", "order", "names")
        return any(value for name in names for value in cast(QueryDict, self.data).getlist(name))

    def unplaced_errors(self) -> list[str]:
        """Those of the fields that the page does not draw in the usual way."""
        names = ("question", "structure", "category", "annotator", "between", "leading", "trailing")
        return [str(error) for name in names for error in self.errors.get(name, [])]
