"""Django's sessions in the database, which last while the disk takes no writes."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import UpdateError

from annotator.database.faults import write_fault


class SessionStore(db.SessionStore):
    def save(self, must_create: bool = False) -> None:
        try:
            super().save(must_create)
        except UpdateError as error:  # Django takes any fault of the database for a logout
            if not (error.__context__ and write_fault(error.__context__)):
                raise
