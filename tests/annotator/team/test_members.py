"""No project loses its last manager, and nobody is demoted or shut out without a word."""

from django.test import Client

from annotator.accounts.models import Membership
from annotator.accounts.sessions import DEACTIVATED


def deactivate(bench, person, **more):
    return bench.api.patch(f"/api/v1/people/{person.user.pk}/", {"is_active": False} | more, "json")


def test_the_last_manager_is_deactivated_only_with_a_successor(bench, user):
    boss, ann = bench.colleague("boss", "manager"), bench.colleague("ann")
    Membership.objects.filter(user=user).delete()
    people = {x["username"]: x["manages_alone"] for x in bench.api.get("/api/v1/people/").json()}
    assert (people["boss"], deactivate(bench, boss).status_code) == (1, 409)
    assert deactivate(bench, boss, successor=ann.user.pk).status_code == 204
    assert ann.get("")["role"] == "manager"


def test_adding_a_member_again_changes_no_role(bench):
    reviewer = bench.colleague("rev", "reviewer")
    refused = bench.post("members/", {"username": "rev", "role": "annotator", "is_new": True})
    assert ("already, as reviewer" in refused.json()["detail"], reviewer.get("")["role"]) == (
        True,
        "reviewer",
    )


def test_someone_who_is_shut_out_is_told_so(bench):
    ann = bench.colleague("ann")
    ann.user.set_password("a-long-test-password")
    ann.user.save()
    ann.api.force_login(ann.user)
    deactivate(bench, ann)
    assert ann.api.get(f"{ann.url}/").json()["detail"] == DEACTIVATED
    assert DEACTIVATED in ann.api.get("/login/").text

    def is_told(password):
        return (
            DEACTIVATED in Client().post("/login/", {"username": "ann", "password": password}).text
        )

    assert (is_told("a-long-test-password"), is_told("a guess")) == (True, False)
