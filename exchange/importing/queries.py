from django.db.models import QuerySet

from exchange.models import Import
from projects.models import Member


def pending_imports(member: Member) -> QuerySet[Import]:
    """The member's uploads that are still kept and not yet imported, newest first."""
    own = Import.objects.filter(project=member.project_id, user=member.user_id, upload__isnull=False)
    return own.select_related("job").reverse()
