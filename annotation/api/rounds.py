from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet
from django_filters import CharFilter, ChoiceFilter
from django_filters.rest_framework import FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import shown_as_submitted, visible_rounds
from annotation.actions import rounds, staffing
from annotation.api.base import DocumentOf, InRound, confirmed, delete_if_confirmed, id_filter
from annotation.api.selection import chosen_documents, selection_field
from annotation.given import Start, as_before, from_gold
from annotation.models import HANDED_IN, Assignment, Given, Round, Status
from annotation.queries import assignable_members, not_fresh_warnings, team_progress
from annotation.queue.actions import notes_on_opening, open_queue
from annotation.queue.api import NewQueueSerializer
from annotation.training.steps import find_test
from common.api import checked
from common.errors import Refusal
from common.pages import InDocumentOrder
from guidelines.api.versions import VersionChoice, chosen_version
from guidelines.models import GuidelineVersion
from projects.api import InProject, members_named
from projects.models import NAME_LENGTH, Member


class RoundSerializer(serializers.ModelSerializer[Round]):
    version = serializers.IntegerField(source="version.number", read_only=True)
    guideline = serializers.IntegerField(
        source="version.guideline_id", read_only=True, allow_null=True, help_text="Null for the main one."
    )
    part_of = serializers.IntegerField(
        source="part_of_id", read_only=True, allow_null=True, help_text="A round in groups, or a trial."
    )
    group = serializers.CharField(read_only=True, allow_null=True)
    given = serializers.ChoiceField(
        Given.choices, read_only=True, help_text="This and `given_from` are left out unless spans are given."
    )
    given_from = serializers.IntegerField(
        source="given_from_id", read_only=True, allow_null=True, help_text="Null once that round is deleted."
    )

    class Meta:
        model = Round
        fields = [
            "id",
            "name",
            "version",
            "guideline",
            "part_of",
            "group",
            "given",
            "given_from",
            "created_at",
            "discussion_opened_at",
        ]
        read_only_fields = ["created_at", "discussion_opened_at"]

    def to_representation(self, instance: Round) -> dict[str, Any]:
        data = super().to_representation(instance)
        if not instance.given:
            del data["given"], data["given_from"]
        return data


class RoundWithProgressSerializer(RoundSerializer):
    progress = serializers.SerializerMethodField(help_text="Assignments: total, submitted, skipped, left.")
    withdrawn = serializers.SerializerMethodField(help_text="Assignments that are no longer in the total.")

    class Meta(RoundSerializer.Meta):
        fields = [*RoundSerializer.Meta.fields, "progress", "withdrawn"]

    def get_progress(self, round_: Round) -> dict[str, int]:
        counts: Mapping[str, int] = team_progress([round_]).get(round_.pk, {})
        return {key: counts.get(key, 0) for key in ("total", "submitted", "skipped", "left")}

    def get_withdrawn(self, round_: Round) -> int:
        return round_.assignments.filter(status=Status.WITHDRAWN).count()


class ChangedRoundSerializer(RoundWithProgressSerializer):
    notes = serializers.SerializerMethodField(help_text="What stayed, and who is not new to their documents.")

    class Meta(RoundSerializer.Meta):
        fields = [*RoundWithProgressSerializer.Meta.fields, "notes"]

    def get_notes(self, round_: Round) -> list[str]:
        return list(self.context["notes"])


def _changed(round_: Round, given_to: list[Member], notes: list[str], status: int = 200) -> Response:
    context = {"notes": [*notes, *not_fresh_warnings(round_, given_to)]}
    return Response(ChangedRoundSerializer(round_, context=context).data, status=status)


