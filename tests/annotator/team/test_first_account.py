import pytest

from annotator.accounts.models import User
from annotator.errors import ConflictError
from annotator.projects.services import create_project
from annotator.team.first_account import create_first_account, first_account_path

pytestmark = pytest.mark.django_db
FORM = {"username": "first", "password1": "long-and-unusual", "password2": "long-and-unusual"}


def test_the_link_works_once_and_leads_to_the_projects_made_before(client):
    create_project(name="Earlier")
    link = first_account_path()
    assert client.post(link, FORM).url == "/"
    assert [project["name"] for project in client.get("/api/v1/projects/").json()] == ["Earlier"]
    client.logout()
    client.post(link, FORM | {"username": "second"})
    assert (User.objects.count(), first_account_path()) == (1, None)


def test_without_the_link_there_is_no_way_in(client):
    client.post("/setup/guess/", FORM)
    page = client.get("/", follow=True).text
    assert "one-time link" in page
    assert first_account_path() not in page
    assert not User.objects.exists()


def test_a_weak_password_is_refused(client):
    page = client.post(
        first_account_path(), FORM | {"password1": "password", "password2": "password"}
    )
    assert "too common" in page.text
    assert not User.objects.exists()


def test_two_who_pass_the_check_together_get_one_account():
    create_first_account(username="one", password="x")
    with pytest.raises(ConflictError):
        create_first_account(username="other", password="x")
