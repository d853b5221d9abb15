from dataclasses import asdict, fields
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import ErrorsAsJson, JobSerializer, checked
from common.dates import DATE_ORDERS, PERIODS
from common.errors import Refusal
from curation.gold import Rule
from exchange.choice_fields import ChoicesSerializer, choices_in
from projects.api import InProject
from quantification import actions
from quantification.access import estimates_of, studies_of
from quantification.downloads import FILE_TYPES, QUANTIFIER_TYPE, estimate_file, quantifier_file
from quantification.models import FIELD_LENGTH, Estimate, Study
from quantification.series import api as series
from quantification.series.access import is_withheld
from quantification.series.paper import api as paper


def _name(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=FIELD_LENGTH, help_text=help_text
    )


class NewStudySerializer(serializers.Serializer[Any]):
    question = serializers.CharField(max_length=FIELD_LENGTH, help_text="Its name or id.")
    rule = serializers.ChoiceField(Rule.values, default=Rule.MAJORITY.value)
    rounds = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="Ids. By default all."
    )
    group_by = _name("A key of the metadata. Methods are then tested on groups that they have not seen.")
    embeddings = serializers.BooleanField(default=False)
    syntax = serializers.BooleanField(default=False, help_text="Whether to use parts of speech and parses.")


class StudySerializer(serializers.ModelSerializer[Study]):
    job = JobSerializer(allow_null=True, read_only=True)
    rounds = serializers.ListField(child=serializers.CharField(), help_text="Their names. None means all.")
    result = serializers.DictField(
        allow_null=True,
        read_only=True,
        help_text="Each method's errors, the one `recommended`, `agreement` and `warnings`. "
        "For a set of labels, `by_label` has those of each label.",
    )

    class Meta:
        model = Study
        fields = [
            "id",
            "question",
            "rule",
            "rounds",
            "group_by",
            "embeddings",
            "syntax",
            "created_at",
            "job",
            "result",
        ]
        read_only_fields = ["created_at"]


class EstimateOptionsSerializer(serializers.Serializer[Any]):
    by = _name("A column, or a key of the metadata, to group by.")
    period = serializers.ChoiceField(
        PERIODS, required=False, allow_blank=True, help_text="If `by` holds dates."
    )
    date_order = serializers.ChoiceField(DATE_ORDERS, required=False, allow_blank=True)
    method = _name("By default the recommended one.")
    encoding = serializers.CharField(required=False, max_length=40)
    text_column = _name("If it is not recognised.")


class UsedOptionsSerializer(EstimateOptionsSerializer):
    choices = serializers.DictField(required=False, help_text="What was chosen about how to read the file.")


class NewEstimateSerializer(EstimateOptionsSerializer, ChoicesSerializer):
    file = serializers.FileField(
        required=False, help_text="By default the project's documents, with their gold."
    )


class EstimateSerializer(serializers.ModelSerializer[Estimate]):
    job = JobSerializer(allow_null=True)
    options = UsedOptionsSerializer()
    result = serializers.DictField(
        allow_null=True, help_text="As `accordant quantify --json`, without `study`."
    )

    class Meta:
        model = Estimate
        fields = ["id", "study", "file_name", "options", "created_at", "job", "result"]

    def to_representation(self, instance: Estimate) -> dict[str, Any]:
        shown = super().to_representation(instance)
        return shown | {"result": None} if is_withheld(instance, self.context["view"].member) else shown


