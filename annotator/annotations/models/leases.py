"""A person's hold on a document, which keeps the queue from giving it to another."""

from django.db import models

from annotator.accounts.models import User
from annotator.corpus.models import Document


class Hold(models.TextChoices):
    AHEAD = "ahead"  # the queue has chosen it as their next
    OPEN = "open"  # they have seen it, or begun it
    ASSIGNED = "assigned"


class Lease(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="leases", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    hold = models.CharField(max_length=10, choices=Hold)
    until = models.DateTimeField(null=True)  # null for one that doesn't run out

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "user"], name="one_lease")]
        indexes = [models.Index(fields=["user", "hold", "document"], name="leases_of_a_person")]