class NewRoundSerializer(VersionChoice):
    name = serializers.CharField(max_length=NAME_LENGTH)
    documents = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="Ids; by default all."
    )
    selection = selection_field()
    annotators = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Members' names. Only a queue can do without.",
    )
    queue = NewQueueSerializer(required=False, help_text="With this, even empty, people draw the documents.")
    entry_test = serializers.IntegerField(
        required=False, help_text="The test that admits people to the queue."
    )
    annotators_per_document = serializers.IntegerField(required=False, min_value=1)
    rerun_of = serializers.IntegerField(
        required=False, help_text="The round whose teams the documents keep. By default each one's latest."
    )
    given_from = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text="The round whose gold spans the work starts from. A rerun is by default given the spans "
        "that its original was, and none with null.",
    )
    given = serializers.ChoiceField(Given.choices, required=False, help_text="Needed with `given_from`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("given" in attrs) != (attrs.get("given_from") is not None):
            raise Refusal("Give both `given_from` and `given` (fixed, edges or editable), or neither.")
        if "entry_test" in attrs and "queue" not in attrs:
            raise Refusal("An `entry_test` admits people to a queue, so it needs `queue`.")
        if "queue" not in attrs and not attrs.get("annotators"):
            raise serializers.ValidationError({"annotators": "Name at least one, or open a `queue`."})
        return attrs


class Rounds(InProject, generics.ListAPIView[Round]):
    annotators_may_read = True
    queryset, serializer_class = Round.objects.none(), RoundSerializer
    filterset_fields = ["name"]

    def rows(self) -> QuerySet[Round]:
        return visible_rounds(self.member).select_related("version", "group")

    @extend_schema(request=NewRoundSerializer, responses={201: ChangedRoundSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Open a round."""
        given, project = checked(NewRoundSerializer, request.data), self.member.project
        version, document_ids = (
            chosen_version(project, given),
            chosen_documents(project, given),
        )
        original = project.rounds.filter(pk=given.get("rerun_of", 0)).first()
        if "rerun_of" in given and original is None:
            raise Refusal(f"This project has no round with the id {given['rerun_of']}.")
        annotators = members_named(assignable_members(project), given.get("annotators", []))
        start = self._start(given, original, version, document_ids)
        notes = start.notes if start else []
        if "queue" in given:
            round_ = open_queue(
                version,
                name=given["name"],
                document_ids=document_ids,
                chosen=annotators,
                test=find_test(project.pk, given.get("entry_test")),
                start=start,
                annotators_per_document=given.get("annotators_per_document", 1),
                **given["queue"],
            )
            return _changed(round_, [], [*notes, *notes_on_opening(round_, document_ids)], 201)
        round_ = rounds.open_round(
            version,
            name=given["name"],
            document_ids=document_ids,
            annotators=annotators,
            annotators_per_document=given.get("annotators_per_document"),
            rerun_of=original,
            start=start,
        )
        return _changed(round_, annotators, notes, 201)

    def _start(
        self, given: dict[str, Any], original: Round | None, version: GuidelineVersion, documents: list[int]
    ) -> Start | None:
        if "given" in given:
            if not (source := self.member.project.rounds.filter(pk=given["given_from"]).first()):
                raise Refusal(f"This project has no round with the id {given['given_from']}.")
            return from_gold(source, Given(given["given"]), version, documents, self.member)
        if original and original.given and "given_from" not in given:
            return as_before(original, version, documents, self.member)
        return None


class OneRound(InRound):
    annotators_may_read = finds_training = True
    serializer_class = RoundWithProgressSerializer

    def get(self, request: Request, round_id: int) -> Response:
        return self.answer(self.round)

    def patch(self, request: Request, round_id: int) -> Response:
        """Rename a round."""
        rounds.rename_round(self.round, checked(RoundSerializer, request.data)["name"])
        return self.answer(self.round)

    @confirmed
    def delete(self, request: Request, round_id: int) -> Response:
        return delete_if_confirmed(request, self.round)


class OpenDiscussion(InRound):
    serializer_class = RoundSerializer

    @extend_schema(request=None)
    def post(self, request: Request, round_id: int) -> Response:
        """Let annotators see each other's work. This cannot be undone."""
        rounds.open_discussion(self.round)
        self.round.refresh_from_db()
        return self.answer(self.round)


class NewcomerSerializer(serializers.Serializer[Any]):
    annotator = serializers.CharField()
    only_withdrawn = serializers.BooleanField(default=False, help_text="Give back only what they had begun.")


class AddAnnotator(InRound):
    serializer_class = ChangedRoundSerializer

    @extend_schema(request=NewcomerSerializer)
    def post(self, request: Request, round_id: int) -> Response:
        """Give a member every document of the round on which they could not yet read others' work."""
        given = checked(NewcomerSerializer, request.data)
        [member] = members_named(assignable_members(self.round.project), [given["annotator"]])
        outcome = staffing.add_annotator(self.round, member, only_withdrawn=given["only_withdrawn"])
        return _changed(self.round, [member], outcome.consequences())


class HandOverSerializer(serializers.Serializer[Any]):
    giver = serializers.CharField()
    taker = serializers.CharField(required=False, help_text="Without one, the documents are withdrawn.")


class HandOver(InRound):
    serializer_class = ChangedRoundSerializer

    @extend_schema(request=HandOverSerializer)
    def post(self, request: Request, round_id: int) -> Response:
        """Pass one member's unfinished documents to another."""
        given, project = checked(HandOverSerializer, request.data), self.round.project
        [giver] = members_named(project.members.all(), [given["giver"]])
        taker = members_named(assignable_members(project), [given["taker"]])[0] if "taker" in given else None
        outcome = staffing.hand_over(self.round, giver, taker)
        return _changed(self.round, [taker] if taker else [], outcome.consequences())


SHOWN_STATUSES = [choice for choice in Status.choices if choice[0] != Status.SCORED]


class AssignmentSerializer(serializers.ModelSerializer[Assignment]):
    annotator = serializers.CharField(source="annotator.name")
    document = DocumentOf(source="*")
    status = serializers.ChoiceField(SHOWN_STATUSES, source="shown_status")

    class Meta:
        model = Assignment
        fields = ["id", "document", "annotator", "status", "submitted_at"]


class SubmissionSerializer(AssignmentSerializer):
    submission = serializers.JSONField(source="handed_in")

    class Meta(AssignmentSerializer.Meta):
        fields = ["id", "document", "annotator", "submitted_at", "submission", "assisted"]


class AssignmentFilter(FilterSet):
    annotator = CharFilter("annotator__name")
    document = id_filter("document")
    status = ChoiceFilter(choices=SHOWN_STATUSES, method="with_status")

    def with_status(self, assignments: QuerySet[Assignment], name: str, status: str) -> QuerySet[Assignment]:
        return assignments.filter(status__in=HANDED_IN if status == Status.SUBMITTED else [status])


def _listed(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """In the order of an index and without a join, so that a late page is quick to reach."""
    return assignments.prefetch_related("annotator").order_by("round_id", "document", "annotator")


class Assignments(InRound, generics.ListAPIView[Assignment]):
    """Who has done what. An annotator gets their own, in the order of work."""

    annotators_may_read = finds_training = True
    queryset, serializer_class, filterset_class = (
        Assignment.objects.none(),
        AssignmentSerializer,
        AssignmentFilter,
    )

    def rows(self) -> QuerySet[Assignment]:
        found = _listed(self.round.assignments.defer("submission", "draft"))
        return found if self.member.is_lead else found.filter(annotator=self.member).order_by("pk")


class Submissions(InRound, generics.ListAPIView[Assignment]):
    """The submissions that you may see. Categories, relation types and questions go by their ids."""

    annotators_may_read = True
    queryset, serializer_class, filterset_class = (
        Assignment.objects.none(),
        SubmissionSerializer,
        AssignmentFilter,
    )

    def rows(self) -> QuerySet[Assignment]:
        found = _listed(shown_as_submitted(self.member, self.round))
        is_only_own = not self.member.is_lead and not self.round.in_discussion
        return found.order_by("pk") if is_only_own else found

    def paginate_queryset(self, queryset: Any) -> Any:
        page = self.request.query_params.get("page", "1")
        # For a page in the middle, PostgreSQL would sort all the round's submissions.
        is_inner = page not in ("1", "last") and "document" in queryset.query.order_by
        rows: Any = InDocumentOrder(queryset, queryset) if is_inner else queryset
        return super().paginate_queryset(rows)
