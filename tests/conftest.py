import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.db.models.signals import post_migrate
from hypothesis import HealthCheck, settings
from rest_framework.test import APIClient

from annotator.accounts.models import User
from annotator.projects.services import create_project
from benchmarks.tiny_encoder import write_tiny_encoder
from tests.support.corpus import POSTS
from tests.support.installation import Installation
from tests.support.project import Workbench

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Django would fill these tables anew after each test, and Suture reads neither.
post_migrate.disconnect(create_contenttypes)
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


def pytest_collection_modifyitems(items):
    """The many quick files come last, so that both cores are busy to the end."""
    items.sort(key=lambda item: item.nodeid.startswith("tests/annotator/"))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoder"), [x.text for x in POSTS])


@pytest.fixture
def user(transactional_db):
    return User.objects.create_superuser("terminologist")


@pytest.fixture
def api(user):
    client = APIClient()
    client.force_login(user)
    return client


@pytest.fixture
def bench(user, api, tmp_path, capsys, settings, tiny_encoder):
    """An empty project, with commands and the API in this process, and no worker."""
    settings.SUTURE_ENCODER = str(tiny_encoder)
    return Workbench(create_project(name="P", creator=user), api, tmp_path, capsys)


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """An installation to copy, since migrating takes seconds."""
    with Installation(tmp_path_factory.mktemp("migrated")) as installation:
        installation.run("doctor", "--only", "database")
        yield installation


@pytest.fixture
def suture(tmp_path, tiny_encoder, migrated):
    """The installed command, with a data folder of its own."""
    with Installation(tmp_path, like=migrated, SUTURE_ENCODER=tiny_encoder) as installation:
        yield installation
