"""Django's sessions in the database, which last while the disk takes no writes."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import UpdateError

from annotator.database.faults import write_fault

SHUT_OUT = "shut_out"  # all that is left in the session of an account that was deactivated
DEACTIVATED = "This account has been deactivated. An administrator can activate it again."


class SessionStore(db.SessionStore):
    def save(self, must_create: bool = False) -> None:
        try:
            super().save(must_create)
        except UpdateError as error:  # Django takes any fault of the database for a logout
            if not (error.__context__ and write_fault(error.__context__)):
                raise
