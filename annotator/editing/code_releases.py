"""Checking a new code against its terminology, and finding the release that has it."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

from annotator.annotations.models import AnnotationSet, Coding, DetailKind
from annotator.corpus.models import Project
from annotator.editing.operations import Operation
from annotator.editing.validation import details_ever_in
from annotator.errors import UserError
from annotator.formats.records import Detail
from annotator.terminology.models import Terminology
from ml.mentions import NO_CONCEPT


def with_releases(
    operations: Sequence[Operation], project: Project, work: Callable[[], AnnotationSet]
) -> list[Operation]:
    """Give each new code its release. It may ask a server, so call it with no lock held."""
    releases = _Releases(project, cache(lambda: details_ever_in(work())))

    def released(detail: dict[str, Any]) -> dict[str, Any]:
        is_code = detail["kind"] == DetailKind.CODE and detail["value"] is not None
        found = releases.release_of(detail["name"], detail.get("release")) if is_code else ""
        return detail | {"release": found}

    return [{**x, "detail": released(x["detail"])} if "detail" in x else x for x in operations]


class _Releases:
    def __init__(self, project: Project, earlier: Callable[[], Sequence[Detail]]) -> None:
        self._project, self._earlier = project, earlier
        self._unreachable: set[int] = set()  # terminologies

    def release_of(self, name: str, given: str | None) -> str:
        """A code has a release only if that release is known to have it."""
        system, _, code = name.partition(":")
        terminology = self._terminologies.get(system.casefold())
        is_there = terminology and self._has(terminology, code)
        if terminology and is_there and given in (None, terminology.release):
            return terminology.release
        releases = {x.release for x in self._earlier() if (x.kind, x.name) == ("code", name)}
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
