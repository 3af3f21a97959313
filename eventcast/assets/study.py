"""A study: its settings, its calendar, and the places where its results are kept."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from eventcast.assets.calendar import Calendar, exchange_calendar
from eventcast.assets.progress import say
from eventcast.assets.settings import Settings
from eventcast.assets.settings_file import read_settings
from eventcast.assets.warehouse import Warehouse
from eventcast.errors import EventcastError
from eventcast.models.panel import Input
from eventcast.models.registry import MODELS

LOCK_WAIT_SECONDS = 3600


@dataclass(frozen=True)
class Study:
    root: Path  # where the paths in the settings start
    home: Path  # where results go: the root, except for a variant
    settings: Settings

    @classmethod
    def open(cls, folder: str | Path) -> "Study":
        root = Path(folder).expanduser().resolve()
        return cls(root, root, read_settings(root))

    @property
    def warehouse(self) -> Warehouse:
        return Warehouse.of(self.home)

    @property
    def checkpoints(self) -> Path:
        return self.home / "checkpoints"

    @property
    def reports(self) -> Path:
        return self.home / "reports"

    @property
    def dagster_home(self) -> Path:
        return self.home / ".dagster"

    @property
    def calendar(self) -> Calendar:
        return exchange_calendar(self.settings.exchange, self.settings.cutoff, self.settings.start)

    @cached_property
    def first_test_session(self) -> date:
        return self.calendar.on_or_after(self.settings.test_from)

    def inputs(self, model: str) -> tuple[Input, ...]:
        return tuple((self.settings.custom_models.get(model) or MODELS[model]).inputs)

    def variant(self, home: Path, **changes: Any) -> "Study":
        """This study with other settings, kept in `home`. It starts from a copy, so it redoes only what differs."""
        other = Study(self.root, home, self.settings.model_copy(update=changes))
        home.mkdir(parents=True, exist_ok=True)
        if self.warehouse.path.exists() and not other.warehouse.path.exists():
            with self.lock():
                if self.checkpoints.exists():
                    shutil.copytree(self.checkpoints, other.checkpoints, dirs_exist_ok=True)
                self.warehouse.copy_to(other.warehouse)
        return other

    @contextmanager
    def lock(self) -> Iterator[None]:
        """One process changes a study at a time. The system frees the lock of a killed one."""
        lock = FileLock(self.home / ".lock", is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say("Another run is at work on this study. Waiting for it.")
            try:
                lock.acquire(timeout=LOCK_WAIT_SECONDS)
            except Timeout as error:
                raise EventcastError(f"Another run has held {self.home} for an hour. Try again later.") from error
        try:
            with self.warehouse.kept_open():
                yield
        finally:
            lock.release()
