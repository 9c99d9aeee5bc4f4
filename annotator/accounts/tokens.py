"""API tokens, by which a script acts as the person who made one."""

import secrets
from datetime import timedelta
from typing import Any

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotator.accounts.models import ApiToken, User, digest_of
from annotator.database.faults import unless_unwritable

_NOTED_EVERY = timedelta(minutes=1)


def create_token(*, user: User, name: str) -> str:
    secret = f"suture_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=digest_of(secret))
    return secret


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        kind, _, secret = request.headers.get("Authorization", "").partition(" ")
        if kind.lower() != "bearer":
            return None
        tokens = ApiToken.objects.filter(digest=digest_of(secret.strip()))
        token = tokens.filter(user__is_active=True).select_related("user").first()
        if token is None:
            raise AuthenticationFailed("This token is unknown, or has been revoked.")
        if token.used_at is None or abs(timezone.now() - token.used_at) > _NOTED_EVERY:
            with unless_unwritable():
                tokens.update(used_at=timezone.now())
        return token.user, token


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
