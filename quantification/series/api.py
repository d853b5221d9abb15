from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.queries import assignable_members
from annotation.samples.actions import LARGEST_SEED
from common.api import ErrorsAsJson, JobSerializer, checked
from common.dates import DATE_ORDERS
from common.errors import Refusal
from common.spreadsheets import CSV_TYPE
from curation.gold import Rule
from jobs.queue import cancel
from projects.api import InProject, members_named
from projects.models import NAME_LENGTH, Project
from quantification.downloads import FILE_TYPES
from quantification.models import FIELD_LENGTH, Series, SeriesModel
from quantification.series import actions, downloads
from quantification.series.access import is_withheld, series_of
from quantification.series.queries import is_stale, runs_to_guess_with
from quantification.series.sampling import code_sample


class SeriesOptionsSerializer(serializers.Serializer[Any]):
    shrink = serializers.BooleanField(required=False, help_text="Let small groups borrow strength.")
    weights = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=FIELD_LENGTH,
        help_text="A key of the metadata that holds each text's weight. Empty for none.",
    )
    date_order = serializers.ChoiceField(DATE_ORDERS, required=False, help_text="For such as 01/02/2025.")


class SeriesChoicesSerializer(serializers.Serializer[Any]):
    study = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=0,
        max_value=2**62,
        help_text="The quantifier that guesses.",
    )
    run = serializers.IntegerField(
        required=False, allow_null=True, min_value=0, max_value=2**62, help_text="Or the run that does."
    )
    options = SeriesOptionsSerializer(required=False)


class NewSeriesSerializer(SeriesChoicesSerializer):
    question = serializers.CharField(
        max_length=FIELD_LENGTH,
        help_text="Its name or id, or `(spans)` for the texts with a span of each category.",
    )
    name = serializers.CharField(required=False, max_length=NAME_LENGTH)
    by = serializers.ListField(
        child=serializers.CharField(max_length=FIELD_LENGTH, trim_whitespace=False),
        default=list,
        help_text="Up to two keys of the metadata. `date:week` is the week of `date`; or day, or month.",
    )
    meta = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField(), min_length=1),
        required=False,
        help_text="Only the documents that have one of these values under each key.",
    )
    rule = serializers.ChoiceField(Rule.values, default=Rule.MAJORITY.value)


class ExtensionSerializer(SeriesChoicesSerializer):
    since = serializers.DateField(
        required=False, help_text="A new model speaks for periods from this day. By default, for new periods."
    )
    restate = serializers.BooleanField(default=False, help_text="It speaks for the earlier periods too.")


class SeriesModelSerializer(serializers.ModelSerializer[SeriesModel]):
    class Meta:
        model = SeriesModel
        fields = ["name", "study", "run", "since"]


class SeriesSerializer(serializers.ModelSerializer[Series]):
    question = serializers.CharField(source="subject")
    by = serializers.ListField(child=serializers.CharField())
    options = SeriesOptionsSerializer()
    models = SeriesModelSerializer(many=True, source="guessers")
    job = JobSerializer(allow_null=True)
    is_stale = serializers.SerializerMethodField(help_text="Documents, gold or guesses have changed since.")
    is_withheld = serializers.SerializerMethodField(help_text="It would give away what you have to annotate.")
    result = serializers.SerializerMethodField()

    class Meta:
        model = Series
        fields = [
            *("id", "name", "question", "by", "meta", "rule", "options", "models"),
            *("created_at", "estimated_at", "job", "is_stale", "is_withheld", "result"),
        ]

    def get_is_stale(self, series: Series) -> bool:
        return is_stale(series)

    def get_is_withheld(self, series: Series) -> bool:
        return is_withheld(series, self.context["view"].member)

    @extend_schema_field(serializers.DictField(allow_null=True, help_text="The last one that was finished."))
    def get_result(self, series: Series) -> Any:
        return None if self.get_is_withheld(series) else series.result


class SeriesSampleSerializer(serializers.Serializer[Any]):
    annotators = serializers.ListField(child=serializers.CharField(), min_length=1, help_text="Their names.")
    size = serializers.IntegerField(
        required=False, min_value=1, help_text="By default, the sum of `to_code`."
    )
    annotators_per_document = serializers.IntegerField(required=False, min_value=1)
    name = serializers.CharField(required=False, max_length=NAME_LENGTH, help_text="Of the sample and round.")
    seed = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST_SEED)


class OpenedSampleSerializer(serializers.Serializer[Any]):
    sample = serializers.IntegerField()
    round = serializers.IntegerField()
    size = serializers.IntegerField()


