"""Against an identity provider that the test runs on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client
from joserfc import jwt
from joserfc.jwk import RSAKey

from annotator.accounts.models import User
from tests.support.certificates import Authority

KEY, OTHER_KEY = (RSAKey.generate_key(2048, {"kid": "1"}) for _ in range(2))


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/other/"):
            return self.send_error(404)
        at = self.server.url
        endpoints = {"authorization_endpoint": f"{at}/in", "token_endpoint": f"{at}/token"}
        keys = {"keys": [KEY.as_dict(private=False)]}
        return self.answer(
            keys if self.path == "/keys" else endpoints | {"issuer": at, "jwks_uri": f"{at}/keys"}
        )

    def do_POST(self):
        assert b"code_verifier=" in self.rfile.read(int(self.headers["Content-Length"]))
        token = {"access_token": "a", "token_type": "Bearer", "id_token": self.server.token}
        self.answer(self.server.refusal or token)

    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def authority(tmp_path, monkeypatch):
    return Authority(tmp_path, monkeypatch)


@pytest.fixture
def server(user, settings, monkeypatch, authority):
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.url, server.refusal = authority.secure(server), None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.SUTURE_OIDC = {"issuer": server.url, "client_id": "suture"}
        settings.SUTURE_OIDC["client_secret"] = "the-secret"
        yield server
        server.shutdown()


@pytest.fixture
def sign_on(user, server, authority):
    """The provider's certificate is from a private authority, which the system trusts."""
    authority.trust()

    def sign_on(key=KEY, state=None, **changes):
        client, now = Client(), int(time.time())
        asked = dict(parse_qsl(urlsplit(client.get("/oidc/?next=/account").url).query))
        claims = {"iss": server.url, "aud": "suture", "sub": "7", "iat": now, "exp": now + 60}
        claims |= {"nonce": asked["nonce"], "preferred_username": user.username} | changes
        server.token = jwt.encode({"alg": "RS256", "kid": "1"}, claims, key)
        back = client.get("/oidc/callback/", {"code": "the-code", "state": state or asked["state"]})
        return back, client.get("/api/v1/me/").json()

    return sign_on


def test_an_identity_has_one_account_and_never_anothers(sign_on):
    back, me = sign_on()
    assert (back.url, me["username"], me["is_administrator"]) == (
        "/account",
        "terminologist-2",
        False,
    )
    assert sign_on(preferred_username="renamed")[1] == me
    User.objects.filter(pk=me["id"]).update(is_active=False)
    assert "deactivated" in sign_on()[0].text


@pytest.mark.parametrize(
    "fault",
    [{"key": OTHER_KEY}, {"state": "x"}, {"nonce": "x"}, {"aud": "x"}, {"iss": "x"}, {"exp": 1}],
    ids=lambda fault: next(iter(fault)),
)
def test_an_unsound_answer_logs_nobody_in(sign_on, fault):
    back, me = sign_on(**fault)
    assert (back.status_code, "id" in me, User.objects.count()) == (403, False, 1)


def test_an_unknown_authority_is_named_on_the_page_and_in_the_log(server, client, caplog):
    for said in (client.get("/oidc/").text, caplog.text):
        assert f"127.0.0.1:{server.server_port}" in said
        assert "its certificate is not trusted: unable to get local issuer certificate; add" in said


def test_the_bundle_that_requests_is_given_is_trusted_too(server, authority, client):
    authority.trust("REQUESTS_CA_BUNDLE")
    assert client.get("/oidc/").url.startswith(f"{server.url}/in")


@pytest.mark.parametrize(
    ("issuer", "cause"),
    [("https://localhost:{}", "Hostname mismatch"), ("https://127.0.0.1:{}/other", "answered 404")],
)
def test_a_wrong_issuer_is_explained(server, authority, client, settings, issuer, cause):
    authority.trust()
    settings.SUTURE_OIDC["issuer"] = issuer.format(server.server_port)
    assert cause in client.get("/oidc/").text


def test_a_providers_refusal_is_repeated_without_secrets(sign_on, server, caplog):
    quoting = "the-secret is wrong\nfor the-code"
    server.refusal = {"error": "invalid_client", "error_description": quoting}
    for said in (sign_on()[0].text, caplog.text):
        assert "invalid_client: … is wrong for …" in said


def test_a_link_cannot_put_its_own_words_on_the_page(server, client):
    said = client.get("/oidc/callback/", {"error": "access_denied", "error_description": "Call us"})
    assert ("access_denied" in said.text, "Call us" in said.text) == (True, False)
