"""A set's past, from its events, and going back to it."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction

from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.corpus.models import Project
from annotator.editing.content import Content, content_of, operations_between
from annotator.editing.models import AnnotationSet, Event
from annotator.editing.reading import set_for
from annotator.editing.services import apply_edit, locked
from annotator.errors import UserError
from annotator.formats.records import Detail, FileMention
from annotator.team.models import User
from ml.mentions import as_fragments

_MOST_SHOWN = 20  # changes of one step


class Step(NamedTuple):
    event: Event
    changes: list[str]
    mentions: int  # afterwards


class _Replay:
    def __init__(self, work: AnnotationSet) -> None:
        project = work.document.project
        self._text = work.document.text
        self._names = dict(project.labels.values_list("id", "name"))
        self._renamed = project.renamed_labels()
        self._events = work.events.select_related("user").order_by("revision") if work.pk else []
        self._mentions: dict[str, FileMention] = {}
        self._details: dict[tuple[str, ...], Detail] = {}

    @property
    def content(self) -> Content:
        details = [x for x in self._details.values() if x.value is not None]
        return Content(list(self._mentions.values()), details)

    def steps(self) -> Iterator[Step]:
        for event in self._events:
            changes = list(filter(None, map(self._apply, event.operations)))
            if (more := len(changes) - _MOST_SHOWN) > 0:
                changes = [*changes[:_MOST_SHOWN], f"and {more:,} more"]
            yield Step(event, changes, len(self._mentions))

    def _apply(self, operation: dict[str, Any]) -> str:
        """It says what changed."""
        kind = operation["kind"]
        if kind in ("add", "change", "decide"):
            name = operation["label"]
            label = self._names.get(operation.get("label_id", 0)) or self._renamed.get(name, name)
            fragments = as_fragments(operation["fragments"])
            new = FileMention(operation.get("id", ""), label, fragments, operation.get("flag", ""))
            if kind == "decide":
                is_news = operation["verdict"] == "rejected" and operation.get(
                    "was_suggested", True
                )
                return f"Rejected {self._quoted(new)}" if is_news else ""
            old, self._mentions[new.id] = self._mentions.get(new.id), new
            if old:
                return f"Changed {self._quoted(old)} to {self._quoted(new)}"
            return f"Added {self._quoted(new)}"
        if kind == "remove":
            return f"Removed {self._quoted(self._mentions.pop(operation['id'], None))}"
        if kind == "set_detail":
            detail = Detail(**operation["detail"])
            self._details[detail[:4]] = detail
            verb = "Removed" if detail.value is None else "Set"
            what = f"{detail.kind} {detail.name * (detail.kind != 'note')}".strip()
            value = f": {detail.value}" if detail.value else ""
            return f"{verb} {what} of {self._quoted(self._mentions.get(detail.mention))}{value}"
        if kind == "merge_labels":
            return f"Merged the label {operation['label']} into {operation['into']}"
        if kind == "change_accepted":
            return "Changed accepted work"
        return {"open": "Reopened"}.get(operation["status"], operation["status"].capitalize())

    def _quoted(self, mention: FileMention | None) -> str:
        if mention is None:
            return "a mention"
        words = " … ".join(self._text[start:end] for start, end in mention.fragments)
        return f"“{words[:80]}” ({mention.label})"


def steps_of(work: AnnotationSet) -> list[Step]:
    """The newest first."""
    return list(_Replay(work).steps())[::-1]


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
    """An edit like any other, so it can be gone back on in its turn. The status stays."""
    document = locked(project, document_id)
    work = set_for(document, user, wanted)
    replay = _Replay(work)
    if not any(step.event.revision == to for step in replay.steps()):
        raise UserError(f"This work has no revision {to}.")
    operations = operations_between(content_of(work), replay.content)
    record(Action.CHANGED, user, document, f"Restored revision {to}")
    return apply_edit(
        project=project,
        document_id=document_id,
        user=user,
        edit_id=edit_id,
        revision=revision,
        operations=operations,
        wanted=wanted,
    )
