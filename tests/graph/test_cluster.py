"""The same work in a process pool, on a Dask cluster, and with Dagster's records in Postgres."""

import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import pytest
from distributed import Client
from polars.testing import assert_frame_equal

from eventcast.assets.events import assets as events
from eventcast.assets.study import Study
from eventcast.assets.workers import Workers
from eventcast.dagster_project.instance import open_instance
from tests.postgres import postgres_server
from tests.studies import TinyStudy


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and two worker processes that each have a folder of their own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, processes = f"tcp://127.0.0.1:{port}", []
    scheduler = ["scheduler", "--port", str(port), "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        for number, command in enumerate([scheduler, worker, worker]):
            (folder := tmp_path / f"machine{number}").mkdir()
            dask = [Path(sys.executable).with_name("dask"), *command, "--host", "127.0.0.1", "--no-dashboard"]
            processes.append(stack.enter_context(subprocess.Popen(dask, cwd=folder, stderr=subprocess.DEVNULL)))
            stack.callback(processes[-1].kill)
        client = stack.enter_context(Client(address, timeout=120, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield client, processes[1:]


def test_a_cluster_that_loses_a_worker_gives_the_local_results(finished, cluster, tmp_path, monkeypatch):
    client, workers = cluster
    monkeypatch.setattr(events, "HEADLINES_A_TASK", 200)

    def kill_when_busy():
        while not all(client.processing().values()):
            pass
        workers[0].kill()

    Thread(target=kill_when_busy, daemon=True).start()
    study = TinyStudy.make(tmp_path / "study", models=finished.settings["models"], scheduler=client.scheduler.address)
    study.run()
    assert workers[0].poll() == -9
    for name, table in study.results().items():
        assert_frame_equal(table, finished.results()[name], abs_tol=1e-6)


def test_a_process_pool_keeps_the_order_of_its_tasks():
    assert list(Workers(2).map(pow, ((number, 2) for number in range(9)))) == [0, 1, 4, 9, 16, 25, 36, 49, 64]


@pytest.mark.parametrize("processes", [1, 2])
def test_groups_of_tasks_get_their_own_results(processes):
    groups = [[(2, 1)], [(2, 2), (2, 3), (2, 4)], [(3, 2)], [(3, 3), (3, 4)]]
    found = [list(group) for group in Workers(processes).map_groups(pow, groups)]
    assert [[task for task, _ in group] for group in found] == groups
    assert [[power for _, power in group] for group in found] == [[2], [4, 8, 16], [9], [27, 81]]


def test_dagster_keeps_a_studys_records_in_postgres(quick):
    with postgres_server() as url:
        quick.set(postgres=url).run()
        with open_instance(Study.open(quick.folder).dagster_home, url) as instance:
            assert [run.is_success for run in instance.get_runs()] == [True]
    assert not list(quick.folder.glob(".dagster/**/*.db"))
