"""Asking a FHIR server over HTTP, within a deadline, and with an OAuth2 token if it needs one."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote_plus, urlsplit

import requests
import urllib3
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.requests_client import OAuth2Auth, OAuth2Session

from annotator.certificates import connection_fault, trust_the_system
from annotator.errors import UserError
from annotator.formats import limits
from annotator.terminology.fhir_calls import turn_at
from annotator.terminology.fhir_resources import Resource, explanation

SECONDS = 10.0  # for all that one search or look-up asks
_MARGIN = 30  # seconds before its end, from which a token is no longer used
_LONGEST_QUOTATION = 300
_BASIC = re.compile(r"Basic [A-Za-z0-9+/]{8,}=*")


@dataclass(frozen=True)
class Credentials:
    """For OAuth2's client credentials grant."""

    token_url: str
    client_id: str
    client_secret: str = field(repr=False)
    scope: str = ""


class RefusalError(UserError):
    """The server has answered, but not with what it was asked for."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


_tokens: dict[Credentials, tuple[str, float]] = {}  # each with the time until which it is used


@contextmanager
def connect(url: str, language: str, credentials: Credentials | None) -> Iterator["Connection"]:
    with turn_at(urlsplit(url).netloc), requests.Session() as session:
        trust_the_system(session)
        session.headers["Accept"] = "application/fhir+json"
        if language:
            session.headers["Accept-Language"] = language
        yield Connection(session, url, credentials)


class Connection:
    """It follows no redirect: words and secrets go to the address that an administrator named."""

    def __init__(
        self, session: requests.Session, url: str, credentials: Credentials | None
    ) -> None:
        self._session, self._url, self._credentials = session, url.rstrip("/"), credentials
        self._deadline = time.monotonic() + SECONDS
        self._token = ""

    def get(self, operation: str, query: Mapping[str, Any]) -> Resource:
        status, content = self._send(operation, query)
        if status == 401 and self._credentials:  # a token may be revoked before its time
            _tokens.pop(self._credentials, None)
            status, content = self._send(operation, query)
        try:
            answer = dict(json.loads(content))
        except (ValueError, TypeError, RecursionError):
            answer = {}
        if status == 200 and answer.get("resourceType") in ("ValueSet", "Parameters"):
            return answer
        said = self._quoted(explanation(answer))
        if status in (401, 403):
            advice = (
                "Check the client's scope" if self._credentials else "Give a client's id and secret"
            )
            said = f"{said.rstrip('.') or 'access is denied'}. {advice}."
        host = urlsplit(self._url).netloc
        raise RefusalError(f"{host} answered {status}: {said or 'that is no FHIR answer.'}", status)

    def _send(self, operation: str, query: Mapping[str, Any]) -> tuple[int, bytes]:
        if self._credentials:
            self._token = self._token_for(self._credentials)
            self._session.auth = OAuth2Auth({"access_token": self._token, "token_type": "bearer"})
        with (
            self._reaching(self._url),
            self._session.get(
                f"{self._url}/{operation}",
                params=query,
                timeout=self._left(),
                allow_redirects=False,
                stream=True,
            ) as response,
        ):
            content = bytearray()  # in pieces, since a socket's time-out starts over with each byte
            while self._left() and len(content) < limits.FILE_BYTES:
                if not (piece := response.raw.read1(65536, decode_content=True)):
                    break
                content += piece
            return response.status_code, bytes(content)

    def _token_for(self, credentials: Credentials) -> str:
        token, until = _tokens.get(credentials, ("", 0.0))
        if token and time.monotonic() < until:
            return token
        if not credentials.client_secret:
            raise UserError(
                f"The client secret for {urlsplit(self._url).netloc} is not on this machine: "
                "backups leave it out. An administrator has to connect the server again."
            )
        said = ""
        for method in ("client_secret_basic", "client_secret_post"):  # a server may take only one
            try:
                token, lifetime = self._fetch_token(credentials, method)
            except AuthlibBaseError as error:
                said = said or ": ".join(map(str, filter(None, [error.error, error.description])))
            except (requests.HTTPError, ValueError, TypeError, KeyError):
                continue
            else:
                _tokens[credentials] = token, time.monotonic() + lifetime - _MARGIN
                return token
        raise UserError(
            f"{urlsplit(credentials.token_url).netloc} gave no token "
            f"({self._quoted(said) or 'its answer holds none'}). Check the token address, and the "
            "client's id, secret and scope."
        )

    def _fetch_token(self, credentials: Credentials, method: str) -> tuple[str, float]:
        client = OAuth2Session(
            credentials.client_id,
            credentials.client_secret,
            token_endpoint_auth_method=method,
            scope=credentials.scope or None,
        )
        with client, self._reaching(credentials.token_url):
            trust_the_system(client)
            token = client.fetch_token(
                credentials.token_url,
                grant_type="client_credentials",
                timeout=self._left(),
                allow_redirects=False,
            )
        return str(token["access_token"]), float(token.get("expires_in") or 3600)

    @contextmanager
    def _reaching(self, url: str) -> Iterator[None]:
        host = urlsplit(url).netloc
        try:
            yield
        except (requests.HTTPError, requests.JSONDecodeError):  # it was reached
            raise
        except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
            raise UserError(f"{host} did not answer in {SECONDS:g} seconds.") from None
        except (OSError, urllib3.exceptions.HTTPError) as error:
            cause = self._quoted(connection_fault(error))
            raise UserError(f"{host} can't be reached ({cause}).") from None

    def _left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def _quoted(self, said: str) -> str:
        """A server may repeat what it was sent."""
        if own := self._credentials:
            said = _BASIC.sub("Basic …", said)
            spellings = (own.client_secret, quote_plus(own.client_secret))
            for secret in filter(None, (self._token, *spellings)):
                said = said.replace(secret, "…")
        return " ".join(said.split())[:_LONGEST_QUOTATION]
