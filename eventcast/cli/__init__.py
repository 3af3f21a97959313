"""The command line. Commands import what they need as they run, so that `--help` answers at once."""

import os
import signal
import sys

import typer

from eventcast.cli import pipes, studies
from eventcast.errors import EventcastError

INTERRUPTED = 128 + signal.SIGINT  # Typer's exit status after Ctrl-C

app = typer.Typer(
    help="Does this news predict tomorrow's stock move, and could you have traded it?",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
app.add_typer(studies.app)
app.add_typer(pipes.app)


def main() -> None:
    # While other work holds a core, torch's threads would spin as they wait for it, at a third of the speed.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        app(prog_name="eventcast")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader, such as `head`, has enough
    except SystemExit as ended:
        if ended.code == INTERRUPTED:
            print("eventcast: stopped. Finished work is kept.", file=sys.stderr)
        raise
    except (EventcastError, OSError) as error:
        sys.exit(f"eventcast: {error}")
