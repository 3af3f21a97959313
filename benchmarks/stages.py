"""Time and peak memory of each stage of a first `eventcast run`, then of the other commands.

`python -m benchmarks.stages --headlines 10000000 --passes 1` generates a study; `--study DIR` copies yours.
"""

import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import eventcast
from benchmarks.generated import write_study
from benchmarks.timing import seconds
from eventcast.assets.study import Study
from eventcast.dagster_project.instance import open_instance

COMMAND = [sys.executable, "-m", "eventcast"]
QUERY = "SELECT count(*) FROM forecasts"
STDIN = {"events": "Kestrel Air sues Tolland Steel", "embed": '{"actor": "a", "action": "b", "object": "c"}'}


def memory_during(command: list[str]) -> list[tuple[float, int]]:
    """Runs the command, and samples the resident memory of it and its workers together."""
    process, samples = psutil.Popen(command, stdout=subprocess.DEVNULL), []
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            samples.append((time.time(), sum(member.memory_info().rss for member in family)))
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(process.returncode)
    return samples


def first_run(folder: Path) -> float:
    start = time.time()
    samples = memory_during([*COMMAND, "run", "--study", str(folder)])
    end = time.time()
    with open_instance(Study.open(folder).dagster_home, None) as instance:
        steps = [step for run in instance.get_runs() for step in instance.get_run_step_stats(run.run_id)]
    spans = sorted((step.start_time, step.end_time, step.step_key) for step in steps)
    for first, last, name in [(start, spans[0][0], "start and import"), *spans, (start, end, "whole run")]:
        peak = max((size for at, size in samples if first <= at <= last + 0.2), default=0)
        print(f"  {name:<24}{last - first:9.1f} s{peak / 1e9:8.2f} GB", flush=True)
    return end - start


def commands(folder: Path) -> None:
    def command(*words: str) -> None:
        stdin = STDIN.get(words[0], "").encode()
        subprocess.run([*COMMAND, *words], cwd=folder, input=stdin, capture_output=True, check=True)

    lines = [["--help"], ["run"], ["forecast"], ["sql", QUERY], ["export", "forecasts"], ["events"]]
    for words in lines + [["embed"]] * bool(Study.open(folder).settings.headlines):
        print(f"  eventcast {words[0]:<14}{seconds(lambda words=words: command(*words), repeats=2):9.2f} s")
    for name, arguments in {"run": (), "forecast": (), "sql": (QUERY,)}.items():
        call = getattr(eventcast, name)
        print(f"  eventcast.{name + '()':<14}{seconds(lambda c=call, a=arguments: c(*a, study=folder), 2):9.2f} s")


@contextmanager
def fresh_study(description: str | None) -> Iterator[Path]:
    """A study that has never run, as the command line describes it."""
    parser = ArgumentParser(description=description)
    parser.add_argument("--study", type=Path, help="a study whose paths are absolute")
    parser.add_argument("--passes", type=int, help="of the encoder")
    for name, default in {"headlines": 100_000, "tweets": 0, "targets": 16}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        settings = Path(scratch, "eventcast.toml")
        source = given.study or write_study(settings.parent, given.headlines, given.tweets, given.targets)
        passes = f"\n[ntn]\npasses = {given.passes}\n" if given.passes else ""
        settings.write_text((source / settings.name).read_text("utf-8") + passes, "utf-8")
        print(given.study or f"{given.headlines:,} headlines, {given.tweets:,} tweets, {given.targets} targets")
        yield settings.parent


if __name__ == "__main__":
    with fresh_study(__doc__) as study:
        first_run(study)
        commands(study)
