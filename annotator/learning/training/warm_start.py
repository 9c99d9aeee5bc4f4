"""Where a training starts: from the current version, an imported one, or the bare encoder."""

from typing import Any, NamedTuple

from annotator.corpus.models import Split, Status
from annotator.learning.models import ModelVersion
from annotator.learning.training.snapshots import Work, words_of
from ml.presets import FEW_WORDS

_NETWORK = ("system", "preset", "encoder", "actions")


class Outset(NamedTuple):
    version: ModelVersion | None
    learned: list[Work]  # by that version, as it is now
    new: list[Work]


def outset(
    current: ModelVersion | None, train: list[Work], settings: dict[str, Any], *, afresh: bool
) -> Outset:
    if current is None or afresh:
        return Outset(None, [], train)
    if _can_go_on(current, train, settings):
        known = {(set_id, revision) for set_id, revision in current.snapshot["train"]}
        if new := [work for work in train if (work.set_id, work.revision) not in known]:
            return Outset(current, [x for x in train if (x.set_id, x.revision) in known], new)
    origin = current if current.source else current.origin
    if origin is None or origin.report["notice"]:
        return Outset(None, [], train)
    fits = all(origin.settings.get(name) == settings[name] for name in _NETWORK)
    return Outset(origin if fits else None, [], train)


def _can_go_on(current: ModelVersion, train: list[Work], settings: dict[str, Any]) -> bool:
    if current.settings != settings or current.report["notice"]:  # it may lack its encoder
        return False
    is_own = not (current.source or current.origin_id)
    if is_own and current.report.get("is_shallow") and words_of(train) > FEW_WORDS:
        return False
    # A model can't unlearn a document that has been reopened, skipped or deleted.
    if not {set_id for set_id, _ in current.snapshot["train"]} <= {x.set_id for x in train}:
        return False
    # Nor can it unlearn one that it has trained on unannotated.
    unread = current.project.documents.filter(pk__in=current.self_trained_on, split=Split.TRAIN)
    if unread.exclude(status=Status.SKIPPED).count() < len(current.self_trained_on):
        return False
    # The last update of it was turned down, or rolled back.
    latest = current.project.model_versions.order_by("number").last()
    return current.is_pinned or latest is None or latest.continued_from != current.number
