"""How many of a process's threads may wait for terminology servers at once.

The web process has eight threads. A server that hangs must not get them all, and a burst of
searches on one that is well should only have to queue for a moment.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from annotator.errors import UserError

_MOST_EACH, _MOST = 3, 5  # calls to one server, and to all
PATIENCE = 1.0  # seconds

_calls: list[tuple[str, float]] = []  # each one's host, and when it began
_changed = threading.Condition()


@contextmanager
def turn_at(host: str) -> Iterator[None]:
    """Wait briefly for a turn, and not at all behind calls that are already overdue."""
    arrived = time.monotonic()
    with _changed:
        while ahead := _in_the_way(host):
            if (left := min(arrived, max(ahead)) + PATIENCE - time.monotonic()) <= 0:
                raise UserError(
                    f"{host} was not asked, since earlier requests still wait for an answer. "
                    "Try again in a moment."
                )
            _changed.wait(left)
        _calls.append(call := (host, time.monotonic()))
    try:
        yield
    finally:
        with _changed:
            _calls.remove(call)
            _changed.notify_all()


def _in_the_way(host: str) -> list[float]:
    own = [began for other, began in _calls if other == host]
    if len(own) >= _MOST_EACH:
        return own
    return [began for _, began in _calls] if len(_calls) >= _MOST else []
