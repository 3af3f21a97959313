"""Dagster's web UI and daemon on one study, on loopback."""

import os
import signal
import socket
import sys
from typing import NoReturn

from eventcast.assets.progress import say
from eventcast.assets.study import Study
from eventcast.dagster_project.instance import configure
from eventcast.errors import EventcastError

HOST = "127.0.0.1"
MODULE = "eventcast.dagster_project.definitions"


def serve(study: Study, port: int) -> NoReturn:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise EventcastError(f"Port {port} is in use or not allowed. Choose another with --port.") from error
    configure(study.dagster_home, study.settings.postgres)
    os.environ.update(DAGSTER_HOME=str(study.dagster_home), EVENTCAST_STUDY=str(study.root))
    os.chdir(study.dagster_home)  # Dagster puts the current folder on the import path
    say(f"Dagster is starting at http://{HOST}:{port}/asset-groups\nCtrl-C stops it.")
    # Dagster treats SIGTERM as it does SIGINT, which a shell's background jobs ignore.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `dagster dev` warns that `dg dev`, which is another package, supersedes it.
    python = [sys.executable, "-W", "ignore", "-m", "dagster"]
    options = ["--module-name", MODULE, "--host", HOST, "--port", str(port), "--log-level", "warning"]
    os.execv(sys.executable, [*python, "dev", *options])
