"""Walks every route of the schema with every role."""

import re
import uuid

import pytest
from django.urls import resolve
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIClient

from annotator.accounts.models import Invitation, User
from annotator.accounts.tokens import create_token
from annotator.annotations.models import BulkChange
from annotator.jobs.models import Job
from annotator.learning.models import LabelError, ModelVersion
from annotator.projects.services import create_project
from annotator.terminology.models import Terminology
from tests.support.files import write
from tests.support.project import detail, set_status

ROUTES = [
    (method, path)
    for path, methods in SchemaGenerator().get_schema(public=True)["paths"].items()
    for method in methods
]

# Who may use each route: the least role in the project, or a kind of account. "~" is the project.
LEAST = {
    "account": """
        get me/, get projects/, get templates/, get tokens/, post tokens/, get terminologies/,
        get terminologies/*/concept/, get terminologies/*/search/,
        post terminologies/*/expression/, get terminologies/*/attributes/,
        get terminologies/*/values/, get terminologies/*/branches/""",
    "owner": "delete tokens/*/",
    "administrator": """
        post projects/, get people/, patch people/*/, post people/*/reset/, get invitations/,
        post invitations/, delete invitations/*/, get whole-audit/, get whole-audit/csv/,
        post terminologies/files/, post terminologies/servers/, delete terminologies/*/,
        post terminologies/preview/, post terminologies/loads/*/cancel/""",
    "annotator": """
        get ~, get ~documents/, get ~documents/*/, post ~documents/*/edits/, get ~next/,
        post ~outside-branches/,
        get ~documents/*/history/, post ~documents/*/history/, get ~metadata/, get ~members/,
        get ~doubling/, get ~flags/, get ~matches/, get ~labellings/, post ~labellings/,
        get ~bindings/*/candidates/, get ~recodings/, get ~learning/, get ~learning/progress/,
        get ~learning/queue/, get ~learning/triggers/, get ~learning/versions/,
        get ~learning/unread/, get ~documents/*/place/, get ~completion/,
        get ~guideline/versions/, get ~guideline/versions/*/, post ~todays-names/,
        post ~matches/, post ~mention-search/, get ~changes/, post ~changes/, get ~terminologies/,
        post ~documents/*/suggested-details/, get ~documents/*/conventions/""",
    "author": """
        post ~labellings/*/undo/, post ~recodings/*/undo/, get ~labellings/*/report/,
        get ~recodings/*/report/, post ~changes/*/undo/, get ~changes/*/report/""",
    "reviewer": """
        get ~loaded-readers/,
        get ~agreement/, get ~disagreements/, get ~disputed/, get ~documents/*/adjudication/,
        post ~documents/*/adjudication/, get ~export/, get ~jobs/*/, get ~bindings/*/phrases/,
        get ~bindings/*/proposals/, post ~bindings/*/proposals/,
        get ~bindings/*/retired/, post ~bindings/*/recodings/, get ~learning/second-look/,
        post ~learning/second-look/, put ~learning/second-look/*/, get ~comparison/,
        post ~documents/*/consequences/, post ~results/, post ~results/sentences/,
        post ~results/file/, post ~results/gathering/, get ~export/leftovers/,
        post ~learning/predictions/, post ~export/preparation/,
        get ~comparison/examples/, get ~comparison/file/, post ~documents/*/handover/""",
    "manager": """
        post ~merge/, post ~documents/deletion/, put ~documents/*/name/, get ~loads/,
        post ~loads/*/undo/,
        patch ~, post ~deletion/, delete ~documents/*/, post ~members/, delete ~members/*/,
        post ~assignments/, put ~doubling/, get ~audit/, get ~audit/csv/, post ~attributes/,
        post ~labels/, patch ~labels/*/, put ~labels/*/bindings/, post ~labels/*/merge/,
        post ~uploads/, post ~jobs/*/cancel/, get ~jobs/*/report/, get ~jobs/*/report/csv/,
        post ~learning/train/, post ~learning/preannotate/, post ~learning/import/,
        post ~learning/unread/, post ~guideline/preview/,
        put ~learning/queue/, put ~learning/triggers/, put ~learning/settings/,
        get ~learning/versions/*/file/, post ~learning/versions/*/use/, post ~comparison/,
        get ~identifier-columns/, post ~identifier-columns/,
        delete ~labels/*/, get ~labels/*/usage/,
        patch ~attributes/*/, delete ~attributes/*/, post ~attributes/*/merge/,
        get ~attributes/*/usage/, post ~attributes/*/values/, patch ~attributes/*/values/,
        delete ~attributes/*/values/, post ~attributes/*/values/merge/,
        get ~attributes/*/values/usage/,
        post ~relations/, patch ~relations/*/, delete ~relations/*/, post ~relations/*/merge/,
        get ~relations/*/usage/,
        post ~fields/, patch ~fields/*/, delete ~fields/*/, post ~fields/*/merge/,
        get ~fields/*/usage/, post ~fields/*/values/, patch ~fields/*/values/,
        delete ~fields/*/values/, post ~fields/*/values/merge/, get ~fields/*/values/usage/,
        post ~events/, delete ~events/*/, get ~events/*/usage/, post ~events/*/roles/,
        patch ~events/*/roles/, delete ~events/*/roles/, post ~events/*/roles/merge/,
        get ~events/*/roles/usage/""",
    "uploader": "delete ~uploads/*/, post ~uploads/*/files/, post ~uploads/*/load/",
}
NEEDS = {route.strip(): who for who, routes in LEAST.items() for route in routes.split(",")}
MAY = {
    "outsider": {"account"},
    "administrator": {"account", "administrator"},
    "annotator": {"account", "annotator"},
    "reviewer": {"account", "annotator", "reviewer"},
    "manager": {"account", "annotator", "reviewer", "manager"},
}


