"""“No suitable concept” never stands beside a code of the same terminology."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from annotator.annotations.detail_rows import details_in
from annotator.annotations.models import AnnotationSet
from annotator.errors import UserError
from annotator.formats.records import Detail, DetailKey
from ml.mentions import NO_CONCEPT


def needless(details: Iterable[Detail], set_now: Collection[DetailKey]) -> list[Detail]:
    """Those that say so beside a code, where one of the two has just been set."""
    codes = [x for x in details if x.kind == "code" and x.value is not None]
    touched = {_place(x) for x in codes if x.key in set_now}
    coded = {_place(x) for x in codes if not _is_none(x)}
    return [x for x in codes if _is_none(x) and _place(x) in touched and _place(x) in coded]


def refuse_needless(
    operations: Sequence[Mapping[str, Any]], work: Callable[[], AnnotationSet]
) -> None:
    """Raise UserError if the edit says so of a mention that keeps a code."""
    said = {(x := Detail(**y["detail"])).key: x for y in operations if "detail" in y}
    if any(x.kind == "code" and x.value is not None and _is_none(x) for x in said.values()):
        details = {x.key: x for x in details_in(work())} | said
        for code in (x for x in needless(details.values(), said) if x.key in said):
            raise UserError(
                f"{code.name} can't stand beside a code. Remove those of {code.mention}."
            )


def _is_none(code: Detail) -> bool:
    return code.name.partition(":")[2] == NO_CONCEPT


def _place(code: Detail) -> tuple[str, str, str]:
    return code.mention, code.event, code.name.partition(":")[0].casefold()