def _model(project: Project, given: dict[str, Any]) -> actions.Model:
    """Takes `study` and `run` out of what was given."""
    kinds: dict[str, Any] = {"study": project.studies, "run": runs_to_guess_with(project.pk)}
    named = {kind: pk for kind in kinds if (pk := given.pop(kind, None)) is not None}
    if len(named) > 1:
        raise Refusal("Give either `study` or `run`.")
    for kind, pk in named.items():
        if found := kinds[kind].filter(pk=pk).first():
            return found
        raise Refusal(f"This project has no {kind} with the id {pk} that can guess.")
    return None


class AllSeries(InProject, generics.ListAPIView[Series]):
    queryset, serializer_class = Series.objects.none(), SeriesSerializer
    filterset_fields = ["name"]

    def rows(self) -> QuerySet[Series]:
        return series_of(self.member)

    @extend_schema(request=NewSeriesSerializer, responses={202: SeriesSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Start a series of shares among the project's documents."""
        given = checked(NewSeriesSerializer, request.data)
        model, subject = _model(self.member.project, given), given.pop("question")
        return self.answer(actions.start_series(self.member, subject, model=model, **given), 202)


class InSeries(InProject):
    serializer_class: Any = SeriesSerializer

    @cached_property
    def series(self) -> Series:
        return get_object_or_404(series_of(self.member), pk=self.kwargs["series_id"])


class OneSeries(InSeries):
    def get(self, request: Request, **ids: int) -> Response:
        return self.answer(self.series)

    def delete(self, request: Request, **ids: int) -> Response:
        """Delete it. Its samples, rounds and models stay."""
        actions.delete_series(self.series)
        return Response(status=204)


class ExtendSeries(InSeries):
    @extend_schema(request=ExtensionSerializer, responses={202: SeriesSerializer})
    def post(self, request: Request, **ids: int) -> Response:
        """Bring it up to date with the documents and the gold. `study` or `run` changes its model."""
        series, given = self.series, checked(ExtensionSerializer, request.data)
        with transaction.atomic():
            if given.keys() & {"study", "run"}:
                model = _model(series.project, given)
                actions.change_model(series, model, since=given.get("since"), restate=given["restate"])
            elif "since" in given or given["restate"]:
                raise Refusal("`since` and `restate` are about a model, so give `study` or `run` too.")
            actions.extend_series(series, given.get("options"))
        return self.answer(series, 202)


class CancelSeries(InSeries):
    @extend_schema(request=None)
    def post(self, request: Request, **ids: int) -> Response:
        """Stop the estimating. The last result stays."""
        if self.series.job:
            cancel(self.series.job)
        return self.answer(self.series)


class SeriesSample(InSeries):
    serializer_class = OpenedSampleSerializer

    @extend_schema(request=SeriesSampleSerializer, responses={201: OpenedSampleSerializer})
    def post(self, request: Request, **ids: int) -> Response:
        """Draw a sample of the texts that have none, and open a round on it."""
        series, given = self.series, checked(SeriesSampleSerializer, request.data)
        annotators = members_named(assignable_members(series.project), given.pop("annotators"))
        sample, round_ = code_sample(series, annotators, **given)
        return self.answer({"sample": sample.pk, "round": round_.pk, "size": sample.size}, 201)


class SeriesFile(InSeries):
    content_negotiation_class = ErrorsAsJson

    @extend_schema(
        parameters=[OpenApiParameter("format", enum=list(FILE_TYPES), default="csv")],
        responses={(200, kind): OpenApiTypes.BINARY for kind in FILE_TYPES.values()},
    )
    def get(self, request: Request, **ids: int) -> HttpResponseBase:
        """The series as a table or a chart."""
        return downloads.series_file(self.series, self.member, request.query_params.get("format", "csv"))


class SeriesGuesses(InSeries):
    content_negotiation_class = ErrorsAsJson

    @extend_schema(responses={(200, CSV_TYPE): OpenApiTypes.BINARY})
    def get(self, request: Request, **ids: int) -> HttpResponseBase:
        """What the model guessed for each text."""
        return downloads.guesses_file(self.series, self.member)


ALL = "projects/<int:project_id>/series/"
ONE = f"{ALL}<int:series_id>/"
urlpatterns = [
    path(ALL, AllSeries.as_view(), name="api-all-series"),
    path(ONE, OneSeries.as_view(), name="api-series"),
    path(f"{ONE}extend/", ExtendSeries.as_view(), name="api-extend-series"),
    path(f"{ONE}cancel/", CancelSeries.as_view(), name="api-cancel-series"),
    path(f"{ONE}sample/", SeriesSample.as_view(), name="api-series-sample"),
    path(f"{ONE}file/", SeriesFile.as_view(), name="api-series-file"),
    path(f"{ONE}guesses/", SeriesGuesses.as_view(), name="api-series-guesses"),
]
