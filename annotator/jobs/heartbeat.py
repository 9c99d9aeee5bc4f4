"""A thread that keeps saying "still alive" while its process does something long."""

import logging
import threading
from collections.abc import Callable

from django.db import Error, connection

logger = logging.getLogger(__name__)
SECONDS = 5


class Heartbeat:
    def __init__(self, beat: Callable[[], object], *, at_once: bool = False) -> None:
        self._beat = beat
        if at_once:
            self._try_beat()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="heartbeat", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        while not self._stopped.wait(SECONDS):
            self._try_beat()
        connection.close()

    def _try_beat(self) -> None:
        try:
            self._beat()
        except Error as error:
            logger.warning("A heartbeat was not stored (%s)", type(error).__name__)
            connection.close()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
