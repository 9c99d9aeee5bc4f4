"""Accounts, their roles in projects, and the secrets that let them in."""

import hashlib

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.crypto import salted_hmac


class User(AbstractUser):
    # Unique, so that of two people who open the one-time link together only one gets an account.
    is_first = models.BooleanField(default=False)
    # The issuer and the subject, for an account that logs in through OpenID Connect.
    identity = models.TextField(null=True, unique=True)  # noqa: DJ001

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


class Role(models.TextChoices):
    """Each may do all that those before it may."""

    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    MANAGER = "manager"

    def includes(self, other: "Role") -> bool:
        return Role.values.index(self) >= Role.values.index(other)


class Membership(models.Model):
    project = models.ForeignKey("corpus.Project", models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MANAGER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]


class Invitation(models.Model):
    """A link that works once: for a new account, or for a new password of `user`."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    project = models.ForeignKey("corpus.Project", models.CASCADE, null=True, related_name="+")
    role = models.CharField(max_length=10, choices=Role, default=Role.ANNOTATOR)
    note = models.CharField(max_length=100, blank=True)  # whom it is for
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)


class LoginAttempt(models.Model):
    """One that has not succeeded. What is typed as a name may be a password, so it is hashed."""

    name = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)


def digest_of(secret: str) -> str:
    """Enough for a long random secret, and it outlives a change of the secret key."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
