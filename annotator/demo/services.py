"""Setting up the demo project."""

from contextlib import suppress

from django.db import transaction

from annotator.corpus.loading import Loader
from annotator.corpus.models import Project
from annotator.corpus.projects import create_project
from annotator.corpus.report import Report
from annotator.demo.reading import demo_documents
from annotator.errors import UserError
from annotator.learning.services import start_training
from annotator.learning.suggestions import current_version


def prepare_demo() -> Project:
    """Make it once, and have a worker train its first model. Work done in it stays."""
    project = Project.objects.filter(is_demo=True).first() or _create()
    if current_version(project) is None:
        with suppress(UserError):  # it is training already, or nothing is accepted any more
            start_training(project=project)
    return project


@transaction.atomic
def _create() -> Project:
    name = "Suture demo" if Project.objects.filter(name="Demo").exists() else "Demo"
    project = create_project(name=name, labels=["Drug", "ADR", "Disease", "Symptom"], is_demo=True)
    Loader(project=project, report=Report(None)).load(demo_documents())
    return project
