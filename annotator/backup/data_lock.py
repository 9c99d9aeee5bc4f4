"""Knowing whether anything is using the data folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings

from annotator.errors import UserError


@contextmanager
def using_the_data(*, alone: bool) -> Iterator[None]:
    """A shared use takes no right to write, and goes unnoted where no lock file can be made."""
    path = Path(settings.SUTURE_HOME, "in-use.lock")
    with suppress(OSError):
        path.touch()
    with ExitStack() as stack:
        if alone or path.exists():
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT if alone else os.O_RDONLY, 0o600)
            stack.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            except BlockingIOError as error:
                raise UserError(
                    "Suture is running. Stop its server, its workers and any command first."
                    if alone
                    else "A backup is being restored. Try again when that has finished."
                ) from error
        yield
