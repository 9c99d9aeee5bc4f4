"""Listing a set's steps, and going back to one."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.db import transaction

from annotator.accounts.models import User
from annotator.annotations.access import set_for
from annotator.annotations.content import content_of, operations_between
from annotator.annotations.detail_rows import details_in
from annotator.annotations.locks import lock_document
from annotator.annotations.models import AnnotationSet
from annotator.annotations.replay import Replay, Span, Step
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Project, Status
from annotator.editing.services import apply_edit, caused_by
from annotator.editing.stored_names import StoredNames
from annotator.errors import UserError


def steps_of(work: AnnotationSet) -> list[Step]:
    """The newest first."""
    return list(Replay(work, details_in(work)).steps())[::-1]


@transaction.atomic
def restore(
    *,
    project: Project,
    document_id: int,
    user: User,
    edit_id: UUID,
    revision: int,
    to: int,
    wanted: str = "",
) -> int:
    """Bring back a step's mentions, details and open suggestions, as an edit like any other.

    Finished work that this changes is reopened, since nobody has accepted the result.
    """
    document = lock_document(project, document_id)
    work = set_for(document, user, wanted)
    operations = _operations_back_to(work, to)
    if operations and work.status != Status.OPEN:
        operations.insert(0, {"kind": "set_status", "status": Status.OPEN.value})
    record(Action.CHANGED, user, document, f"Restored revision {to}")
    return apply_edit(
        project=project,
        document_id=document_id,
        user=user,
        edit_id=edit_id,
        revision=revision,
        operations=[caused_by(f"Restored revision {to}"), *operations],
        wanted=wanted,
    )


def _operations_back_to(work: AnnotationSet, revision: int) -> list[dict[str, Any]]:
    now = content_of(work)
    replay = Replay(work, now.details)
    steps = replay.steps()
    if not any(step.revision == revision for step in steps):
        raise UserError(f"This work has no revision {revision}.")
    if lost := replay.lost_labels:
        raise UserError(
            f"That step has mentions of “{min(lost)}”, which was merged into another label, and "
            "there is no record of which. Restore another step, and draw them again."
        )
    content, decided_then = replay.content, dict(replay.decisions)
    names, present = StoredNames(), {x.name for x in now.attached_details}
    content = content._replace(  # a terminology may have been loaded since
        details=[
            x._replace(name=names.of(x.name)) if x.kind == "code" and x.name not in present else x
            for x in content.details
        ]
    )
    rejected_then = dict(replay.rejections)
    for _ in steps:  # on to today
        pass
    return [
        *operations_between(now, content),
        *_decisions_between(replay.decisions, decided_then),
        *(
            {"kind": "reject_detail", "about": about._asdict(), "is_rejected": not is_rejected}
            for about, is_rejected in replay.rejections.items()
            if rejected_then.get(about, False) != is_rejected
        ),
    ]


def _decisions_between(
    now: dict[Span, dict[str, Any]], then: dict[Span, dict[str, Any]]
) -> Iterator[dict[str, Any]]:
    for (label, fragments), latest in now.items():
        earlier = then.get((label, fragments)) or latest | {"verdict": None}
        if earlier["verdict"] != latest["verdict"]:
            yield earlier | {"label": label, "fragments": fragments}
