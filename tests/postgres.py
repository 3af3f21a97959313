"""A real Postgres server on loopback, from the binaries of Debian's `postgresql` package."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

PASSWORD = "only-for-tests"


@contextmanager
def postgres_server():
    """Yields the URL of an empty database that asks for a password. Skips the test if it cannot."""
    pytest.importorskip("dagster_postgres")
    binaries = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if binaries is None:
        pytest.skip("Postgres is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    with tempfile.TemporaryDirectory() as folder:  # not pytest's, which only its owner may enter

        def run(program, *arguments):
            command = [binaries.with_name(program), "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(PASSWORD)
        run("initdb", "--username=eventcast", "--pwfile=password", "--auth=md5", "--no-sync", "-E", "UTF8")
        run("pg_ctl", "start", "--log=log", "-o", f"-h 127.0.0.1 -p {port} -k '' -c fsync=off")
        try:
            yield f"postgresql://eventcast:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
