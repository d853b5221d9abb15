from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import access_round, blind_to
from annotation.pooled import Withheld
from common.api import JobSerializer, parsed
from common.garbage import collecting_rarely
from curation import decisions, gold
from curation.adjudication import (
    DocumentGold,
    MadeDecision,
    NewDecision,
    access_gold,
    described,
)
from curation.adjudication_structure import taken_by_rejections
from curation.evaluations import is_withheld, request_evaluation, stamp_of
from curation.examples import example_from_decision
from curation.models import Evaluation, Outcome
from curation.score_tables import score_rows
from guidelines.api.versions import VersionSerializer


@extend_schema(responses=DocumentGold, parameters=[OpenApiParameter("names", enum=["hidden"])])
@api_view(["GET"])
@collecting_rarely()
def document_gold(request: Request, round_id: int, document_id: int) -> Response:
    """A document's cases, each with what the annotators said and what is decided."""
    round_, _ = access_gold(request.user, round_id, document_id)
    hide_names = request.query_params.get("names") == "hidden"
    return Response(described(gold.document_gold(round_, document_id), hide_names=hide_names).model_dump())


@extend_schema(request=NewDecision, responses=MadeDecision)
@api_view(["POST"])
def make_decision(request: Request, round_id: int, document_id: int) -> Response:
    """Decide a case. 409 means that someone else has decided it, or that its votes have changed."""
    round_, member = access_gold(request.user, round_id, document_id)
    given = parsed(NewDecision, request).model_dump(exclude_unset=True)
    decision = decisions.decide(round_, document_id, member, **given)
    after = gold.document_gold(round_, document_id)
    key = next((case.key for case in after.cases if case.latest_decision == decision), "")
    taken = taken_by_rejections(after).get(key) if decision.outcome == Outcome.REJECTED else None
    return Response(
        MadeDecision(id=decision.pk, outcome=decision.outcome, case=key, taken=taken).model_dump()
    )


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def withdraw_decision(request: Request, round_id: int, document_id: int, decision_id: int) -> Response:
    """Take a decision back. An example that was made of it leaves the draft."""
    round_, member = access_round(request.user, round_id, lead=True)
    # A decision outlasts the submissions, and would apply again when they come back.
    visible = round_.decisions.exclude(blind_to(member))
    decisions.withdraw(get_object_or_404(visible, document=document_id, pk=decision_id))
    return Response(status=204)


@extend_schema(request=None, responses=VersionSerializer)
@api_view(["POST"])
def make_example(request: Request, round_id: int, document_id: int, decision_id: int) -> Response:
    """Add a decided case to the draft's examples. Answers with the draft."""
    round_, _ = access_gold(request.user, round_id, document_id)
    decision = get_object_or_404(round_.decisions, document=document_id, pk=decision_id)
    return Response(VersionSerializer(example_from_decision(decision)).data)


class EvaluationSerializer(serializers.ModelSerializer[Evaluation]):
    job = JobSerializer(allow_null=True)
    is_stale = serializers.SerializerMethodField()
    counts = serializers.SerializerMethodField(help_text="Of documents and cases, by how they were decided.")
    scores = serializers.SerializerMethodField(
        help_text="A row for each annotator or program, and category or label."
    )

    class Meta:
        model = Evaluation
        fields = ["rule", "job", "is_stale", "counts", "scores"]

    def get_is_stale(self, evaluation: Evaluation) -> bool:
        return evaluation.stamp != stamp_of(evaluation.round)

    def get_counts(self, evaluation: Evaluation) -> dict[str, dict[str, Any]] | None:
        result = evaluation.result
        keys = "documents", "decided", "open", "to_review", "kinds"
        return result and {key: result[key] for key in keys if key in result}

    def get_scores(self, evaluation: Evaluation) -> list[dict[str, Any]] | None:
        if evaluation.result is None:
            return None
        header, *rows = score_rows(evaluation.result, evaluation.round.version.scheme)
        return [dict(zip(header, row, strict=True)) for row in rows]


@extend_schema(
    request=None,
    responses={200: EvaluationSerializer, 202: EvaluationSerializer},
    parameters=[OpenApiParameter("rule", location="path", enum=gold.Rule.values)],
)
@api_view(["GET", "POST"])
def evaluation(request: Request, round_id: int, rule: str) -> Response:
    """Gold under a rule, counted, and the scores against it. POST computes it if it is missing or stale."""
    round_, member = access_round(request.user, round_id, lead=True)
    if rule not in gold.Rule.values:
        raise Http404(f"The rules are: {', '.join(gold.Rule.values)}.")
    if request.method == "POST":
        found, status = request_evaluation(round_, gold.Rule(rule)), 202
    else:
        found, status = get_object_or_404(round_.evaluations, rule=rule), 200
    if is_withheld(round_, gold.Rule(rule), member):
        if not found.job or found.job.is_finished:
            raise Withheld
        found.result = None  # The job can still be followed, and its scores may rest on enough documents.
    return Response(EvaluationSerializer(found).data, status=status)
