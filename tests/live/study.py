"""A study of one live source, around the week of Independence Day 2015, when Friday was a holiday."""

from datetime import datetime
from zoneinfo import ZoneInfo

import polars as pl

from eventcast.assets.ingest.live.sources import live_sources
from eventcast.assets.settings import Settings
from eventcast.assets.study import Study

STUDY = {"start": "2015-06-29", "test_from": "2015-06-30", "targets": ["AAPL"], "prices": [{"path": "p.csv"}]}


def source_in(root, **settings):
    [source] = live_sources(Study(root, root, Settings(**STUDY | settings)))
    return source


def new_york(stamp):
    return datetime.fromisoformat(f"2015-{stamp}").replace(tzinfo=ZoneInfo("America/New_York"))


def rows_of(source):
    return pl.read_parquet(source.folder / "*.parquet")


def files_of(source):
    """Equal before and after only if no data file was made, removed or rewritten."""
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in source.folder.glob("*.parquet")}
