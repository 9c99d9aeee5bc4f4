"""Training that starts by itself: after a number of accepted documents, or on a schedule.

A scheduled run also has all open documents read, after its training if there is one.
"""

import shutil
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from django.conf import settings
from django.db import transaction
from django.db.models import Count, Q, Sum
from django.utils import timezone

from annotator.annotations.models import AnnotationSet
from annotator.corpus.models import Project, Split, Status
from annotator.errors import UserError
from annotator.formats.limits import MB
from annotator.jobs.models import ACTIVE
from annotator.learning.models import FIRST_AFTER, Triggers, Urgency
from annotator.learning.services import ask_for_all_suggestions, start_training
from annotator.learning.suggestions.due import due_in
from annotator.learning.training.trainer import NO_ROOM

_ROOM_FOR_A_MODEL = 500 * MB
_TRIES_FOR_ROOM = 3


def triggers_of(project: Project) -> Triggers:
    return Triggers.objects.filter(project=project).first() or Triggers(project=project)


def set_triggers(*, project: Project, after_documents: int, cron: str, time_zone: str) -> Triggers:
    if time_zone not in available_timezones() | {"UTC"}:
        raise UserError(f"There is no time zone “{time_zone}”. Name one such as Europe/London.")
    chosen = {
        "after_documents": after_documents,
        "cron": " ".join(cron.split()),
        "time_zone": time_zone,
    }
    following = next_run(cron, time_zone, timezone.now()) if cron else None
    defaults = {**chosen, "next_run_at": following}
    return Triggers.objects.update_or_create(project=project, defaults=defaults)[0]


def next_run(cron: str, time_zone: str, after: datetime) -> datetime:
    advice = "It has a minute, an hour, a day, a month and a weekday: 30 2 * * MON."
    if len(cron.split()) != 5:
        raise UserError(f"The schedule “{cron}” does not have five fields. {advice}")
    try:
        return next(CronSim(cron, after.astimezone(ZoneInfo(time_zone))))
    except CronSimError as error:
        raise UserError(f"The schedule “{cron}” can't be read ({error}). {advice}") from error
    except StopIteration:
        raise UserError(f"The schedule “{cron}” names a day that never comes.") from None


def note_training(project: Project) -> None:
    """Whatever started it and however it ends, this work has had its try."""
    documents, mark = _accepted_work(project)
    tried = {"tried_documents": documents, "tried_mark": mark}
    Triggers.objects.update_or_create(project=project, defaults=tried)


def documents_until_training(project: Project) -> int | None:
    return _still_needed(triggers_of(project), _accepted_work(project)[0])


def start_what_is_due() -> None:
    now = timezone.now()
    unset = Project.objects.exclude(pk__in=Triggers.objects.values("project"))
    Triggers.objects.bulk_create([Triggers(project=x) for x in unset], ignore_conflicts=True)
    _pull_back_schedules(now)
    asking = Triggers.objects.filter(
        Q(after_documents__gt=0) | Q(next_run_at__lte=now) | Q(is_reading_due=True)
    )
    for pk in asking.values_list("pk", flat=True):
        _consider(pk, now)


def _pull_back_schedules(now: datetime) -> None:
    """A run that was planned while the clock was ahead must not hold up those before it."""
    for triggers in Triggers.objects.filter(next_run_at__gt=now):
        following = next_run(triggers.cron, triggers.time_zone, now)
        if triggers.next_run_at and following < triggers.next_run_at:
            unchanged = Triggers.objects.filter(pk=triggers.pk, next_run_at=triggers.next_run_at)
            unchanged.update(next_run_at=following)


@transaction.atomic
def _consider(pk: int, now: datetime) -> None:
    triggers = Triggers.objects.select_for_update(of=["self"]).select_related("project").get(pk=pk)
    project = triggers.project
    if project.jobs.filter(state__in=ACTIVE, kind__in=["train", "load", "import_model"]).exists():
        return  # what is due stays so
    if _is_reading_everything(project):  # or a busy project's reading would never be up to date
        return
    is_due = triggers.next_run_at is not None and triggers.next_run_at <= now
    if is_due:  # counted from now, so that missed runs collapse into one
        triggers.next_run_at = next_run(triggers.cron, triggers.time_zone, now)
    documents, mark = _accepted_work(project)
    before = vars(triggers).copy()
    if triggers.is_reading_due:
        ask_for_all_suggestions(project=project)
    triggers.is_reading_due = is_due  # for the next look, which waits for any training
    triggers.tried_documents = min(triggers.tried_documents, documents)  # some were reopened
    has_enough = _still_needed(triggers, documents) == 0
    if ((is_due or has_enough) and mark != triggers.tried_mark) or _lacked_room(project):
        with suppress(UserError):  # all of it is in the holdout, or a person was quicker
            start_training(project=project, by_itself=True)
            triggers.tried_documents, triggers.tried_mark = documents, mark
    if is_due or vars(triggers) != before:
        triggers.save()


def _is_reading_everything(project: Project) -> bool:
    is_reading = project.jobs.filter(state__in=ACTIVE, kind="preannotate").exists()
    return is_reading and due_in(project).filter(urgency=Urgency.REST).exists()


def _lacked_room(project: Project) -> bool:
    """Whether an automatic training failed for lack of room, and there is some now.

    A quota may hold less than the disk shows, so it is not tried for ever.
    """
    trainings = project.jobs.filter(kind="train").order_by("-id")
    latest = trainings.values_list("gives_way", "error")[:_TRIES_FOR_ROOM]
    failed = [by_itself and error == NO_ROOM for by_itself, error in latest]
    has_room = shutil.disk_usage(settings.SUTURE_HOME).free > _ROOM_FOR_A_MODEL
    return any(failed[:1]) and sum(failed) < _TRIES_FOR_ROOM and has_room


def _still_needed(triggers: Triggers, documents: int) -> int | None:
    needed = triggers.after_documents
    if not triggers.project.model_versions.filter(source="").exists():
        needed = min(needed, FIRST_AFTER)
    return max(needed - max(documents - triggers.tried_documents, 0), 0) if needed else None


def _accepted_work(project: Project) -> tuple[int, str]:
    """How many documents, and a mark that changes with any edit of those that train."""
    sets = AnnotationSet.objects.filter(
        document__project=project, is_reference=True, status=Status.ACCEPTED
    )
    train = Q(document__split=Split.TRAIN)
    sums = sets.aggregate(
        documents=Count("id"), ids=Sum("id", filter=train), revisions=Sum("revision", filter=train)
    )
    return sums["documents"], f"{sums['ids']} {sums['revisions']}"
