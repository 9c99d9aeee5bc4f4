"""The audit log. It holds no document text, and outlives what it speaks of."""

from django.db import models
from django.utils import timezone


class Action(models.TextChoices):
    VIEWED = "viewed"
    CHANGED = "changed"
    ADJUDICATED = "adjudicated"
    LOADED = "loaded"
    EXPORTED = "exported"
    TRAINED = "trained"
    DELETED = "deleted"
    CONFIGURED = "configured"
    ACCESS = "access"  # accounts, roles and tokens
    LOGIN = "login"


class Entry(models.Model):
    """Rows are only ever added, and have no foreign keys.

    A document is known by its id alone, since its name may be a patient's.
    """

    at = models.DateTimeField(default=timezone.now)
    username = models.CharField(max_length=150)  # empty for a command, or for Suture itself
    action = models.CharField(max_length=20, choices=Action)
    project_id = models.BigIntegerField(null=True)
    project = models.TextField(blank=True)
    document_id = models.BigIntegerField(null=True)
    detail = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["username", "at"], name="entries_of_a_person"),
            models.Index(fields=["project_id", "id"], name="entries_of_a_project"),
        ]
