"""The command line. Commands import what they need as they run, so that `--help` answers at once."""

import os
import sys

from eventcast.cli import pipes, studies  # noqa: F401  (they register their commands)
from eventcast.cli.app import app
from eventcast.errors import EventcastError


def main() -> None:
    try:
        app(prog_name="eventcast")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader, such as `head`, has enough
    except SystemExit as ended:
        if ended.code == 130:  # Typer's answer to Ctrl-C
            print("eventcast: stopped. Finished work is kept.", file=sys.stderr)
        raise
    except (EventcastError, OSError) as error:
        sys.exit(f"eventcast: {error}")
