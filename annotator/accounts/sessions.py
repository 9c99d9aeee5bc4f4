"""Django's sessions in the database, which last while the disk takes no writes."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.models import Session
from django.utils import timezone

from annotator.database.faults import write_fault
from annotator.database.rows import select_rows

SHUT_OUT = "shut_out"  # all that is left in the session of an account that was deactivated
DEACTIVATED = "This account has been deactivated. An administrator can activate it again."


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        """As Django's does, with less work, since every request begins with it."""
        found = select_rows(Session, "session_key", self.session_key or "")
        if found and found[0].expire_date > timezone.now():
            return found[0]
        self._session_key = None
        return None

    def save(self, must_create: bool = False) -> None:
        try:
            super().save(must_create)
        except UpdateError as error:  # Django takes any fault of the database for a logout
            if not (error.__context__ and write_fault(error.__context__)):
                raise
