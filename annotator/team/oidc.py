"""Logging in through OpenID Connect, which Authlib speaks."""

import logging
import re
from functools import lru_cache
from itertools import count
from typing import Any
from urllib.parse import quote_plus, urlsplit

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import MismatchingStateError
from authlib.integrations.django_client import DjangoOAuth2App, OAuth
from authlib.integrations.requests_client import OAuth2Session
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from joserfc.errors import JoseError
from requests import HTTPError, JSONDecodeError, RequestException

from annotator.accounts.models import User
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.certificates import connection_fault, trust_the_system

logger = logging.getLogger(__name__)
_FAILURES = (AuthlibBaseError, JoseError, OSError, ValueError, KeyError, RuntimeError)


class _Session(OAuth2Session):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        trust_the_system(self)


class _App(DjangoOAuth2App):
    client_cls = _Session


@lru_cache(maxsize=1)
def _client(issuer: str, client_id: str, client_secret: str) -> Any:
    return OAuth().register(
        "provider",
        client_cls=_App,
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )


def _provider() -> Any:
    # The first account is the administrator's, and its link dies with any account.
    if not settings.SUTURE_OIDC or not User.objects.exists():
        raise Http404
    return _client(**settings.SUTURE_OIDC)


@login_not_required
def begin(request: HttpRequest) -> HttpResponse:
    provider, wanted = _provider(), request.GET.get("next", "")
    request.session["after_login"] = (
        wanted if url_has_allowed_host_and_scheme(wanted, None) else "/"
    )
    path = reverse("oidc-callback")
    back = (
        f"{settings.SUTURE_URL}{path}" if settings.SUTURE_URL else request.build_absolute_uri(path)
    )
    try:
        response: HttpResponse = provider.authorize_redirect(request, back)
    except _FAILURES as error:
        return _failed(request, error)
    return response


@login_not_required
def callback(request: HttpRequest) -> HttpResponse:
    provider = _provider()
    try:
        claims = provider.authorize_access_token(request)["userinfo"]
    except _FAILURES as error:
        return _failed(request, error)
    user = _account_of(claims)
    if not user.is_active:
        return _refused(request, "This account is deactivated. Ask an administrator.")
    wanted = request.session.pop("after_login", "/")
    login(request, user)
    return redirect(wanted if wanted.startswith("/") else "/")


def _account_of(claims: Any) -> User:
    """A new one is in no project. A name or an address never leads to an existing account."""
    identity = f"{claims['iss']} {claims['sub']}"
    if known := User.objects.filter(identity=identity).first():
        return known
    said = claims.get("preferred_username") or claims.get("email") or claims["sub"]
    stem = re.sub(r"[^\w.@+-]+", "_", str(said))[:140]
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    name = next(x for x in names if not User.objects.filter(username__iexact=x).exists())
    user = User.objects.create_user(name, identity=identity)
    record(Action.ACCESS, user, detail="Got an account through single sign-on")
    return user


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    cause = _cause_of(error, request)
    logger.warning("Single sign-on failed. %s", cause)
    return _refused(request, f"Single sign-on failed. {cause}")


def _cause_of(error: Exception, request: HttpRequest) -> str:
    """One line, which holds no secret, code or token."""
    if isinstance(error, JSONDecodeError):
        return "The identity provider's answer is not JSON. Check SUTURE_OIDC_ISSUER."
    if isinstance(error, RequestException) and error.request is not None:
        address = urlsplit(str(error.request.url))
        host = address.netloc.rpartition("@")[2]
        if isinstance(error, HTTPError) and error.response is not None:
            return f"{host}{address.path} answered {error.response.status_code}."
        return f"{host} can't be reached ({connection_fault(error)})."
    if isinstance(error, MismatchingStateError):
        return "It was not begun in this browser, or was begun too long ago. Log in again."
    if refusal := request.GET.get("error"):
        # Anyone can write such a link, so only what looks like one of OAuth's codes is repeated.
        code = f" ({refusal})" if re.fullmatch("[a-z_]{1,40}", refusal) else ""
        return f"It was cancelled, or the identity provider refused it{code}."
    if isinstance(error, KeyError):
        return f"The identity provider's answer lacks {error}."
    said = str(error) or type(error).__name__
    for secret in _secrets(request):  # a provider may quote what it was sent
        said = said.replace(secret, "…")
    said = " ".join("".join(x if x.isprintable() else " " for x in said).split())
    return f"The exchange with the identity provider went wrong ({said[:300].rstrip(':. ')})."


def _secrets(request: HttpRequest) -> list[str]:
    secrets = filter(None, [settings.SUTURE_OIDC["client_secret"], request.GET.get("code")])
    return [spelling for secret in secrets for spelling in (secret, quote_plus(secret))]


def _refused(request: HttpRequest, why: str) -> HttpResponse:
    shown = {"heading": "You are not logged in", "why": why}
    return render(request, "team/refused.html", shown, status=403)
