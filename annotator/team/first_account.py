"""The one-time link on which an installation's first account is made."""

from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from annotator.accounts.models import Membership, User
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Project
from annotator.errors import ConflictError


def _token() -> str:
    return salted_hmac("suture.first-account", "", algorithm="sha256").hexdigest()[:32]


def first_account_path() -> str | None:
    """The one-time link's path. It follows from the secret key, and dies with the first account."""
    return None if User.objects.exists() else reverse("first-account", args=[_token()])


def opens_first_account(token: str) -> bool:
    return constant_time_compare(token, _token()) and not User.objects.exists()


def create_first_account(*, username: str, password: str) -> User:
    """An administrator, who joins the projects that commands made before anyone had an account."""
    try:
        with transaction.atomic():
            user = User.objects.create_superuser(username, password=password, is_first=True)
            Membership.objects.bulk_create(
                Membership(project=project, user=user) for project in Project.objects.all()
            )
    except IntegrityError as error:
        raise ConflictError("The first account exists already.") from error
    record(Action.ACCESS, user, detail="Created the first account")
    return user