def short(method, path):
    path = path.removeprefix("/api/v1/").replace("projects/{project_id}/", "~")
    return f"{method} {re.sub(r'{[a-z_]+}', '*', path)}"


@pytest.fixture
def ids(bench, user):
    bench.load({"a.txt": "rash"}, "--labels", "ADR")
    labelling = {"id": uuid.uuid4(), "label": bench.project.labels.get().pk}
    bench.post("labellings/", labelling | {"phrase": "rash", "places": []})
    report = dict.fromkeys(("preset", "encoder", "notice", "mentions", "out_of_reach"), 0)
    empty = {"settings": {}, "report": report, "snapshot": {"train": [], "holdout": []}}
    bench.edit("a", set_status("accepted"))
    work = bench.project.documents.get().annotation_sets.get()
    dispute = LabelError.objects.create(
        annotation_set=work, strength=9, annotated=[], proposed=[["ADR", [[0, 4]]]]
    )
    ModelVersion.objects.create(project=bench.project, number=1, is_pruned=True, **empty)
    bench.project.guideline_versions.create(number=1, text="Mark rashes.")
    table = write(bench.fresh("table"), {"t.csv": "code,term\n1,rash\n"})
    bench.run("terminology", "load", "T", table)
    binding = bench.project.labels.get().bindings.create(terminology=Terminology.objects.get())
    bench.api.post("/api/v1/invitations/", {}, format="json")
    create_token(user=user, name="Script")
    bench.post("events/", {"label": "ADR"})
    bench.project.jobs.get().traces.all().delete()  # or undoing the load would take the rest away
    return {
        "attribute_id": bench.get("")["attributes"][0]["id"],
        "relation_id": bench.post("relations/", {"name": "After"}).json()["relations"][0]["id"],
        "field_id": bench.post("fields/", {"name": "Sex"}).json()["document_fields"][0]["id"],
        "invitation_id": Invitation.objects.get().pk,
        "token_id": user.tokens.get().pk,
        "user_id": bench.colleague("colleague").user.pk,
        "binding_id": binding.pk,
        "number": 1,
        "terminology_id": binding.terminology_id,
        "load_id": Job.objects.get(project=None).pk,
        "dispute_id": dispute.pk,
        "label_id": labelling["label"],
        "change_id": labelling["id"],
        "project_id": bench.project.pk,
        "document_id": bench.project.documents.get().pk,
        "job_id": bench.project.jobs.get().pk,
        "upload_id": bench.post("uploads/").json()["id"],
    }


def statuses(client, routes, ids, **sent):
    """What is deleted goes last, and what it holds before it."""
    ordered = sorted(routes, key=lambda x: (x[0] == "delete", "/labels/" in x[1], -len(x[1])))
    return {
        short(m, x): getattr(client, m)(x.format(**ids), **sent).status_code for m, x in ordered
    }


def test_every_route_is_known():
    assert {short(*route) for route in ROUTES} == set(NEEDS)


