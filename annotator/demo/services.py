"""Setting up the demo project."""

from contextlib import suppress
from pathlib import Path

from django.db import transaction

from annotator.corpus.models import Project
from annotator.demo.documents import demo_documents
from annotator.errors import UserError
from annotator.jobs.foreground import run_here
from annotator.learning.services import start_training
from annotator.learning.suggestions.selectors import current_version
from annotator.projects.services import create_project
from annotator.terminology.load_job import KIND
from annotator.terminology.models import Terminology
from annotator.transfer.loading.loader import Loader
from annotator.transfer.loading.report import Report

_BRANCHES = {"ADR": "", "Symptom": "D100", "Disease": "D200"}


def prepare_demo() -> Project:
    """Make it once, and have a worker train its first model. Work done in it stays."""
    project = Project.objects.filter(is_demo=True).first() or _create(_terminology())
    if current_version(project) is None:
        with suppress(UserError):  # it is training already, or nothing is accepted any more
            start_training(project=project)
    return project


@transaction.atomic
def _create(terminology: Terminology) -> Project:
    name = "Suture demo" if Project.objects.filter(name="Demo").exists() else "Demo"
    project = create_project(name=name, template="adverse_drug_events", is_demo=True)
    Loader(project=project, report=Report(None)).load(demo_documents())
    for label in project.labels.filter(name__in=_BRANCHES):
        label.bindings.create(terminology=terminology, branch=_BRANCHES[label.name])
    return project


def _terminology() -> Terminology:
    paths = [str(Path(__file__).with_name("terms.csv"))]
    parameters = {"name": "Suture_demo", "release": "invented", "paths": paths}
    job = run_here(project=None, kind=KIND, parameters=parameters)
    return Terminology.objects.get(pk=job.result["terminology"])
