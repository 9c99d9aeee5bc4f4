import time
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from annotator.accounts import session_timeout, throttling
from annotator.accounts.models import ApiToken, Invitation, LoginAttempt, User
from annotator.audit.models import Entry
from annotator.errors import UserError

PASSWORD = "a-long-test-password"
TWICE = dict.fromkeys(("password1", "password2", "new_password1", "new_password2"), PASSWORD)


def link(api, path, **body):
    return api.post(f"/api/v1/{path}", body, format="json").json()["link"]


def log_in(name, password=PASSWORD, **options):
    client = Client(**options)
    return client, client.post("/login/", {"username": name, "password": password}).status_code


def is_in(client, **headers):
    return client.get("/api/v1/me/", headers=headers).status_code == 200


def with_token(api):
    secret = api.post("/api/v1/tokens/", {"name": "Script"}, format="json").json()["token"]
    return APIClient(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"})


@pytest.fixture
def ann(bench):
    ann = bench.colleague("ann")
    ann.user.set_password(PASSWORD)
    ann.user.save()
    ann.api.force_login(ann.user)
    return ann


def test_an_invitation_makes_one_account_with_its_role(bench):
    address = link(bench.api, "invitations/", project=bench.project.pk, role="reviewer")
    client = Client()
    weak = client.post(address, {"username": "new", "password1": "1234", "password2": "1234"})
    assert "too short" in weak.text
    client.post(address, TWICE | {"username": "new"})
    assert client.get(f"{bench.url}/").json()["role"] == "reviewer"
    assert Client().post(address, TWICE | {"username": "another"}).status_code == 404
    assert not User.objects.filter(username="another").exists()


@pytest.mark.parametrize("end", ["expires", "is withdrawn", "loses its administrator"])
def test_a_link_ends(bench, user, end):
    address = link(bench.api, "invitations/")
    assert Client().get(address).status_code == 200
    if end == "expires":
        Invitation.objects.update(expires_at=timezone.now())
    elif end == "is withdrawn":
        bench.api.delete(f"/api/v1/invitations/{Invitation.objects.get().pk}/")
    else:
        User.objects.update(is_superuser=False)
    assert Client().get(address).status_code == 404


def test_a_reset_ends_old_logins_and_tokens_and_lifts_the_throttle(bench, ann):
    script, new = with_token(ann.api), "another-long-password"
    for _ in range(throttling.PER_NAME):
        log_in("ann", "wrong")
    address = link(bench.api, f"people/{ann.user.pk}/reset/")
    Client().post(address, dict.fromkeys(TWICE, new))
    assert [is_in(ann.api), is_in(script), is_in(log_in("ann")[0])] == [False] * 3
    assert is_in(log_in("ann", new)[0])


def test_deactivation_ends_every_way_in_and_frees_their_documents(bench, ann, user):
    bench.load({"a.txt": "rash"})
    script, held = with_token(ann.api), ann.get("next/")["document"]
    assert bench.get("next/")["document"] is None

    def change(person):
        return bench.api.patch(f"/api/v1/people/{person.pk}/", {"is_active": False}, format="json")

    change(ann.user)
    assert [is_in(ann.api), is_in(script), is_in(log_in("ann")[0])] == [False] * 3
    assert bench.get("next/")["document"] == held
    assert change(user).status_code == 400


def test_an_old_login_does_not_come_back_with_its_account(bench, ann):
    for is_active in (False, True):
        bench.api.patch(f"/api/v1/people/{ann.user.pk}/", {"is_active": is_active}, format="json")
    assert not is_in(ann.api)


def test_guessing_is_throttled_by_name_for_a_while(ann):
    assert {log_in("ann", "wrong")[1] for _ in range(throttling.PER_NAME)} == {200}
    assert log_in(" ann ", REMOTE_ADDR="192.0.2.1")[1] == 429
    LoginAttempt.objects.update(at=timezone.now() - timedelta(minutes=throttling.MINUTES))
    assert is_in(log_in("ann")[0])


def test_a_clock_that_is_set_back_does_not_lengthen_the_throttle(ann):
    for _ in range(throttling.PER_NAME):
        log_in("ann", "wrong")
    LoginAttempt.objects.update(at=timezone.now() + timedelta(hours=1))
    assert log_in("ann")[1] == 429
    LoginAttempt.objects.update(at=F("at") - timedelta(minutes=throttling.MINUTES))
    assert is_in(log_in("ann")[0])


def test_a_clock_that_is_set_back_does_not_keep_an_idle_login_alive(ann, settings, monkeypatch):
    settings.SUTURE_IDLE_MINUTES = 30
    start = time.time()
    for minutes, expected in ((-60, True), (-25, False)):
        monkeypatch.setattr(session_timeout.time, "time", lambda now=start + 60 * minutes: now)
        assert is_in(ann.api) == expected


def test_guessing_is_throttled_by_address(ann, monkeypatch):
    monkeypatch.setattr(throttling, "PER_ADDRESS", 3)
    assert [log_in(name)[1] for name in ("a", "b", "c", "ann")] == [200, 200, 200, 429]
    assert log_in("ann", REMOTE_ADDR="192.0.2.1")[1] == 302


@pytest.mark.parametrize(("idle", "stays"), [("0", True), ("1200", False)])
def test_only_a_person_keeps_a_login_alive(ann, settings, monkeypatch, idle, stays):
    settings.SUTURE_IDLE_MINUTES = 30
    start = time.time()
    for minutes, expected in ((20, True), (40, stays)):
        monkeypatch.setattr(session_timeout.time, "time", lambda now=start + 60 * minutes: now)
        assert is_in(ann.api, **{"Suture-Idle": idle}) == expected


def test_a_token_acts_as_its_owner_until_it_is_revoked(bench):
    script = with_token(bench.api)
    assert script.patch(f"{bench.url}/", {"guideline": "x"}, format="json").status_code == 200
    for path in ("tokens/", "invitations/"):
        assert script.post(f"/api/v1/{path}", {"name": "x"}, format="json").status_code == 403
    bench.api.delete(f"/api/v1/tokens/{ApiToken.objects.get().pk}/")
    assert not is_in(script)


def test_a_project_keeps_a_manager(bench, ann, user):
    assert bench.api.delete(f"{bench.url}/members/{user.pk}/").status_code == 400
    assert "now manager" in bench.run("member", "P", "ann", "manager").text
    assert bench.api.delete(f"{bench.url}/members/{user.pk}/").status_code == 204
    assert bench.api.get(f"{bench.url}/").status_code == 404


def test_the_command_sets_a_password_and_the_log_says_so(bench, user, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: "another-long-password")
    bench.run("changepassword", user.username)
    assert is_in(log_in(user.username, "another-long-password")[0])
    assert Entry.objects.filter(detail=f"Set the password of {user.username}").exists()
    with pytest.raises(UserError, match="no account named"):
        bench.run("changepassword", "nobody")
    User.objects.update(identity="issuer subject")
    with pytest.raises(UserError, match="single sign-on"):
        bench.run("changepassword", user.username)
