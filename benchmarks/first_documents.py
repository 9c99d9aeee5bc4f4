"""Annotating from the gold what a project's queue gives first. It runs in `suture shell`."""

import uuid
from pathlib import Path

from annotator.accounts.models import User
from annotator.corpus.models import Project
from annotator.editing.services import apply_edit
from annotator.learning.queue.next_document import next_document
from benchmarks import corpora
from ml.scoring import distinct


def accept_first(count: int, texts: str, gold: str, label: str) -> None:
    """In the only project, with its default queue, holdout and blind share."""
    project, user, last = Project.objects.get(), User.objects.create_user("scripted"), 0
    project.memberships.create(user=user)
    for _ in range(count):
        choice = next_document(project=project, user=user, after=last)
        assert choice is not None
        document = project.documents.get(pk=(last := choice.document))
        [example] = corpora.examples([Path(texts, f"{document.name}.txt")], Path(gold), label)
        adding = [
            {"kind": "add", "id": f"T{number}", "label": label, "fragments": mention.fragments}
            for number, mention in enumerate(distinct(example.text, example.mentions), start=1)
        ]
        apply_edit(
            project=project,
            document_id=document.pk,
            user=user,
            edit_id=uuid.uuid4(),
            revision=0,
            operations=[*adding, {"kind": "set_status", "status": "accepted"}],
        )
