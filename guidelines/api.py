from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import checked
from guidelines import actions
from guidelines.forms import MOST_INSTRUCTIONS
from guidelines.models import GuidelineVersion, Rating
from guidelines.queries import published_versions
from guidelines.scheme import Scheme
from projects.api import InProject


@extend_schema_field(Scheme)  # type: ignore[arg-type]
class SchemeField(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        return actions.parse_scheme(data)

    def to_representation(self, scheme: Any) -> Any:
        return scheme.model_dump()


class VersionSerializer(serializers.Serializer[GuidelineVersion]):
    number = serializers.IntegerField(read_only=True)
    instructions = serializers.CharField(allow_blank=True, default="", max_length=MOST_INSTRUCTIONS)
    scheme = SchemeField()
    change_note = serializers.CharField(allow_blank=True, default="", max_length=5000)
    published_at = serializers.DateTimeField(read_only=True, allow_null=True)
    stamp = serializers.CharField(
        required=False, help_text="Send back the draft's, to be refused if someone has changed it since."
    )


class Versions(InProject, generics.ListAPIView[GuidelineVersion]):
    """The published versions."""

    annotators_may_read = True
    queryset, serializer_class = GuidelineVersion.objects.none(), VersionSerializer

    def rows(self) -> QuerySet[GuidelineVersion]:
        return published_versions(self.member.project)


class OneVersion(InProject):
    annotators_may_read = True
    serializer_class = VersionSerializer

    def get(self, request: Request, project_id: int, number: int) -> Response:
        return self.answer(get_object_or_404(published_versions(self.member.project), number=number))


class Draft(InProject):
    serializer_class = VersionSerializer

    def get(self, request: Request, project_id: int) -> Response:
        """The draft. Until one is saved, it is the latest version again."""
        return self.answer(actions.current_draft(self.member.project))

    def put(self, request: Request, project_id: int) -> Response:
        given = checked(VersionSerializer, request.data)
        return self.answer(actions.save_draft(self.member.project, base=given.pop("stamp", None), **given))


class PublicationSerializer(serializers.Serializer[Any]):
    stamp = serializers.CharField(required=False, help_text="Of the draft that you mean to publish.")


class Publish(InProject):
    serializer_class = VersionSerializer

    @extend_schema(request=PublicationSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Publish the draft as the next version."""
        stamp = checked(PublicationSerializer, request.data).get("stamp")
        return self.answer(actions.publish_draft(self.member.project, self.member, base=stamp))


class ExampleSerializer(serializers.Serializer[Any]):
    example = serializers.CharField(help_text="The span stands between ⟦ and ⟧.")
    category = serializers.CharField(required=False, help_text="A category's id.")
    question = serializers.CharField(required=False, help_text="Or a question's id.")
    negative = serializers.BooleanField(default=False)


class Examples(InProject):
    serializer_class = VersionSerializer

    @extend_schema(request=ExampleSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Add an example to the draft."""
        return self.answer(
            actions.add_example(self.member.project, **checked(ExampleSerializer, request.data))
        )


class RatingSerializer(serializers.Serializer[Rating]):
    coverage = serializers.IntegerField(min_value=1, max_value=5)
    applicability = serializers.IntegerField(min_value=1, max_value=5)
    usefulness = serializers.IntegerField(min_value=1, max_value=5)


class OwnRating(InProject):
    needs_lead = False
    serializer_class = RatingSerializer

    def put(self, request: Request, project_id: int, number: int) -> Response:
        """Rate a version."""
        version = get_object_or_404(published_versions(self.member.project), number=number)
        actions.rate_version(version, self.member, **(scores := checked(RatingSerializer, request.data)))
        return self.answer(scores)


urlpatterns = [
    path("projects/<int:project_id>/versions/", Versions.as_view(), name="api-versions"),
    path("projects/<int:project_id>/versions/<int:number>/", OneVersion.as_view(), name="api-version"),
    path("projects/<int:project_id>/versions/<int:number>/rating/", OwnRating.as_view(), name="api-rating"),
    path("projects/<int:project_id>/draft/", Draft.as_view(), name="api-draft"),
    path("projects/<int:project_id>/draft/publish/", Publish.as_view(), name="api-publish"),
    path("projects/<int:project_id>/draft/examples/", Examples.as_view(), name="api-examples"),
]
