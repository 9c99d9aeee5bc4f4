"""Whether a worker is there, so that a page can say why a job waits."""

import os
import socket
from collections.abc import Iterable
from datetime import timedelta

import psutil
from django.db.models.functions import Now

from annotator.jobs import heartbeat
from annotator.jobs.clock import recent
from annotator.jobs.models import Worker

SCHEDULER = "beat"  # which announces itself as if it had a queue
_SILENCE = timedelta(seconds=4 * heartbeat.SECONDS)


def announce(queues: Iterable[str], device_notice: str = "") -> None:
    for queue in queues:
        Worker.objects.update_or_create(
            queue=queue,
            host=socket.gethostname(),
            pid=os.getpid(),
            defaults={"seen_at": Now(), "device_notice": device_notice},
        )


def workers_of(queue: str) -> list[Worker]:
    heard = Worker.objects.filter(recent("seen_at", _SILENCE), queue=queue)
    return [worker for worker in heard if not is_gone(worker.host, worker.pid)]


def has_worker(queue: str) -> bool:
    return bool(workers_of(queue))


def other_workers(queue: str) -> int:
    own = socket.gethostname(), os.getpid()
    return sum((worker.host, worker.pid) != own for worker in workers_of(queue))


def is_gone(host: str, pid: int | None) -> bool:
    """Known at once for a process of this machine; of others, only silence tells."""
    return pid is not None and host == socket.gethostname() and not psutil.pid_exists(pid)


def forget_silent_workers() -> None:
    Worker.objects.exclude(recent("seen_at", _SILENCE)).delete()
