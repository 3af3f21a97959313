"""What `import eventcast` offers, and the command line prints. Each function takes the study's folder last."""

from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path

from eventcast.errors import EventcastError

Folder = str | Path
Day = str | date


def as_path(path: Folder) -> Path:
    return Path(path).expanduser().resolve()


def as_list(names: str | Path | Sequence[str | Path]) -> list[str]:
    """A lone name stands for a list of one, and not for its letters."""
    return [str(names)] if isinstance(names, str | Path) else list(map(str, names))


def as_date(day: Day) -> date:
    try:
        return datetime.fromisoformat(str(day)).date()
    except ValueError as error:
        raise EventcastError(f"{day!r} is not a date. Write it like 2013-02-22.") from error
