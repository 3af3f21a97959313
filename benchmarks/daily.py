"""A day's update on seven years of history, beside the same on one year and beside building the study anew."""

from dataclasses import replace
from datetime import UTC, date, datetime, time
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import time_machine

from benchmarks.timing import seconds, show_ratio
from eventcast.assets import demo
from tests.studies import TinyStudy

END, DAYS = date(2013, 11, 21), 3


def morning(study: TinyStudy, market: demo.Market, day: date) -> float:
    """The seconds of the run after `day`'s cutoff, given its headlines in a new file and the whole price history."""
    market.headlines.filter(pl.col("published").dt.date() == day).write_csv(study.folder / f"headlines-{day}.csv")
    market.prices.filter(pl.col("date") < day).write_csv(study.folder / "prices.csv")
    with time_machine.travel(datetime.combine(day, time(14, 1), UTC).timestamp()):
        return seconds(study.run)


def measure(folder: Path, years: int) -> tuple[float, float]:
    """The seconds of the first build, and of the fastest day after it."""
    start = END.replace(END.year - years)
    market = demo.generate(start, END)
    first, *days = market.prices["date"].unique().sort().tail(DAYS + 1)
    history = replace(market, headlines=market.headlines.filter(pl.col("published").dt.date() < first))
    study = TinyStudy.make(folder, history, start=start, end=None, test_from=date(2013, 7, 1), refit_every=126)
    study.set(models=["eb_cnn"], tweets=None)
    build, *updates = (morning(study, market, day) for day in (first, *days))
    return build, min(updates)


def main() -> None:
    with TemporaryDirectory() as folder:
        (_, one), (build, seven) = (measure(Path(folder, str(years)), years) for years in (1, 7))
    show_ratio("a day on seven years, against a day on one", one, seven)
    show_ratio("a day on seven years, against building anew", build, seven)


if __name__ == "__main__":
    main()
