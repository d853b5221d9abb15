import math
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.planner.sizes import NARROWEST, earlier_reports, for_share, needs_after
from common.api import checked
from common.errors import Refusal
from projects.api import InProject


class SampleSizeQuery(serializers.Serializer[Any]):
    width = serializers.FloatField(
        min_value=NARROWEST, max_value=1, default=0.1, help_text="Of the whole 95% interval."
    )
    share = serializers.FloatField(min_value=0, max_value=1, default=0.5, help_text="The expected one.")
    population = serializers.IntegerField(
        min_value=1, max_value=10**12, required=False, help_text="By default, the project's documents."
    )
    round = serializers.IntegerField(required=False, help_text="By default, the newest with a report.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if math.isnan(attrs["width"] + attrs["share"]):
            raise Refusal("`width` and `share` are numbers from 0 to 1.")
        return attrs


class NeedSerializer(serializers.Serializer[Any]):
    subject = serializers.CharField()
    documents_then = serializers.IntegerField()
    width_then = serializers.FloatField(allow_null=True, help_text="Null if it had no interval.")
    documents = serializers.IntegerField(allow_null=True)


class PlannedSizeSerializer(serializers.Serializer[Any]):
    for_share = serializers.IntegerField()
    population = serializers.IntegerField(allow_null=True)
    round = serializers.IntegerField(allow_null=True, help_text="The one that `for_agreement` goes by.")
    for_agreement = NeedSerializer(many=True)


class Planner(InProject):
    serializer_class = PlannedSizeSerializer

    @extend_schema(parameters=[SampleSizeQuery])
    def get(self, request: Request, project_id: int) -> Response:
        """How many documents an interval of a given width needs, for a share and for agreement."""
        given, reports = checked(SampleSizeQuery, request.query_params), earlier_reports(self.member)
        round_id = given.get("round", max(reports, default=None))
        if round_id is not None and round_id not in reports:
            raise Refusal(f"No round with the id {round_id} has a report that you may read.")
        population = given.get("population") or self.member.project.documents.count() or None
        return self.answer(
            {
                "for_share": for_share(given["width"], given["share"], population),
                "population": population,
                "round": round_id,
                "for_agreement": needs_after(reports[round_id], given["width"]) if round_id else [],
            }
        )
