"""The periodic tasks, timed by the monotonic clock.

Celery's own scheduler and its messages' expiry go by the time of day. A clock that is set back
would silence the first, and a worker whose clock is ahead would discard every message.
"""

import time
from typing import Any

from celery import beat

from webapp.celery import app

INTERVALS = {  # in seconds
    "suture.sweep": 10,
    "suture.catch_up": 10,
    "suture.train_when_due": 10,
    "suture.index_texts": 10,
    "suture.prune_broker": 60,
    "suture.empty_log": 60,
    "suture.rewind_turns": 60,
    "suture.forget_old_leases": 60,
    "suture.discard_old_uploads": 600,
}
_ran_at: dict[str, float] = {}  # in this worker


class Scheduler(beat.Scheduler):
    def setup_schedule(self) -> None:
        self._due_at = {name: time.monotonic() + seconds for name, seconds in INTERVALS.items()}

    def tick(self, *_: Any, **__: Any) -> float:
        """Send what is due, and return the seconds until more is."""
        for name, seconds in INTERVALS.items():
            if self._due_at[name] <= time.monotonic():
                self.apply_entry(self._entry(name), producer=self.producer)
                self._due_at[name] = time.monotonic() + seconds
        return max(min(self._due_at.values()) - time.monotonic(), 0)

    def _entry(self, name: str) -> beat.ScheduleEntry:
        task = "suture.run_periodic"
        return beat.ScheduleEntry(name, task, args=(name,), app=self.app)


@app.task(name="suture.run_periodic")
def run_periodic(name: str) -> None:
    """Messages that have piled up while the worker was busy or away count as one."""
    if name not in _ran_at or time.monotonic() - _ran_at[name] > INTERVALS[name] / 2:
        try:
            app.tasks[name]()
        finally:
            _ran_at[name] = time.monotonic()
