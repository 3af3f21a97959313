import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

import eventcast
from eventcast.assets import warehouse
from tests.operation.processes import Run, differences, small_study, tables


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    return small_study(tmp_path_factory.mktemp("fresh"), "word_list")


@pytest.fixture(scope="module")
def undisturbed(fresh, tmp_path_factory):
    study = fresh.copy(tmp_path_factory.mktemp("undisturbed") / "study")
    run = Run(study)
    assert run.finish() == (0, [])
    return study, run.seconds


@pytest.fixture
def study(fresh, tmp_path):
    return fresh.copy(tmp_path / "study")


@pytest.fixture
def done(undisturbed, tmp_path):
    return undisturbed[0].copy(tmp_path / "done")


def test_a_backfill_killed_three_times_ends_in_the_same_tables(study, undisturbed):
    moments = random.Random(0)
    killed = [Run(study).kill_after(moments.uniform(0.1, 0.5) * undisturbed[1]) for _ in range(3)]
    assert any(killed)
    assert Run(study).finish() == (0, [])
    assert differences(study, tables(undisturbed[0])) == []


def test_two_runs_at_once_and_queries_meanwhile_lose_nothing(study, undisturbed):
    runs, counts = [Run(study), Run(study)], set()
    while any(run.process.is_alive() for run in runs):
        time.sleep(0.3)
        if (study.folder / "warehouse.duckdb").exists():
            counts.add(study.sql("SELECT count(*) FROM headlines").item())
    waited = (0, ["Another run is at work on this study. Waiting for it."])
    assert sorted(run.finish() for run in runs) == [(0, []), waited]
    assert counts - {0} == {undisturbed[0].sql("FROM headlines").height}
    assert differences(study, tables(undisturbed[0])) == []


def test_a_full_disk_and_ctrl_c_each_end_in_a_line_and_the_next_run_finishes(study, undisturbed):
    for room in (50_000, 1_000_000):  # too little to make the warehouse; enough for that, but not for Dagster's records
        status, lines = Run(study, partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))).finish()
        assert (status, [line.split()[0] for line in lines]) == (1, ["eventcast:"])
    shutil.rmtree(study.folder / "checkpoints", ignore_errors=True)
    run = Run(study)
    while not (study.folder / "checkpoints").exists() and run.process.is_alive():
        time.sleep(0.01)
    os.kill(run.process.pid, signal.SIGINT)
    assert run.finish() == (130, ["eventcast: stopped. Finished work is kept."])
    assert Run(study).finish() == (0, [])
    assert differences(study, tables(undisturbed[0])) == []


def test_a_notebook_that_holds_the_warehouse_is_named_after_a_bounded_wait(done, monkeypatch):
    monkeypatch.setattr(warehouse, "LOCK_WAIT_SECONDS", 0.2)
    holds = "import duckdb; held = duckdb.connect('warehouse.duckdb'); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", holds], cwd=done.folder, stdin=-1, stdout=-1) as notebook:
        notebook.stdout.readline()
        with pytest.raises(eventcast.EventcastError, match="perhaps a notebook"):
            done.run()
        notebook.communicate(b"\n")
    assert done.run().updated == []


def test_an_older_warehouse_is_migrated_and_a_newer_one_refused(done, monkeypatch):
    with monkeypatch.context() as upgraded:
        step = "ALTER TABLE forecasts ADD note VARCHAR DEFAULT 'kept'"
        upgraded.setattr(warehouse, "MIGRATIONS", [*warehouse.MIGRATIONS, step])
        assert done.sql("SELECT DISTINCT note FROM forecasts").item() == "kept"
    with pytest.raises(eventcast.EventcastError, match="Upgrade eventcast"):
        done.run()
