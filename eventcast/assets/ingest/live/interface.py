"""What every live source is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar, Generic, TypeVar

from filelock import FileLock, Timeout

from eventcast.assets.calendar import now
from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.live.folders import Status, folder_of, label_of
from eventcast.assets.ingest.settings import Source
from eventcast.assets.study import Study
from eventcast.errors import EventcastError

LOCK_WAIT_SECONDS = 120.0

Table = TypeVar("Table", bound=Source)


class LiveSource(ABC, Generic[Table]):
    """The service that one table of `eventcast.toml` names, and the folder that it collects into."""

    kind: ClassVar[Kind]

    def __init__(self, study: Study, table: Table) -> None:
        self.study, self.table = study, table
        self.label = label_of(table)
        self.folder = folder_of(study.root, self.kind, table)

    def collect(self) -> int:
        """Stores what is new and returns how many rows that is. The folder's status keeps the outcome."""
        with self._locked():
            began, before = now(), Status.load(self.folder)
            try:
                added = self._store_new_rows()
            except (EventcastError, OSError) as error:
                Status(collected_at=before.collected_at, error=str(error)).save(self.folder)
                raise
            Status(collected_at=began).save(self.folder)
            return added

    def estimate(self) -> str | None:
        """What the next collection may cost; None if it is free."""
        return None

    @abstractmethod
    def _store_new_rows(self) -> int: ...

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Holds the folder, and turns every fault within into one line that names this source."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock", timeout=LOCK_WAIT_SECONDS):
                yield
        except Timeout:
            raise EventcastError(f"{self.label}: another process is collecting. Try again later.") from None
        except (EventcastError, OSError) as error:
            raise EventcastError(f"{self.label}: {error}") from None
