"""A process that `serve` runs: `web SOCKET`, `worker QUEUE` or `beat`."""

import os
import socket
import sys
import warnings

from annotator.formats import limits
from annotator.lifeline import end_with_parent


def web(descriptor: str) -> None:
    import waitress

    from webapp.wsgi import application

    waitress.serve(
        application,
        sockets=[socket.socket(fileno=int(descriptor))],
        threads=8,
        max_request_body_size=limits.UPLOAD_BYTES + limits.MB,
        ident="Suture",
    )


def worker(queue: str) -> None:
    from webapp.celery import app

    # Celery warns root users on account of pickled messages. These are JSON.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    # The solo pool suits CUDA and macOS, and is the quick one on the embedded broker.
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", "--pool=solo", "-c1", f"-Q{queue}", f"-n{queue}@%h", *alone])


def beat() -> None:
    from webapp.celery import app

    # The schedule is a few short intervals, so there is nothing to keep in a file.
    app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])


if __name__ == "__main__":
    end_with_parent(sys.stdin.fileno())
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    match sys.argv[1:]:
        case ["web", descriptor]:
            web(descriptor)
        case ["worker", queue]:
            worker(queue)
        case _:
            beat()
