"""Writes a file and reads it back whole."""

from datetime import datetime

import polars as pl

from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.assets.ingest.files.reader import Batch, read


def read_whole(path, kind=None, **options):
    batches = list(read(path, kind, ReadOptions(**options)).batches)
    return Batch(pl.concat(batch.rows for batch in batches), pl.concat(batch.rejects for batch in batches))


def read_text(folder, text, kind=None, name="data.csv", **options):
    (folder / name).write_bytes(text.encode())
    return read_whole(folder / name, kind, **options)


def read_stamps(folder, *stamps, **options):
    return read_text(folder, "date,title\n" + "".join(f'"{stamp}",News\n' for stamp in stamps), **options)


def utc(text):
    return datetime.fromisoformat(text + "Z")
