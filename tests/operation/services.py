"""Dagster's real processes around a study."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from eventcast.dagster_project.instance import open_instance

REPOSITORY = Path(__file__).parents[2]


@contextmanager
def serving(command, log, **environment):
    """Runs `command` in the repository with no DAGSTER_HOME, and leaves none of its processes behind."""
    inherited = {name: value for name, value in os.environ.items() if name != "DAGSTER_HOME"}
    with log.open("a") as output:
        server = psutil.Popen(
            command, cwd=REPOSITORY, env=inherited | environment, stdout=output, stderr=subprocess.STDOUT
        )
    try:
        yield
    finally:
        for process in [server, *server.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()


def eventually(find, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.5)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def finished_runs(study, job, count):
    """Waits until `count` runs of the job have ended, and gives all its runs, oldest first."""
    with open_instance(study.folder / ".dagster", None) as instance:

        def runs():
            return [run for run in instance.get_runs(ascending=True) if run.job_name == job]

        eventually(lambda: sum(run.is_finished for run in runs()) >= count)
        return runs()
