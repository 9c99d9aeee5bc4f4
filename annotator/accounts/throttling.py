"""A limit on guessing passwords. The counts are in the database, so all processes share them."""

from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotator.accounts.models import LoginAttempt

MINUTES = 15
PER_NAME, PER_ADDRESS = 10, 100  # a whole ward may share an address


def may_try(username: str, address: str) -> bool:
    """The attempt counts before its password is checked, or many at once would all get through."""
    attempts, name, address = LoginAttempt.objects, _hashed(username), address[:64]
    now = timezone.now()
    attempts.filter(at__lt=now - timedelta(minutes=MINUTES)).delete()
    attempts.filter(at__gt=now).update(at=now)  # the clock was set back
    own = attempts.create(name=name, address=address)
    by_name, by_address = attempts.filter(name=name), attempts.filter(address=address)
    if by_name.count() > PER_NAME or by_address.count() > PER_ADDRESS:
        own.delete()  # or trying too early would put the end off
        return False
    return True


def forgive(username: str) -> None:
    LoginAttempt.objects.filter(name=_hashed(username)).delete()


def _hashed(username: str) -> str:
    return salted_hmac("login", username, algorithm="sha256").hexdigest()
