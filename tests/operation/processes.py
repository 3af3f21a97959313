"""Runs in processes of their own, to be killed, interrupted and starved."""

import multiprocessing
import os
import sys
import time
from datetime import date

from eventcast.assets import demo
from eventcast.cli import main
from tests.studies import TinyStudy

START, END = date(2012, 6, 1), date(2012, 11, 30)

# Each process is forked with the libraries loaded, so that its time is spent, and cut short, in real work.
FORKS = multiprocessing.get_context("forkserver")
LIBRARIES = ["exchange_calendars", "gensim", "spacy", "torch._dynamo", "sklearn.linear_model"]
FORKS.set_forkserver_preload(
    [*LIBRARIES, "eventcast.dagster_project.backfill", "eventcast.assets.reports.report", __name__]
)


def small_study(folder, model):
    market = demo.generate(START, END, effect=0.85)
    return TinyStudy.make(folder, market, start=START, test_from=date(2012, 10, 1), refit_every=25, models=[model])


def tables(study):
    others = ("stamps", "checkpoints", "dev_forecasts")
    return study.results() | {name: study.sql(f"FROM {name} ORDER BY ALL") for name in others}


def differences(study, expected):
    return [name for name, rows in tables(study).items() if not rows.equals(expected[name])]


class Run:
    """`eventcast run`, under way. `prepare` is called in its process first."""

    def __init__(self, study, prepare=None):
        self._errors, writer = FORKS.Pipe(duplex=False)
        self.process = FORKS.Process(target=_run, args=(study.folder, writer, prepare))
        self.process.start()
        self.began = time.monotonic()

    def finish(self):
        """The exit status, and the lines of standard error."""
        with open(self._errors.fileno(), closefd=False) as errors:
            lines = errors.read().splitlines()
        self.process.join()
        self.seconds = time.monotonic() - self.began
        return self.process.exitcode, lines

    def kill_after(self, seconds):
        """Says whether the run was still going."""
        self.process.join(seconds)
        self.process.kill()
        return self.finish()[0] != 0


def _run(folder, errors, prepare):
    os.dup2(errors.fileno(), 2)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if prepare:
        prepare()
    sys.argv = ["eventcast", "run", "--study", str(folder)]
    main()
