from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.pooled.comparing import compare
from agreement.pooled.own import own_result
from agreement.pooled.planning import outlook
from agreement.pooled.sets import set_figures
from agreement.pooled.sides import HOW_TO_NAME, side_named
from agreement.pooled.table import Row, guideline_table
from agreement.serializers import VerdictsSerializer
from annotation.api.base import InRound
from annotation.api.selection import chosen_documents, selection_field
from annotation.api.sets import InSet, WholeSetSerializer, described, documents_field
from annotation.queries import assignable_members
from annotation.sets.trials import Plan, open_trial, plan_trial
from common.api import JobSerializer, checked
from guidelines.api.versions import VersionChoice, chosen_version
from projects.api import InProject, members_named
from projects.models import NAME_LENGTH, Member

POLL = "Null once everything is up to date. Until then, ask again."


def _figures(**options: Any) -> serializers.DictField:
    return serializers.DictField(
        help_text="By `gamma`, a structure's leading measure or question id, as a report gives a measure.",
        **options,
    )


class OutcomeSerializer(VerdictsSerializer):
    before = serializers.CharField(source="before.code")
    after = serializers.CharField(source="after.code")
    is_trial = serializers.BooleanField()


class SidesQuery(serializers.Serializer[Any]):
    before = serializers.CharField(help_text=HOW_TO_NAME)
    after = serializers.CharField()


class ComparedSerializer(serializers.Serializer[Any]):
    job = JobSerializer(allow_null=True, help_text=POLL)
    result = VerdictsSerializer(allow_null=True)
    is_stale = serializers.BooleanField(
        help_text="The submissions have changed since. The result follows by itself."
    )


class Compare(InProject):
    serializer_class = ComparedSerializer

    @extend_schema(parameters=[SidesQuery])
    def get(self, request: Request, project_id: int) -> Response:
        """Compare any two rounds, groups or versions. What was never computed is started."""
        return self._compared(checked(SidesQuery, request.query_params), again=False)

    @extend_schema(request=SidesQuery)
    def post(self, request: Request, project_id: int) -> Response:
        """The same, and also compute again what is out of date or has failed."""
        return self._compared(checked(SidesQuery, request.data), again=True)

    def _compared(self, given: dict[str, str], *, again: bool) -> Response:
        before, after = (side_named(self.member.project, given[name]) for name in ("before", "after"))
        return self.answer(compare(before, after, self.member, again=again))


class PartFiguresSerializer(serializers.Serializer[Any]):
    round = serializers.IntegerField(source="round.pk")
    figures = _figures()


class SetFiguresSerializer(serializers.Serializer[Any]):
    job = JobSerializer(allow_null=True, help_text=POLL)
    parts = PartFiguresSerializer(many=True)
    together = _figures()
    outcomes = OutcomeSerializer(
        many=True, help_text="Against the groups' previous text, or of each guideline against the first."
    )


class SetFigures(InSet):
    serializer_class = SetFiguresSerializer

    def get(self, request: Request, set_id: int) -> Response:
        """Each group's or guideline's figures, and the verdicts. A trial has none while it is running."""
        return self.answer(set_figures(self.set, self.member))


class PartnerSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="member.name")
    documents = serializers.ListField(child=serializers.IntegerField())
    figures = _figures()


class OwnResultSerializer(serializers.Serializer[Any]):
    job = JobSerializer(allow_null=True, help_text=POLL)
    figures = _figures()
    partners = PartnerSerializer(many=True)


class OwnResult(InRound):
    annotators_may_read = True
    serializer_class = OwnResultSerializer

    def get(self, request: Request, round_id: int) -> Response:
        """Once the discussion is open: your group's agreement, and yours with each partner."""
        return self.answer(own_result(self.round, self.member))


class TrialPlanQuery(serializers.Serializer[Any]):
    versions = VersionChoice(many=True, help_text="The others are set against the first.")
    annotators = serializers.ListField(child=serializers.CharField(), help_text="Members' names.")
    documents = documents_field("by default all that the annotators have never had")
    selection = selection_field()
    team_size = serializers.IntegerField(default=2)
    keep_groups = serializers.BooleanField(
        default=True, help_text="The latest groups stay together as teams."
    )


