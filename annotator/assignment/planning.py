"""What assigning a document would do. The dialog's preview and the assignment both ask this."""

from collections.abc import Collection, Set
from enum import StrEnum
from typing import NamedTuple

from annotator.corpus.models import DocumentState


class Effect(StrEnum):
    ASSIGNED = "assigned"
    REASSIGNED = "reassigned"  # taken from someone who had not begun it
    SECOND_READING = "second_reading"  # it has been read, and is now to be read again
    TAKEN_BACK = "taken_back"
    CANCELLED = "cancelled"  # it no longer waits for a second reading
    # With these it is left as it is.
    UNCHANGED = "unchanged"
    READ_ALREADY = "read_already"
    IN_PROGRESS = "in_progress"
    DISPUTED = "disputed"


LEFT_ALONE = (Effect.UNCHANGED, Effect.READ_ALREADY, Effect.IN_PROGRESS, Effect.DISPUTED)


class Situation(NamedTuple):
    """People are known by their ids, and loaded readers by name. None is other loaded work."""

    state: str
    is_doubled: bool
    finished: Set[int | str | None]
    at_work: Set[int]  # they have it open, or have begun it and are still there
    assigned: Set[int]


class Plan(NamedTuple):
    effect: Effect
    assigned: Set[int]  # afterwards
    is_doubled: bool


def plan_assignment(now: Situation, users: Collection[int], *, cancel: bool = False) -> Plan:
    """With no users it is taken back, which ends a promised second reading only with `cancel`."""

    def left_alone(effect: Effect) -> Plan:
        return Plan(effect, now.assigned, now.is_doubled)

    if not users:
        if cancel and now.is_doubled and len(now.finished | now.at_work) < 2:
            return Plan(Effect.CANCELLED, set(), is_doubled=False)
        return Plan(Effect.TAKEN_BACK if now.assigned else Effect.UNCHANGED, set(), now.is_doubled)
    if now.state == DocumentState.DISPUTED:
        return left_alone(Effect.DISPUTED)
    if not (due := set(users) - now.finished):
        return left_alone(Effect.READ_ALREADY)
    others = now.at_work - due
    is_settled = now.state in (DocumentState.ACCEPTED, DocumentState.SKIPPED)
    room = max(2 if now.is_doubled else 1, len(set(users))) - len(now.finished)
    if others and not is_settled and len(others | due) > room:
        return left_alone(Effect.IN_PROGRESS)
    assigned = due | (now.assigned & others)
    is_doubled = now.is_doubled or len(due) > 1 or bool(now.finished)
    if (assigned, is_doubled) == (now.assigned, now.is_doubled):
        return left_alone(Effect.UNCHANGED)
    if now.assigned - assigned:
        return Plan(Effect.REASSIGNED, assigned, is_doubled)
    return Plan(Effect.SECOND_READING if now.finished else Effect.ASSIGNED, assigned, is_doubled)
