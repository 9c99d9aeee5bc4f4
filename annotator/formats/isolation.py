"""Running a parser in a child process, with limits on its memory and time.

A PDF or a spreadsheet of a few kilobytes can make its library allocate gigabytes, or loop, in
native code that Python can't interrupt. One child serves all files, and is replaced if it dies.
"""

import atexit
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar, cast

from annotator.formats import limits
from annotator.formats.records import FormatError

Content = TypeVar("Content")
Result = TypeVar("Result")
_TOO_MUCH = (
    "It is damaged, or reading it takes more than the limit of {} of memory or {} seconds. "
    "Split it, or save a new copy."
)
_lock = threading.Lock()


def isolated(parse: Callable[[Content, str], Result], content: Content, where: str) -> Result:
    """Return `parse(content, where)`. `parse` must be a module's own function."""
    with _lock:
        if _child().poll() is not None:
            _stop()
        child = _child()
        assert child.stdin is not None
        assert child.stdout is not None
        try:
            pickle.dump((parse, content, where, limits.PARSER_SECONDS), child.stdin)
            child.stdin.flush()
            result, fault = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            _stop()
            cause = _TOO_MUCH.format(limits.megabytes(limits.PARSER_BYTES), limits.PARSER_SECONDS)
            raise FormatError(where, cause) from error
        except BaseException:  # an interruption, after which the next call would get this answer
            _stop()
            raise
    if fault:
        raise FormatError(*fault)
    return cast(Result, result)


@cache
def _child() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a library's complaint may quote the text
        # pypdfium2 imports NumPy, whose threads would each take a share of the memory.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )


@atexit.register
def _stop() -> None:
    if _child.cache_info().currsize:
        with suppress(OSError), _child() as child:
            child.kill()
        _child.cache_clear()


def _serve() -> None:
    """Answer until the parent closes the pipe."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit, and a lower one may be in force
        resource.setrlimit(resource.RLIMIT_AS, (limits.PARSER_BYTES, limits.PARSER_BYTES))
    while True:
        parse, content, where, seconds = pickle.load(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process
        try:
            pickle.dump((parse(content, where), None), sys.stdout.buffer)
        except FormatError as error:
            pickle.dump((None, (error.where, error.cause)), sys.stdout.buffer)
        sys.stdout.buffer.flush()
        del content


if __name__ == "__main__":
    _serve()
