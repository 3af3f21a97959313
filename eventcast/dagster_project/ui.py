"""Dagster's web UI and daemon on one study, on loopback."""

import os
import socket
import sys
from pathlib import Path
from typing import NoReturn

from eventcast.assets.study import Study
from eventcast.dagster_project.instance import open_instance
from eventcast.errors import EventcastError

HOST = "127.0.0.1"


def serve(study: Study, port: int) -> NoReturn:
    with socket.socket() as probe:
        if probe.connect_ex((HOST, port)) == 0:
            raise EventcastError(f"Port {port} is in use. Choose another with --port.")
    open_instance(study.dagster_home, study.settings.postgres).dispose()
    os.environ.update(
        DAGSTER_HOME=str(study.dagster_home),
        EVENTCAST_STUDY=str(study.root),
        PATH=os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
    )
    os.chdir(study.dagster_home)  # Dagster puts the current folder on the import path
    module = "eventcast.dagster_project.definitions"
    command = ["-m", "dagster", "dev", "--module-name", module, "--host", HOST, "--port", str(port)]
    os.execv(sys.executable, [sys.executable, *command])
