"""Details that a person has turned down or removed, so that no model suggests them again."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import ml
from annotator.annotations.models import AnnotationSet
from annotator.formats.learnable import stored_kind
from annotator.formats.records import Detail
from annotator.projects.scheme import TodaysNames
from ml.mentions import Fragments, as_fragments, tidy


class Rejection(NamedTuple):
    """It names its mentions by their words alone, so it outlives their ids and their labels."""

    kind: str
    name: str
    value: str  # of an attribute, or the name of a link's field
    fragments: Fragments
    target: Fragments  # none but for a link to a mention

    @classmethod
    def of(cls, text: str, detail: ml.Detail) -> "Rejection":
        value = "" if detail.kind == "code" else detail.value
        target = tidy(text, detail.target.fragments) if detail.target else ()
        own = tidy(text, detail.mention.fragments)
        return cls(stored_kind(detail), detail.name, value, own, target)

    @classmethod
    def given(cls, about: Mapping[str, Any]) -> "Rejection":
        return cls.stored([about[name] for name in cls._fields])

    @classmethod
    def stored(cls, listed: Sequence[Any]) -> "Rejection":
        kind, name, value, fragments, target = listed
        return cls(kind, name, value, as_fragments(fragments), as_fragments(target))

    def today(self, names: TodaysNames) -> "Rejection":
        said = names.detail(Detail(self.kind, "", self.name, "", self.value))
        return self._replace(name=said.name, value=said.value or "")


def rejections_in(work: AnnotationSet, names: TodaysNames) -> list[Rejection]:
    return [Rejection.stored(x).today(names) for x in work.rejected_details]
