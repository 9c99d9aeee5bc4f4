"""Showing a command's progress."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

_LINE_SECONDS = 15


class Bar(Protocol):
    def __call__(self, done: int, total: int, message: str) -> None: ...


@contextmanager
def progress_bar() -> Iterator[Bar]:
    """On standard error: a bar in a terminal, and elsewhere a line now and then."""
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    shown = time.monotonic()
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as progress:
        task = progress.add_task("", total=None)

        def show(done: int, total: int, message: str) -> None:
            nonlocal shown
            progress.update(task, completed=done, total=total or None, description=message)
            if not console.is_terminal and time.monotonic() - shown > _LINE_SECONDS:
                shown = time.monotonic()
                console.out(f"{message}: {100 * done // total}%" if total else message)

        yield show
