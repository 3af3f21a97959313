"""Reading headlines: time and peak memory at one and ten million rows, and from 100,000 article files.

The baselines are told the columns and the format, check nothing, and hold everything in memory.
"""

import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from benchmarks.timing import seconds, show_ratio
from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.assets.ingest.files.reader import read

START = datetime(2007, 1, 1, 12, tzinfo=UTC)
MILLION = 1_000_000


def write_table(path: Path, rows: int) -> None:
    number = pl.col("number")
    pl.LazyFrame({"number": pl.int_range(rows, eager=True)}).select(
        published=(pl.lit(START) + pl.duration(seconds=21 * number)).dt.to_string("%F %T%:z"),
        title=pl.format("Company {} raises its outlook, and its shares rise {} percent", number, number % 9),
        ticker=pl.format("T{}", number % 500),
    ).sink_csv(path)


def write_articles(folder: Path, count: int) -> None:
    for number in range(count):
        at = START + timedelta(minutes=35 * number)
        (day := folder / f"{at:%Y%m%d}").mkdir(parents=True, exist_ok=True)
        header = f"-- Story {number}\n-- \n-- {at:%a %b %d, %Y %I:%M%p} EST\n-- http://example.com\n\n"
        (day / f"story-{number}").write_text(header + "Shares rose. " * 150)


def ours(unit: Path) -> int:
    return sum(len(batch.rows) for batch in read(unit, "headlines", ReadOptions()).batches)


def pandas_table(path: Path) -> int:
    import pandas as pd

    table = pd.read_csv(path)
    return len(table.assign(published=pd.to_datetime(table["published"], utc=True)))


def dateutil_articles(folder: Path) -> int:
    from dateutil.parser import parse

    headers = (path.read_text().splitlines() for path in sorted(folder.glob("*/*")))
    return len([(lines[0][3:], parse(lines[2][3:], tzinfos={"EST": -18_000})) for lines in headers])


def measure(reader: Callable[[Path], int], unit: Path, rows: int) -> tuple[float, int]:
    """Seconds, and the process's peak megabytes on Linux."""
    counts: list[int] = []
    taken = seconds(lambda: counts.append(reader(unit)))
    assert counts == [rows]
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def in_new_process(work: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> None:
    for name, write, baseline, rows in [
        ("CSV rows, against pandas", write_table, pandas_table, MILLION),
        ("CSV rows, against pandas", write_table, pandas_table, 10 * MILLION),
        ("article files, against a loop with dateutil", write_articles, dateutil_articles, 100_000),
    ]:
        with TemporaryDirectory() as folder:
            unit = Path(folder, "news")
            in_new_process(write, unit, rows)
            theirs, own = (in_new_process(measure, reader, unit, rows) for reader in (baseline, ours))
        show_ratio(f"{rows:,} {name}", theirs[0], own[0])
        print(f"{'  peak memory':<64} baseline {theirs[1]:8} MB  ours {own[1]:8} MB", flush=True)


if __name__ == "__main__":
    main()
