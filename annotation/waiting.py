"""What waits for a member: documents to annotate, replies to read and flags to answer."""

from django.db.models import BigIntegerField, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.access import visible_flags
from annotation.models import UNFINISHED, Assignment, Flag, Reply
from projects.models import Member


def documents_left(member: Member) -> int:
    return member.assignments.filter(status__in=UNFINISHED).count()


def has_unread_reply(member: Member) -> Q:
    """A filter for the member's own flags with a reply that is new to them, settled or not."""
    return Q(_is_by(member), has_unread_reply=True)


def unread_replies(member: Member) -> QuerySet[Flag]:
    return Flag.objects.filter(has_unread_reply(member))


def unanswered_flags(member: Member) -> QuerySet[Flag]:
    """For a lead, the others' open flags on which the annotator has had the last word."""
    if not member.is_lead:
        return Flag.objects.none()
    last_author = Reply.objects.filter(flag=OuterRef("pk")).order_by("-id").values("author")[:1]
    annotator = F("assignment__annotator")
    flags = visible_flags(member).alias(
        last=Coalesce(Subquery(last_author), annotator, output_field=BigIntegerField())
    )
    return flags.filter(~Q(assignment__annotator=member), resolved_at=None, last=annotator)


def _is_by(member: Member) -> Exists:
    return Exists(Assignment.objects.filter(pk=OuterRef("assignment"), annotator=member))
