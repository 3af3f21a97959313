"""Small generated studies for tests that run the whole graph."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

import eventcast
from eventcast.assets import demo

START, TEST_FROM, END = date(2012, 1, 3), date(2012, 8, 1), date(2012, 11, 30)
DEFAULTS = {
    "start": START,
    "end": END,
    "test_from": TEST_FROM,
    "targets": list(demo.COMPANIES)[:4],
    "companies": "companies.csv",
    "models": ["word_list"],
    "refit_every": 50,
    "workers": 1,
    "headlines": [{"path": "headlines*.csv"}],
    "tweets": [{"path": "tweets.csv"}],
    "prices": [{"path": "prices.csv"}],
    "ntn": {"dimensions": 16, "passes": 3},
    "training": {"epochs": 6, "hidden": 16},
}
RESULTS = ("headlines", "mentions", "tweets", "events", "event_embeddings", "daily_tensors", "prices", "returns",
           "forecasts", "controls", "explanations", "trades", "verdicts")  # fmt: skip


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return str(value) if isinstance(value, date) else json.dumps(value)


def cli(*arguments, stdin="", **options):
    command = [sys.executable, "-m", "eventcast", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", **options)


@dataclass
class TinyStudy:
    folder: Path
    settings: dict

    @classmethod
    def make(cls, folder, market_data=None, **settings):
        (market_data or demo.generate(START, END, effect=0.85)).write(folder)
        return cls(folder, DEFAULTS).set(**settings)

    def set(self, **changes):
        """A setting of None is left out."""
        self.settings = {key: value for key, value in (self.settings | changes).items() if value is not None}
        lines = [f"{key} = {toml(value)}\n" for key, value in self.settings.items()]
        (self.folder / "eventcast.toml").write_text("".join(lines), encoding="utf-8")
        return self

    def copy(self, folder):
        shutil.copytree(self.folder, folder)
        return TinyStudy(folder, self.settings)

    def edit(self, file, change):
        change(pl.read_csv(self.folder / file, try_parse_dates=True)).write_csv(self.folder / file)

    def run(self, *span):
        return eventcast.run(*span, study=self.folder)

    def sql(self, query):
        return eventcast.sql(query, self.folder)

    def results(self):
        return {name: self.sql(f"FROM {name} ORDER BY ALL") for name in RESULTS}
