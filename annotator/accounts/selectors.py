"""Finding accounts."""

from annotator.accounts.models import User
from annotator.errors import UserError


def find_user(username: str) -> User:
    if user := User.objects.filter(username=username.strip()).first():
        return user
    raise UserError(f"There is no account named “{username}”.")
