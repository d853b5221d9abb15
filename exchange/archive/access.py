from django.shortcuts import get_object_or_404

from exchange.archive.models import Restoration
from projects.access import Visitor


def access_restoration(user: Visitor, restoration_id: int) -> Restoration:
    """Only the one who uploaded it: there is no project yet to be a member of."""
    # With its job in one query, so that a finished job is never seen without its project.
    return get_object_or_404(Restoration.objects.select_related("job"), pk=restoration_id, user=user.pk)
