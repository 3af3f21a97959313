"""What every live source is."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from pathlib import Path

from dagster import ConfigurableResource
from filelock import FileLock, Timeout

from eventcast.assets import calendar
from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.live.folders import Status
from eventcast.errors import EventcastError

LOCK_WAIT_SECONDS = 120.0


class LiveSource(ConfigurableResource):
    """A service, and the folder that it collects into. A subclass's fields are keys of `eventcast.toml`."""

    kind: Kind
    label: str
    folder: str

    def collect(self) -> int:
        """Stores what is new and returns how many rows that is. The folder's status keeps the outcome."""
        with self._exclusive_folder() as folder:
            began, before = calendar.now(), Status.load(folder)
            try:
                added = self._collect_into(folder)
            except (EventcastError, OSError) as error:
                Status(collected_at=before.collected_at, error=str(error)).save(folder)
                raise
            Status(collected_at=began).save(folder)
            return added

    def estimate(self) -> str | None:
        """What the next collection may cost; None if it is free."""
        return None

    @abstractmethod
    def _collect_into(self, folder: Path) -> int: ...

    @contextmanager
    def _exclusive_folder(self) -> Iterator[Path]:
        """Also turns every fault within into one line that names this source."""
        folder = Path(self.folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock", timeout=LOCK_WAIT_SECONDS):
                yield folder
        except Timeout:
            raise EventcastError(f"{self.label}: another process is collecting. Try again later.") from None
        except (EventcastError, OSError) as error:
            raise EventcastError(f"{self.label}: {error}") from None


class TargetSource(LiveSource):
    """A service that is asked about the study's targets and days."""

    targets: list[str]
    exchange: str
    cutoff: str
    start: str
    end: str | None

    @property
    def _calendar(self) -> calendar.Calendar:
        return calendar.exchange_calendar(self.exchange, time.fromisoformat(self.cutoff), self._first_day)

    @property
    def _first_day(self) -> date:
        return date.fromisoformat(self.start)

    @property
    def _last_day(self) -> date:
        return date.fromisoformat(self.end) if self.end else date.max
