"""Django's sessions in the database, read by a prepared query, since every save reads one."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from common.prepared import Prepared

_live = Prepared(lambda key, now: Session.objects.filter(session_key=key, expire_date__gt=now))


class SessionStore(db.SessionStore):
    """Its name is part of each session's signature, so it has to stay that of Django's class."""

    def _get_session_from_db(self) -> Session | None:
        if not (session := _live.first(self.session_key or "", timezone.now())):
            self._session_key = None
        return session
