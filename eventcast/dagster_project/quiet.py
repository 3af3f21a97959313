"""Keeps Dagster off the terminal. A run's log is in the UI, and a failure reaches the user as one line of ours."""

import logging
import sys
from contextlib import AbstractContextManager, redirect_stderr
from typing import Any, TextIO, cast

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
STORAGE_COMPLAINTS = ("Exception while storing event", "Falling back to storing", "Exception while writing logger call")

# An asset that waits is skipped, and Dagster would warn of each check that it therefore did not run.
logging.getLogger("dagster._core.execution.plan.active").setLevel(logging.ERROR)
logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)  # it logs a traceback for a Ctrl-C that meets it


def without_storage_complaints() -> AbstractContextManager[TextIO]:
    """On a full disk Dagster writes these straight to standard error, and then raises the same fault."""
    return redirect_stderr(cast(TextIO, _Filtered(sys.stderr)))


class _Filtered:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return len(text) if text.startswith(STORAGE_COMPLAINTS) else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
