"""Logs that hold no document text."""

import logging
import traceback
from typing import Any


class TextlessFormatter(logging.Formatter):
    """Shows an exception's type and frames. Its message may quote a note, as a database's do."""

    def formatException(self, ei: Any) -> str:  # noqa: N802
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + getattr(kind, "__name__", "")
