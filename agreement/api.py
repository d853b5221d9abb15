from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.access import NO_REPORT
from agreement.actions import request_report, stop_report
from agreement.anchoring.api import AnchoringSerializer
from agreement.anchoring.showing import anchoring_in
from agreement.changes import steps
from agreement.current.state import early_report, following
from agreement.downloads import standalone_report
from agreement.drift import api as drift
from agreement.enough import State
from agreement.findings import tables
from agreement.measures.parameters import MAX_WEIGHT, PARAMETERS, Parameter
from agreement.models import DocumentResult, Report
from agreement.peeking import refuse_peeking
from agreement.planner.api import Planner
from agreement.pooled import api as pooled
from agreement.queries import awaited_report, document_results, history, latest_report, visible_report
from agreement.reliability import api as reliability
from agreement.serializers import VerdictSerializer, VerdictsSerializer
from agreement.standings import standings
from agreement.withholding import as_seen_by, refuse_if_withheld
from annotation.api.base import InRound
from annotation.doubted import chosen_by_doubt
from common.api import JobSerializer, checked
from common.downloads import download
from projects.api import InProject


class ParametersSerializer(serializers.Serializer[Any]):
    """What is left out stays as in the round's last report, or else the project's."""

    def get_fields(self) -> dict[str, Any]:
        return {name: _field(parameter) for name, parameter in PARAMETERS.items()}


def _field(parameter: Parameter) -> Any:
    options: dict[str, Any] = {"required": False, "help_text": f"{parameter.title}. {parameter.help}".strip()}
    if parameter.choices:
        return serializers.ChoiceField(list(parameter.choices), **options)
    if parameter.kind is float:
        return serializers.FloatField(min_value=0, max_value=MAX_WEIGHT, **options)
    return (serializers.BooleanField if parameter.kind is bool else serializers.IntegerField)(**options)


class JudgementSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(
        help_text="`gamma` for the spans, a structure's leading measure, a question's id, or "
        "`CATEGORY/ATTRIBUTE` by their ids."
    )
    measure = serializers.CharField(source="headline.title", help_text="The measure that was judged.")
    value = serializers.FloatField(source="headline.measure.value", allow_null=True)
    interval = serializers.ListField(
        source="headline.measure.interval", child=serializers.FloatField(), allow_null=True
    )
    state = serializers.ChoiceField([state.value for state in State], source="judgement.state.value")
    title = serializers.CharField(source="judgement.title")
    sentence = serializers.CharField(source="judgement.sentence")
    more_documents = serializers.IntegerField(
        source="judgement.more_documents", allow_null=True, help_text="About how many more would tell."
    )


class ReportSerializer(serializers.ModelSerializer[Report]):
    job = JobSerializer(allow_null=True)
    parameters = ParametersSerializer()
    is_stale = serializers.BooleanField()
    result = serializers.SerializerMethodField(
        help_text="As `accordant agreement --json`, without documents."
    )
    tables = serializers.SerializerMethodField(
        help_text="Sources of disorder and confusion matrices, as rows."
    )
    judgements = serializers.SerializerMethodField(
        help_text="Whether agreement reaches the project's threshold, for the spans and each variable."
    )
    chosen_by_doubt = serializers.SerializerMethodField(
        help_text="How many of its documents a model's doubt chose. They are no random sample."
    )
    set_aside = serializers.IntegerField(help_text="The documents that are left out for their suggestions.")
    anchoring = serializers.SerializerMethodField(help_text="Null unless some submissions were assisted.")

    class Meta:
        model = Report
        fields = [
            "id",
            "round",
            "job",
            "origin",
            "parameters",
            "finished_at",
            "is_stale",
            "result",
            "tables",
            "judgements",
            "chosen_by_doubt",
            "set_aside",
            "anchoring",
        ]

    def get_chosen_by_doubt(self, report: Report) -> int:
        return len(chosen_by_doubt(report.round.project, [report.round]))

    def get_result(self, report: Report) -> dict[str, Any] | None:
        return report.result and report.result | report.by_annotator

    @extend_schema_field(AnchoringSerializer(allow_null=True))
    def get_anchoring(self, report: Report) -> Any:
        return (found := anchoring_in(report)) and AnchoringSerializer(found).data

    def get_tables(self, report: Report) -> dict[str, Any] | None:
        return tables(report) if report.result else None

    @extend_schema_field(JudgementSerializer(many=True, allow_null=True))
    def get_judgements(self, report: Report) -> Any:
        if not report.result:
            return None
        return JudgementSerializer(standings(report), many=True).data