class OutlookQuery(TrialPlanQuery):
    change = serializers.FloatField(default=0.1, min_value=0.01, max_value=1)


class NewTrialSerializer(TrialPlanQuery):
    name = serializers.CharField(max_length=NAME_LENGTH)


def _plan(member: Member, given: dict[str, Any]) -> Plan:
    project = member.project
    return plan_trial(
        [chosen_version(project, own) for own in given["versions"]],
        document_ids=chosen_documents(project, given),
        annotators=members_named(assignable_members(project), given["annotators"]),
        team_size=given["team_size"],
        keep_groups=given["keep_groups"],
    )


class OutlookSerializer(serializers.Serializer[Any]):
    measure = serializers.CharField()
    change = serializers.FloatField()
    documents_needed = serializers.IntegerField(help_text="To show that change four times in five.")
    detectable_change = serializers.FloatField(allow_null=True, help_text="With the documents given.")
    sentences = serializers.ListField(child=serializers.CharField())


class TrialPlan(InProject):
    serializer_class = OutlookSerializer

    @extend_schema(request=OutlookQuery)
    def post(self, request: Request, project_id: int) -> Response:
        """What a trial could show. Nothing is opened."""
        given = checked(OutlookQuery, request.data)
        return self.answer(outlook(_plan(self.member, given), given["change"], self.member))


class NewTrial(InProject):
    @extend_schema(request=NewTrialSerializer, responses={201: WholeSetSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Deal the annotators and documents to the guidelines at random."""
        plan = _plan(self.member, given := checked(NewTrialSerializer, request.data))
        return described(open_trial(given["name"], plan), self.member, plan.notes(), 201)


class AppliedSerializer(serializers.Serializer[Any]):
    measure = serializers.DictField()
    documents = serializers.IntegerField()
    annotators = serializers.IntegerField()


class CellsSerializer(serializers.Serializer[Any]):
    authors = AppliedSerializer(allow_null=True)
    outsiders = AppliedSerializer(allow_null=True)
    same_documents = serializers.BooleanField()


class TableRowSerializer(serializers.Serializer[Row]):
    guideline = serializers.IntegerField(source="version.guideline_id", allow_null=True)
    name = serializers.CharField()
    version = serializers.IntegerField(source="version.number")
    figures = serializers.DictField(source="by_task", child=CellsSerializer())
    ratings = serializers.SerializerMethodField(help_text="Each criterion's mean, and `raters`.")

    def get_ratings(self, row: Row) -> dict[str, float] | None:
        if row.ratings is None:
            return None
        return {own.criterion.field: own.mean for own in row.ratings.scores} | {"raters": row.ratings.raters}


class GuidelineTableSerializer(serializers.Serializer[Any]):
    job = JobSerializer(allow_null=True, help_text=POLL)
    rows = TableRowSerializer(many=True)


class GuidelineTable(InProject):
    serializer_class = GuidelineTableSerializer

    def get(self, request: Request, project_id: int) -> Response:
        """Each guideline as applied by its authors and by outsiders, with its ratings."""
        return self.answer(guideline_table(self.member.project, self.member))


PROJECT = "projects/<int:project_id>/"
urlpatterns = [
    path(f"{PROJECT}compare/", Compare.as_view(), name="api-compare"),
    path(f"{PROJECT}trials/", NewTrial.as_view(), name="api-new-trial"),
    path(f"{PROJECT}trials/plan/", TrialPlan.as_view(), name="api-trial-plan"),
    path(f"{PROJECT}guideline-table/", GuidelineTable.as_view(), name="api-guideline-table"),
    path("round-sets/<int:set_id>/figures/", SetFigures.as_view(), name="api-set-figures"),
    path("rounds/<int:round_id>/own-result/", OwnResult.as_view(), name="api-own-result"),
]
