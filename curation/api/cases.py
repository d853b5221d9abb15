from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import InRound
from annotation.api.flags import CommentSerializer
from annotation.models import Round
from common.api import checked
from curation import discussion
from curation.browsing.access import access_cases, visible_comments, visible_threads
from curation.browsing.cards import member_names, visible_cases
from curation.browsing.filters import KINDS, STRUCTURE_KINDS, CaseFilterForm
from curation.browsing.listing import current_list
from curation.browsing.paging import case_ids
from curation.models import Cause, ListedCase, Thread
from projects.models import Member

FILTERS = [
    OpenApiParameter(
        "kind",
        enum=[*KINDS, "reversed", "confused", "near"],
        description="By default, any disagreement. The last three are for `structure`.",
    ),
    OpenApiParameter(
        "structure", enum=list(STRUCTURE_KINDS), description="Lists these cases instead of spans."
    ),
    OpenApiParameter("question", description="A question's id. Without it, spans."),
    OpenApiParameter(
        "category",
        many=True,
        description="A category's or relation type's id, or a label's index. "
        "For a set, the disagreements about that label.",
    ),
    OpenApiParameter("annotator", many=True, description="A name."),
    OpenApiParameter("between", many=True, description="Two names, for the cases in which these differ."),
    OpenApiParameter("dissenter", description="The name of someone outside the majority."),
    OpenApiParameter("leading", many=True, description="A word that only some spans begin with."),
    OpenApiParameter("trailing", many=True, description="A word that only some spans end with."),
    OpenApiParameter("order", enum=["text"], description="As in the text. By default, worst first."),
    OpenApiParameter("document", description="A name."),
    OpenApiParameter("cause", enum=[*Cause.values, "none"]),
    OpenApiParameter("decided", enum=["yes", "no"]),
]


class InDiscussion(InRound):
    # For leads, and for annotators once the round is in discussion.
    @cached_property
    def _access(self) -> tuple[Round, Member]:
        return access_cases(self.request.user, self.kwargs["round_id"])


class VotesField(serializers.JSONField):
    def __init__(self, source: str) -> None:
        super().__init__(
            source=source,
            help_text="Each is [member id, start, end, category id], or a member id and an answer, "
            "a boundary's offset, a list of [relation type, whether it leads from the second passage], "
            "or chains of places in `passages`.",
        )

    def to_representation(self, case: Any) -> Any:
        return [vote.brief() for vote in case.votes]


class OfAnyKind(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(
        list(STRUCTURE_KINDS), required=False, help_text="Not for spans or answers."
    )
    passages = serializers.JSONField(
        required=False, help_text="For each end or mention, the [start, end, category id] of its readings."
    )

    def to_representation(self, instance: Any) -> dict[str, Any]:
        found = super().to_representation(instance)
        left_out = () if instance.kind in STRUCTURE_KINDS else ("kind", "passages", "is_reversed")
        return {key: value for key, value in found.items() if key not in left_out}


class CaseSerializer(OfAnyKind, serializers.ModelSerializer[ListedCase]):
    votes = VotesField(source="case")

    class Meta:
        model = ListedCase
        fields = ["id", "document", "key", "question", "start", "end", "disorder", "votes", "is_missed"]
        fields += ["differs_in_boundary", "differs_in_category", "differs_in_attributes"]
        fields += ["is_decided", "is_asked_again", "lacks_votes", "kind", "passages", "is_reversed"]


@extend_schema(parameters=FILTERS)
class Cases(InDiscussion, generics.ListAPIView[ListedCase]):
    """The round's cases, worst first. A case gets a new id when its votes change."""

    queryset, serializer_class = ListedCase.objects.none(), CaseSerializer

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        form = CaseFilterForm(self.round, member_names(self.round), self.request.query_params)
        if not form.is_valid():
            raise serializers.ValidationError(
                {name: list(map(str, found)) for name, found in form.errors.items()}
            )
        current_list(self.round, wait=True)
        found: Any = case_ids(form, self.member)
        ids: Any = self.paginate_queryset(found)
        rows = ListedCase.objects.in_bulk(ids)
        cases = [rows[pk] for pk in ids if pk in rows]
        return self.get_paginated_response(self.get_serializer(cases, many=True).data)


class ThreadSerializer(OfAnyKind, serializers.ModelSerializer[Thread]):
    comments = CommentSerializer(many=True)
    votes = VotesField(source="case")

    class Meta:
        model = Thread
        fields = [
            "id",
            "document",
            "question",
            "votes",
            "cause",
            "settled_at",
            "comments",
            "kind",
            "passages",
        ]


class Threads(InDiscussion, generics.ListAPIView[Thread]):
    """The discussions of a round's cases."""

    queryset, serializer_class = Thread.objects.none(), ThreadSerializer
    filterset_fields = ["cause"]

    def rows(self) -> QuerySet[Thread]:
        return visible_threads(self.member).filter(round=self.round).prefetch_related("comments__author")


class ContributionSerializer(serializers.Serializer[Any]):
    comment = serializers.CharField(required=False)
    key = serializers.CharField(
        required=False, max_length=64, help_text="A comment that is sent again under its key is stored once."
    )
    cause = serializers.ChoiceField(Cause.choices, required=False, allow_blank=True)
    settled = serializers.BooleanField(required=False, help_text="For leads.")


class Discuss(InDiscussion):
    serializer_class = ThreadSerializer

    @extend_schema(request=ContributionSerializer)
    def post(self, request: Request, round_id: int, case_id: int) -> Response:
        """Comment on a case, give it a cause, or settle its thread."""
        row = get_object_or_404(visible_cases(self.round, self.member), pk=case_id)
        about, given = (self.round, row.document_id, row.case), checked(ContributionSerializer, request.data)
        if "settled" in given:
            access_cases(request.user, round_id, lead=True)
        if "comment" in given:
            discussion.comment(*about, self.member, given["comment"], given.get("key", ""))
        if "cause" in given:
            discussion.give_cause(*about, given["cause"])
        if "settled" in given:
            discussion.settle(discussion.threads_about(*about), settled=given["settled"])
        if not (threads := discussion.threads_about(*about)):
            raise serializers.ValidationError("Give a comment or a cause.")
        return self.answer(threads[0])


class OneComment(InDiscussion):
    serializer_class = CommentSerializer

    def patch(self, request: Request, round_id: int, comment_id: int) -> Response:
        """Edit your comment."""
        written = get_object_or_404(visible_comments(self.round, self.member), pk=comment_id)
        discussion.edit(written, self.member, checked(CommentSerializer, request.data)["text"])
        return self.answer(written)

    def delete(self, request: Request, round_id: int, comment_id: int) -> Response:
        """Remove your comment."""
        discussion.remove(
            get_object_or_404(visible_comments(self.round, self.member), pk=comment_id), self.member
        )
        return Response(status=204)