class Reports(InRound):
    serializer_class = ReportSerializer

    def get(self, request: Request, round_id: int) -> Response:
        """The report that was asked for, until it is there, and then the latest. See `finished_at`."""
        report = awaited_report(self.round)
        if report is None:
            raise Http404(NO_REPORT)
        return self._shown(report, 200)

    @extend_schema(request=ParametersSerializer, responses={202: ReportSerializer})
    def post(self, request: Request, round_id: int) -> Response:
        """Compute a report, unless a current one has these parameters."""
        return self._shown(request_report(self.round, checked(ParametersSerializer, request.data)), 202)

    def delete(self, request: Request, round_id: int) -> Response:
        """Cancel the report that is being computed, and go back to the last finished one."""
        stop_report(self.round, withdraw=True)
        return Response(status=204)

    def _shown(self, report: Report, status: int) -> Response:
        if report.finished_at:
            refuse_peeking(self.round)
            refuse_if_withheld(self.round, self.member)
        else:
            report.result = None  # Its first figures are the headline's to give.
        return self.answer(as_seen_by(self.member, [report])[0], status)


class HeadlineSerializer(serializers.Serializer[Any]):
    is_current = serializers.BooleanField(help_text="Whether it covers all submissions. If not, ask again.")
    is_stopped = serializers.BooleanField(help_text="The last report failed or was cancelled. POST a report.")
    is_complete = serializers.BooleanField(help_text="Whether the report has its pairs and advice too.")
    job = JobSerializer(allow_null=True, help_text="That of a report which is not finished.")
    report = serializers.IntegerField(allow_null=True, help_text="The report that the figures are from.")
    parameters = ParametersSerializer(allow_null=True)
    result = serializers.DictField(allow_null=True, help_text="As a report's, without pairs and annotators.")
    judgements = JudgementSerializer(many=True, allow_null=True)


class Headline(InRound):
    serializer_class = HeadlineSerializer

    def get(self, request: Request, round_id: int) -> Response:
        """The newest pooled figures, which are there before the rest of their report. Null without any."""
        refuse_peeking(self.round)
        state = following(self.member.project, self.round)
        report = early_report(self.round, self.member) or visible_report(self.round, self.member)
        if report:
            refuse_if_withheld(self.round, self.member)
        is_behind = bool(state.updating or state.stopped) and (report is None or report.is_stale)
        return self.answer(
            {
                "is_current": not is_behind,
                "is_stopped": bool(state.stopped),
                "is_complete": bool(report and report.finished_at),
                "job": state.job,
                "report": report and report.pk,
                "parameters": report and report.parameters,
                "result": report and report.result,
                "judgements": report and standings(report),
            }
        )


class DocumentResultSerializer(serializers.ModelSerializer[DocumentResult]):
    measures = serializers.JSONField()

    class Meta:
        model = DocumentResult
        fields = ["document", "submissions", "measures"]


class DocumentResults(InRound, generics.ListAPIView[DocumentResult]):
    """The latest report's documents, from worst to best."""

    queryset, serializer_class = DocumentResult.objects.none(), DocumentResultSerializer

    def rows(self) -> QuerySet[DocumentResult]:
        refuse_if_withheld(self.round, self.member)
        if report := latest_report(self.round):
            refuse_peeking(self.round)
        return (
            document_results(report, self.member) if report else DocumentResult.objects.none().order_by("pk")
        )


class StepSerializer(VerdictsSerializer):
    before = serializers.IntegerField(source="before.round_id", help_text="A round's id.")
    after = serializers.IntegerField(source="after.round_id")
    labels = serializers.DictField(
        child=VerdictSerializer(), help_text="Of each label of a set, by its key in the reliability table."
    )


class Comparisons(InProject, generics.ListAPIView[Any]):
    """Whether agreement changed from round to round."""

    serializer_class, filter_backends = StepSerializer, []

    def get_queryset(self) -> Any:
        return (
            []
            if getattr(self, "swagger_fake_view", False)
            else steps(history(self.member.project, self.member))
        )


class ReportFileSerializer(serializers.Serializer[Any]):
    pseudonymise = serializers.BooleanField(default=False, help_text="Hide the annotators' names.")


class ReportFile(InProject):
    @extend_schema(parameters=[ReportFileSerializer], responses={(200, "text/html"): str})
    def get(self, request: Request, project_id: int) -> HttpResponseBase:
        """The reports that are there, as one self-contained page."""
        options = checked(ReportFileSerializer, request.query_params)
        page = standalone_report(self.member.project, self.member, **options)
        return download([page], f"{self.member.project} report", "html", "text/html; charset=utf-8")


urlpatterns = [
    *pooled.urlpatterns,
    *reliability.urlpatterns,
    *drift.urlpatterns,
    path("projects/<int:project_id>/planner/", Planner.as_view(), name="api-planner"),
    path("rounds/<int:round_id>/report/", Reports.as_view(), name="api-report"),
    path("rounds/<int:round_id>/report/headline/", Headline.as_view(), name="api-report-headline"),
    path("rounds/<int:round_id>/report/documents/", DocumentResults.as_view(), name="api-report-documents"),
    path("projects/<int:project_id>/comparisons/", Comparisons.as_view(), name="api-comparisons"),
    path("projects/<int:project_id>/report-file/", ReportFile.as_view(), name="api-report-file"),
]
