"""Checking the attributes and codes of an edit against the project and its terminologies.

What the document's file brought, or what this work has had before, may always come back: an undo,
a split or a merge sends it again.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.http import Http404

from annotator.accounts.models import User
from annotator.annotations.access import set_for
from annotator.annotations.content import content_of
from annotator.annotations.models import Attribute, Coding, DetailKind, EditLog
from annotator.corpus.models import Origin, Project
from annotator.editing.operations import Operation
from annotator.errors import UserError
from annotator.formats.records import Detail
from annotator.projects.scheme import offered_attribute_types
from annotator.terminology.models import Terminology
from ml.mentions import NO_CONCEPT


def validated_operations(
    operations: Sequence[Operation], project: Project, document_id: int, user: User, wanted: str
) -> list[Operation]:
    """Return them with each code's release. It may ask a server, so call it with no lock held."""
    validator = _Validator(project, document_id, user, wanted)
    return [
        {**x, "detail": validator.validated(x["detail"])} if "detail" in x else x
        for x in operations
    ]


class _Validator:
    def __init__(self, project: Project, document_id: int, user: User, wanted: str) -> None:
        self._project, self._document_id = project, document_id
        self._user, self._wanted = user, wanted
        self._unreachable: set[int] = set()  # terminologies

    def validated(self, detail: dict[str, Any]) -> dict[str, Any]:
        name, value, release = detail["name"], detail["value"], ""
        for mention, event in (("mention", "event"), ("other", "other_event")):
            if detail.get(event):
                self._check_event(detail[mention], detail[event])
        if value is not None and detail["kind"] == DetailKind.ATTRIBUTE:
            self._check_attribute(name, value)
        elif value is not None and detail["kind"] == DetailKind.CODE:
            release = self._release_of(name, detail.get("release"))
        return detail | {"release": release}

    def _check_attribute(self, name: str, value: str) -> None:
        offered = {x.name: x for x in offered_attribute_types(self._project)}
        type_ = offered.get(name)
        if type_ and value in type_.values:
            return
        if any((x.kind, x.name, x.value) == ("attribute", name, value) for x in self._earlier):
            return
        if not type_:
            valued = f" with the value “{value}”" if value else ""
            raise UserError(
                f"This project has no attribute “{name}”{valued}. It has {', '.join(offered)}, "
                "and a manager adds others in Settings."
            )
        if (
            type_.origin == Origin.USED
            and Attribute.objects.filter(type=type_, value=value).exists()
        ):
            return  # it has more values than it lists
        if not any(type_.values):
            raise UserError(f"{name} is only on or off, so its value is blank, not “{value}”.")
        listed = ", ".join(filter(None, type_.values))
        raise UserError(f"{name} has no value “{value}”. It has {listed}.")

    def _check_event(self, mention: str, event: str) -> None:
        events = [x.event for x in self._earlier if x.kind == "event" and x.mention == mention]
        if event not in events or event == events[0]:
            raise UserError(f"{event} is not a second or later event of {mention}.")

    def _release_of(self, name: str, given: str | None) -> str:
        """A code has a release only if that release is known to have it."""
        system, _, code = name.partition(":")
        terminology = self._terminologies.get(system.casefold())
        is_there = terminology and self._has(terminology, code)
        if terminology and is_there and given in (None, terminology.release):
            return terminology.release
        releases = {x.release for x in self._earlier if (x.kind, x.name) == ("code", name)}
        if given is not None and given in releases:
            return given
        if terminology and is_there:
            return terminology.release
        if terminology and is_there is False and not (releases or self._is_in_use(name, "")):
            raise UserError(f"{terminology.name} ({terminology.release}) has no code “{code}”.")
        return ""

    def _has(self, terminology: Terminology, code: str) -> bool | None:
        """None if its file or its server can't tell now."""
        if code == NO_CONCEPT:
            return True
        if terminology.url and self._is_in_use(f"{terminology.name}:{code}", terminology.release):
            return True
        if terminology.pk not in self._unreachable:
            try:
                return terminology.source.describe(code) is not None
            except UserError:
                self._unreachable.add(terminology.pk)
        return None

    def _is_in_use(self, name: str, release: str) -> bool:
        terminology, _, code = name.partition(":")
        rows = Coding.objects.filter(annotation_set__document__project=self._project)
        return rows.filter(terminology=terminology, code=code, release=release).exists()

    @cached_property
    def _terminologies(self) -> dict[str, Terminology]:
        return {x.name.casefold(): x for x in Terminology.objects.all()}

    @cached_property
    def _earlier(self) -> list[Detail]:
        """Every detail that the work has, or has had."""
        document = self._project.documents.filter(pk=self._document_id).first()
        if document is None:
            raise Http404("The project has no such document.")
        work = set_for(document, self._user, self._wanted)
        edits = EditLog.objects.filter(annotation_set=work.pk or 0).values_list(
            "operations", flat=True
        )
        past = [Detail(**x["detail"]) for some in edits for x in some if "detail" in x]
        return [x for x in (*content_of(work).details, *past) if x.value is not None]
