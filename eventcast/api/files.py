"""What needs no study: events from headlines, and a look at a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import ValidationError

from eventcast.api import Folder
from eventcast.assets.events.extraction import Extractor, extract, prepare
from eventcast.assets.ingest.files.options import Kind, ReadOptions
from eventcast.assets.ingest.files.reader import Reading, find, read
from eventcast.assets.settings import Settings
from eventcast.errors import EventcastError

DEFAULT_EXTRACTOR = Settings.model_fields["extractor"].default


def events(headlines: Sequence[str], extractor: Extractor = DEFAULT_EXTRACTOR) -> pl.DataFrame:
    """One row per event: `headline`, `actor`, `action`, `object`."""
    texts = [headlines] if isinstance(headlines, str) else list(headlines)
    prepare(extractor)
    rows = [(text, *event) for text, found in zip(texts, extract(texts, extractor), strict=True) for event in found]
    return pl.DataFrame(rows, dict.fromkeys(("headline", "actor", "action", "object"), pl.String), orient="row")


def inspect(path: Folder, kind: Kind | None = None, **options: Any) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A file's usable rows as read, and its rejected ones. `options` are a source's settings, such as `timezone`."""
    batches = [batch for reading in readings(path, kind, read_options(**options)) for batch in reading.batches]
    return pl.concat(batch.rows for batch in batches), pl.concat(batch.rejects for batch in batches)


def readings(path: Folder, kind: Kind | None, options: ReadOptions) -> Iterator[Reading]:
    for unit in find(str(path), Path(), kind):
        reading = read(unit, kind, options)
        kind = reading.kind  # one table cannot hold two kinds
        yield reading


def read_options(**options: Any) -> ReadOptions:
    try:
        return ReadOptions(**options)
    except ValidationError as error:
        fault = error.errors()[0]
        raise EventcastError(f"{fault['loc'][0]}: {fault['msg'].removeprefix('Value error, ')}") from error
