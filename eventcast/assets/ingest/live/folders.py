"""Where each live source collects, and how its last collection went."""

import re
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import ClassVar, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from eventcast.assets.atomic import replacing
from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.settings import FEED_PRESETS, Source
from eventcast.errors import EventcastError

COLLECTED = "collected"


class State(BaseModel):
    """What a source remembers between collections, in a JSON file beside its data."""

    file: ClassVar[str] = "state.json"

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / cls.file
        try:
            return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()
        except ValidationError:
            raise EventcastError(f"{path} is damaged. Restore it, or delete it to start afresh.") from None

    def save(self, folder: Path) -> None:
        with replacing(folder / self.file) as draft:
            draft.write_bytes(self.model_dump_json().encode())


class Status(State):
    file: ClassVar[str] = "status.json"

    collected_at: datetime | None = None  # when the last successful collection began
    error: str | None = None  # why the latest collection failed; None if it did not


def status(folder: Path) -> Status:
    return Status.load(folder)


def folder_of(study_root: Path, kind: Kind, source: Source) -> Path:
    return study_root / COLLECTED / kind / label_of(source)


def service_of(source: Source) -> str | None:
    """The service that a table of `eventcast.toml` names; None for files."""
    return "feed" if getattr(source, "feed", None) else getattr(source, "source", None)


def label_of(source: Source) -> str:
    """A name that is safe to show. A feed's URL can hold a key, so only its host appears."""
    feed = getattr(source, "feed", None)
    if feed is None or feed in FEED_PRESETS:
        return str(feed or service_of(source) or source.path)
    host = re.sub(r"[^\w.-]", "-", str(urlsplit(feed).hostname))
    return f"{host}-{sha256(feed.encode()).hexdigest()[:8]}"
