"""The Celery app. A message only says "look at this job": the Job row is the truth."""

import os
from typing import Any

from celery import Celery, signals

from annotator.jobs.kinds import GENERAL

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
_WITH_TASKS = ("assignment", "backup", "jobs", "learning", "search", "transfer")

app = Celery(
    "suture",
    include=[
        *(f"annotator.{name}.tasks" for name in _WITH_TASKS),
        "webapp.broker",
        "webapp.scheduler",
    ],
)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_default_queue=GENERAL,
    task_ignore_result=True,
    # Redis would redeliver a task that is unacknowledged after an hour, in mid-training.
    task_acks_late=False,
    worker_prefetch_multiplier=1,
    # A request doesn't wait for a broker that is down; the sweeper sends the job again.
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    beat_scheduler="webapp.scheduler:Scheduler",
)
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery replaces the logging settings unless this signal has a receiver."""