class Studies(InProject, generics.ListAPIView[Study]):
    queryset, serializer_class = Study.objects.none(), StudySerializer
    filterset_fields = ["question"]

    def rows(self) -> QuerySet[Study]:
        return studies_of(self.member)

    @extend_schema(request=NewStudySerializer, responses={202: StudySerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Compare the methods on a question's gold, and train a quantifier."""
        chosen, rounds = checked(NewStudySerializer, request.data), self.member.project.rounds.in_bulk()
        if unknown := set(chosen["rounds"]) - rounds.keys():
            raise Refusal(f"This project has no round with the id {min(unknown)}.")
        chosen["rounds"] = [round_ for pk, round_ in rounds.items() if pk in chosen["rounds"]]
        return self.answer(actions.start_study(self.member, **chosen), 202)


class InStudy(InProject):
    serializer_class: Any = StudySerializer

    def study(self) -> Study:
        return get_object_or_404(studies_of(self.member), pk=self.kwargs["study_id"])


class OneStudy(InStudy):
    def get(self, request: Request, **ids: int) -> Response:
        """`result` is null until the job is done."""
        return self.answer(self.study())

    def delete(self, request: Request, **ids: int) -> Response:
        """Delete it, with its estimates."""
        actions.delete_study(self.study())
        return Response(status=204)


class CancelStudy(InStudy):
    @extend_schema(request=None)
    def post(self, request: Request, **ids: int) -> Response:
        """Stop the training."""
        actions.stop(study := self.study())
        return self.answer(study)


class StudyFile(InStudy):
    content_negotiation_class = ErrorsAsJson

    @extend_schema(responses={(200, QUANTIFIER_TYPE): OpenApiTypes.BINARY})
    def get(self, request: Request, **ids: int) -> HttpResponseBase:
        """The trained quantifier, for `accordant quantify --quantifier`."""
        return quantifier_file(self.study(), self.member)


class Estimates(InStudy, generics.ListAPIView[Estimate]):
    queryset, serializer_class = Estimate.objects.none(), EstimateSerializer
    parser_classes = [MultiPartParser, JSONParser]

    def rows(self) -> QuerySet[Estimate]:
        return estimates_of(self.member).filter(study=self.study())

    @extend_schema(request=NewEstimateSerializer, responses={202: EstimateSerializer})
    def post(self, request: Request, **ids: int) -> Response:
        """Apply the study's quantifier to a file, or to the project's documents."""
        study, chosen = self.study(), checked(NewEstimateSerializer, request.data)
        own = {option.name for option in fields(actions.EstimateOptions)} & chosen.keys()
        options = actions.EstimateOptions(
            **{name: chosen[name] for name in own}, choices=asdict(choices_in(chosen))
        )
        return self.answer(actions.start_estimate(study, self.member, options, chosen.get("file")), 202)


class InEstimate(InProject):
    serializer_class = EstimateSerializer

    def estimate(self) -> Estimate:
        return get_object_or_404(estimates_of(self.member), pk=self.kwargs["estimate_id"])


class OneEstimate(InEstimate):
    def get(self, request: Request, **ids: int) -> Response:
        """`result` is null until the job is done."""
        return self.answer(self.estimate())

    def delete(self, request: Request, **ids: int) -> Response:
        actions.delete_estimate(self.estimate())
        return Response(status=204)


class CancelEstimate(InEstimate):
    @extend_schema(request=None)
    def post(self, request: Request, **ids: int) -> Response:
        """Stop the estimating."""
        actions.stop(estimate := self.estimate())
        return self.answer(estimate)


class EstimateFile(InEstimate):
    content_negotiation_class = ErrorsAsJson

    @extend_schema(
        parameters=[OpenApiParameter("format", enum=list(FILE_TYPES), default="csv")],
        responses={(200, kind): OpenApiTypes.BINARY for kind in FILE_TYPES.values()},
    )
    def get(self, request: Request, **ids: int) -> HttpResponseBase:
        """A finished estimate as a table or a chart."""
        return estimate_file(self.estimate(), self.member, request.query_params.get("format", "csv"))


STUDY = "projects/<int:project_id>/studies/<int:study_id>/"
ESTIMATE = "projects/<int:project_id>/estimates/<int:estimate_id>/"

urlpatterns = [
    path("projects/<int:project_id>/studies/", Studies.as_view(), name="api-studies"),
    path(STUDY, OneStudy.as_view(), name="api-study"),
    path(f"{STUDY}cancel/", CancelStudy.as_view(), name="api-cancel-study"),
    path(f"{STUDY}file/", StudyFile.as_view(), name="api-study-file"),
    path(f"{STUDY}estimates/", Estimates.as_view(), name="api-estimates"),
    path(ESTIMATE, OneEstimate.as_view(), name="api-estimate"),
    path(f"{ESTIMATE}cancel/", CancelEstimate.as_view(), name="api-cancel-estimate"),
    path(f"{ESTIMATE}file/", EstimateFile.as_view(), name="api-estimate-file"),
    *series.urlpatterns,
    *paper.urlpatterns,
]
