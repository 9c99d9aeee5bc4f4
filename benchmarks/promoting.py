"""Timing what the only project's workers do after a promotion. It runs in `suture shell`."""

import json
import random
import shutil
import sys
import time
import uuid
from statistics import median

from annotator.accounts.models import User
from annotator.corpus.models import Project
from annotator.editing.services import apply_edit
from annotator.jobs.models import Job, State
from annotator.jobs.runner import run_job
from annotator.learning.models import ModelVersion, Preannotation
from annotator.learning.queue.next_document import next_document
from annotator.learning.services import catch_up
from annotator.learning.training.versions import use_version

_PROMOTIONS, _ACCEPTED_BETWEEN = 3, 20


def time_promotions() -> None:
    """Print the medians of the processor seconds and of the documents that a new version reads."""
    project, user = Project.objects.get(), User.objects.create_user("scripted")
    project.memberships.create(user=user)
    first = project.model_versions.get()
    _work()
    _rank_the_rest(first)
    runs = []
    for number in range(2, 2 + _PROMOTIONS):
        _accept(project, user)
        version = _copy(first, number)
        started = time.process_time()
        use_version(version=version, pinned=False)
        _work()
        seconds = time.process_time() - started
        runs.append((seconds, Preannotation.objects.filter(model_version=version).count()))
    print(json.dumps([median(column) for column in zip(*runs, strict=True)]))


def _work() -> None:
    """Do as the scheduler and a worker do, until they find nothing more."""
    catch_up()
    while queued := Job.objects.filter(state=State.QUEUED).first():
        job = run_job(queued.pk)
        if job and job.error:
            sys.exit(job.error)
        catch_up()


def _rank_the_rest(version: ModelVersion) -> None:
    """As after an export: every document then has a rank, which makes choosing slowest."""
    worths = list(Preannotation.objects.values_list("worth", flat=True))
    ids = version.project.documents.filter(preannotation=None).values_list("id", flat=True)
    chance = random.Random(0)
    Preannotation.objects.bulk_create(
        Preannotation(document_id=pk, model_version=version, worth=chance.choice(worths))
        for pk in ids
    )


def _accept(project: Project, user: User) -> None:
    last = 0
    for _ in range(_ACCEPTED_BETWEEN):
        choice = next_document(project=project, user=user, after=last)
        assert choice is not None
        apply_edit(
            project=project,
            document_id=(last := choice.document),
            user=user,
            edit_id=uuid.uuid4(),
            revision=0,
            operations=[{"kind": "set_status", "status": "accepted"}],
        )


def _copy(first: ModelVersion, number: int) -> ModelVersion:
    same = {name: getattr(first, name) for name in ("project", "settings", "report", "snapshot")}
    version = ModelVersion.objects.create(number=number, folder_name=uuid.uuid4().hex, **same)
    shutil.copytree(first.folder, version.folder)
    return version
