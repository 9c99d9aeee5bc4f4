"""Checking a new code against its terminology, and finding the release that has it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from annotator.annotations.detail_rows import details_in
from annotator.annotations.models import AnnotationSet, Coding, DetailKind
from annotator.corpus.models import Project
from annotator.editing.operations import Operation
from annotator.editing.stored_names import StoredNames
from annotator.editing.validation import details_ever_in
from annotator.errors import UserError
from annotator.formats.records import Detail
from annotator.terminology.composing import Composer
from annotator.terminology.expressions import UnsoundError
from annotator.terminology.models import Terminology
from ml.mentions import NO_CONCEPT


def with_releases(
    operations: Sequence[Operation], project: Project, work: Callable[[], AnnotationSet]
) -> list[Operation]:
    """Give each code its stored name, and each new one its release.

    It may ask a server, so call it with no lock held.
    """
    names, present = StoredNames(), cache(lambda: details_in(work()))
    releases = _Releases(project, names, cache(lambda: details_ever_in(work())))

    def released(detail: dict[str, Any]) -> dict[str, Any]:
        if detail["kind"] != DetailKind.CODE:
            return detail | {"release": ""}
        name, key = names.of(detail["name"]), Detail(**detail).key
        if name != detail["name"] and any(x.key == key and x.value is not None for x in present()):
            name = detail["name"]  # as it was loaded before its terminology
        if detail["value"] is None:
            return detail | {"name": name, "release": ""}
        return detail | {"name": name, "release": releases.release_of(name, detail.get("release"))}

    return [{**x, "detail": released(x["detail"])} if "detail" in x else x for x in operations]


class _Releases:
    def __init__(
        self, project: Project, names: StoredNames, earlier: Callable[[], Sequence[Detail]]
    ) -> None:
        self._project, self._names, self._earlier = project, names, earlier
        self._unreachable: set[int] = set()  # terminologies
        self._composer = cache(Composer)

    def release_of(self, name: str, given: str | None) -> str:
        """A code has a release only if that release is known to have it."""
        system, _, code = name.partition(":")
        terminology = self._names.terminologies.get(system.casefold())
        fault = self._fault_in(terminology, code) if terminology else None
        is_there = fault == ""
        if terminology and is_there and given in (None, terminology.release):
            return terminology.release
        releases = {x.release for x in self._earlier() if (x.kind, x.name) == ("code", name)}
        if given is not None and given in releases:
            return given
        if terminology and is_there:
            return terminology.release
        if fault and not (releases or self._is_in_use(name, "")):
            raise UserError(fault)
        return ""

    def _fault_in(self, terminology: Terminology, code: str) -> str | None:
        """Why the release has no such code, or "". None if its file or server can't tell now."""
        if code == NO_CONCEPT:
            return ""
        if terminology.url and self._is_in_use(f"{terminology.name}:{code}", terminology.release):
            return ""
        if terminology.pk not in self._unreachable:
            try:
                self._composer(terminology).check_known(code)
            except UnsoundError as error:
                return str(error)
            except UserError:
                self._unreachable.add(terminology.pk)
            else:
                return ""
        return None

    def _is_in_use(self, name: str, release: str) -> bool:
        terminology, _, code = name.partition(":")
        rows = Coding.objects.filter(annotation_set__document__project=self._project)
        return rows.filter(terminology=terminology, code=code, release=release).exists()
