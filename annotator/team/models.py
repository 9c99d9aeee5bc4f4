"""Accounts and memberships."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.crypto import salted_hmac


class User(AbstractUser):
    # Unique, so that of two people who open the one-time link together only one gets an account.
    is_first = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_first"], condition=models.Q(is_first=True), name="one_first_account"
            )
        ]

    @property
    def storage_key(self) -> str:
        """Marks this person's unsent edits in a browser. Another installation's differs."""
        return salted_hmac("storage", str(self.pk), algorithm="sha256").hexdigest()[:16]


class Membership(models.Model):
    project = models.ForeignKey("corpus.Project", models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]
