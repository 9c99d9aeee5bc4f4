"""A process that the supervisor runs: `web SOCKET`, `worker QUEUE` or `beat`."""

import gc
import os
import socket
import sys
import warnings
from importlib import import_module
from typing import Any

from annotator.formats import limits
from annotator.parent_watchdog import end_with_parent


def web(descriptor: str) -> None:
    import waitress
    from django.conf import settings

    from webapp.wsgi import application

    import_module(settings.ROOT_URLCONF)
    # A full collection stops every thread, and most objects are the program's own.
    gc.freeze()
    # A save waits for the interpreter's lock after each query, while another thread computes.
    sys.setswitchinterval(0.001)
    proxy: dict[str, Any] = {
        "trusted_proxy": settings.SUTURE_PROXY,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
    waitress.serve(
        application,
        sockets=[socket.socket(fileno=int(descriptor))],
        threads=8,
        max_request_body_size=limits.UPLOAD_BYTES + limits.MB,
        # A download must not need the disk, which may be full.
        outbuf_high_watermark=4 * limits.MB,
        outbuf_overflow=256 * limits.MB,
        inbuf_overflow=2 * limits.MB,
        ident="Suture",
        connection_limit=1000,  # a browser keeps several open
        asyncore_use_poll=True,
        **(proxy if settings.SUTURE_URL else {}),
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

    app.start(["--quiet", "beat"])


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