def test_every_route_needs_a_login(ids):
    client = APIClient()
    assert set(statuses(client, [*ROUTES, ("get", "/api/v1/schema/")], ids).values()) == {403}
    for page in (
        "/",
        "/projects/1",
        "/projects/1/documents/1",
        "/people",
        "/password/",
        "/api/v1/docs/",
    ):
        assert client.get(page).url.startswith("/login/")


@pytest.mark.parametrize("who", MAY)
def test_each_role_reaches_its_routes_and_no_other(bench, ids, who):
    is_member = who not in ("outsider", "administrator")
    person = bench.colleague(who, who if is_member else "manager")
    User.objects.filter(username=who).update(is_superuser=who == "administrator")
    if not is_member:
        person.user.memberships.all().delete()
        assert person.api.get("/api/v1/projects/").json() == []
    for route, status in statuses(person.api, ROUTES, ids).items():
        if NEEDS[route] in MAY[who]:
            assert status in (200, 201, 202, 204, 400, 409, 415), route
        else:
            assert status in ((403, 404) if is_member or "~" not in route else (404,)), route


def test_what_is_someones_own_is_open_to_them(api, ids):
    own = [x for x in ROUTES if NEEDS[short(*x)] in ("owner", "author", "uploader")]
    others = {kind: [x for x in own if f"/{kind}s/" in x[1]] for kind in ("recoding", "change")}
    assert not {403, 404} & set(statuses(api, set(own).difference(*others.values()), ids).values())
    for kind, routes in others.items():
        BulkChange.objects.update(kind=kind)
        assert set(statuses(api, routes, ids).values()) == {200}


def test_an_outsider_meets_nothing_of_a_project_in_their_own(bench, ids):
    bench.load(
        {"secret-name.txt": "zorvatin itch", "secret-name.ann": "T1\tADR 0 8\tzorvatin\n"},
        "--accepted",
    )
    bench.edit("secret-name", detail("code", "T1", "T:1", "rash"))
    outsider = bench.colleague("outsider")
    outsider.user.memberships.all().delete()
    User.objects.filter(username="outsider").update(is_superuser=True)
    own = outsider.project = create_project(name="Own", creator=outsider.user)
    outsider.url = f"/api/v1/projects/{own.pk}"
    bench.load({"b.txt": "Zorvatin again"}, "--labels", "ADR", project="Own")
    binding = own.labels.get().bindings.create(terminology=Terminology.objects.get())
    assert outsider.document("b")["suggestions"] == []
    assert outsider.get(f"bindings/{binding.pk}/candidates/", phrase="zorvatin") == []
    ids |= {"project_id": own.pk, "binding_id": binding.pk}
    for path in [path for method, path in ROUTES if method == "get"]:
        body = outsider.api.get(path.format(**ids), {"phrase": "zorvatin"}).getvalue()
        assert not re.search(b"secret-name|itch", body), path


def test_one_projects_things_are_not_reached_through_another(api, user, ids):
    routes = [route for route in ROUTES if route[1].count("{") > 1]
    other = create_project(name="Other", creator=user)
    sound = {
        "id": str(uuid.uuid4()),
        "revision": 1,
        "to": 1,
        "operations": [],
        "basis": "x",
        "work": "own",
        "choices": [],
    }
    found = statuses(api, routes, ids | {"project_id": other.pk}, data=sound, format="json")
    assert set(found.values()) == {404}, found


def test_an_id_beyond_the_databases_integers_is_not_found(api, ids):
    routes = [route for route in ROUTES if "{project_id}" in route[1]]
    assert set(statuses(api, routes, ids | {"project_id": 2**70}).values()) == {404}


def test_a_write_needs_the_csrf_token(user):
    client = APIClient(enforce_csrf_checks=True)
    client.force_login(user)
    assert client.post("/api/v1/projects/", {"name": "X"}, format="json").status_code == 403


@pytest.mark.parametrize("page", ["/", "/api/v1/docs/"])
def test_pages_take_everything_from_this_server(api, page):
    response = api.get(page)
    assert "default-src 'self'" in response["Content-Security-Policy"]
    addresses = re.findall(r'(?:src|href)="([^"]+)"', response.text)
    assert len(addresses) >= 3
    assert all(a.startswith("/static/") and api.head(a).status_code == 200 for a in addresses)


def test_every_route_that_is_audited_has_words_for_it(ids):
    said = {}
    for method, path in ROUTES:
        found = resolve(path.format(**ids))
        view = found.func.cls
        if logged := view.logs_reading if method == "get" else view.logs_writing:
            said[short(method, path)] = logged[1].format(**found.kwargs)
    assert [route for route, words in said.items() if not words] == []
