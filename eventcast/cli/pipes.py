"""Commands whose output is data."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

import eventcast
from eventcast.cli.options import HERE, Columns, DayFirst, StudyFolder, Timezone, file_options

LINES_A_TASK = 5_000
ROLES = ("actor", "action", "object")

app = typer.Typer()


@app.command()
def events(
    extractor: Annotated[Literal["tagger", "reverb"] | None, typer.Option(help="reverb is the paper's.")] = None,
    study: Annotated[Path | None, typer.Option(help="Use this study's extractor.")] = None,
) -> None:
    """Read a headline a line, and print its events as a line of JSON."""
    from eventcast.api.files import DEFAULT_EXTRACTOR
    from eventcast.assets.events.extraction import extract, prepare
    from eventcast.assets.settings_file import read_settings
    from eventcast.assets.workers import Workers

    chosen = extractor or (read_settings(study).extractor if study else DEFAULT_EXTRACTOR)
    prepare(chosen)
    tasks = ((lines, chosen) for lines in _batched(_input_lines()))
    for batch in Workers().map(extract, tasks):
        print("\n".join(json.dumps({"events": [event._asdict() for event in found]}) for found in batch))


@app.command()
def embed(study: StudyFolder = HERE) -> None:
    """Read an event a line, and print its vector as a line of JSON.

    An event is {"actor": "Norvane", "action": "beats", "object": "forecasts"}.
    """
    import polars as pl

    rows = [_event(number, line) for number, line in enumerate(_input_lines(), 1) if line.strip()]
    embedded = eventcast.embed(pl.DataFrame(rows, dict.fromkeys(ROLES, pl.String), orient="row"), study)
    for part in embedded.select("vector").iter_slices():  # polars writes JSON far faster than `json`, but only objects
        print(part.write_ndjson().replace('{"vector":', "").replace("}", ""), end="")


@app.command()
def inspect(
    file: Annotated[str, typer.Argument(help="A file, a folder or a glob.")],
    kind: Annotated[
        Literal["headlines", "tweets", "prices"] | None, typer.Option(help="By default the columns tell.")
    ] = None,
    timezone: Timezone = None,
    day_first: DayFirst = None,
    columns: Columns = None,
    study: Annotated[Path | None, typer.Option(hidden=True)] = None,  # unused, but every command takes it
) -> None:
    """Print a file's usable rows as CSV. The columns taken, and rejected rows, go to standard error."""
    import polars as pl

    from eventcast.api.files import read_options, readings
    from eventcast.assets.progress import say

    used, rejected, is_first = 0, 0, True
    for reading in readings(file, kind, read_options(**file_options(timezone, day_first, columns or ()))):
        say(f"{reading.kind}: " + ", ".join(f"{role} from {name!r}" for role, name in reading.columns.items()))
        for batch in reading.batches:
            rows = batch.rows.drop("file", "line").with_columns(pl.col(pl.List(pl.String)).list.join(" "))
            rows = rows.rename({"tickers": "ticker"}, strict=False)
            sys.stdout.buffer.write(rows.write_csv(include_header=is_first, datetime_format="%+").encode())
            sys.stdout.flush()
            for name, line, reason in batch.rejects.rows():
                say(f"rejected: {name} line {line}: {reason}")
            used += rows.height
            rejected += batch.rejects.height
            is_first = False
    say(f"{used:,} rows used, {rejected:,} rejected")


@app.command()
def sql(query: str, study: StudyFolder = HERE) -> None:
    """Print the result of a read-only query as CSV."""
    from eventcast.api.tables import for_spreadsheets, queried

    # Through a file, so that a slow reader of the output does not hold the warehouse.
    with TemporaryDirectory() as folder:
        result = Path(folder, "result.csv")
        with queried(query, study) as rows:
            for_spreadsheets(rows).write_csv(str(result))
        with result.open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)


@app.command()
def export(
    tables: Annotated[list[str] | None, typer.Argument(help="By default all.")] = None,
    out: Annotated[Path | None, typer.Option(help="By default the study's export folder.")] = None,
    format: Literal["parquet", "csv"] = "parquet",
    study: StudyFolder = HERE,
) -> None:
    """Write tables as Parquet, or as CSV that is safe in spreadsheets."""
    from eventcast.api.tables import TABLES

    for path in eventcast.export(out, format, tables or TABLES, study):
        print(path)


def _input_lines() -> Iterator[str]:
    return (line.decode("utf-8-sig", "replace").rstrip("\r\n") for line in sys.stdin.buffer)


def _batched(lines: Iterator[str]) -> Iterator[list[str]]:
    while batch := list(islice(lines, LINES_A_TASK)):
        yield batch


def _event(number: int, line: str) -> tuple[str, str, str]:
    with suppress(ValueError):
        match json.loads(line):
            case {"actor": str(actor), "action": str(action), "object": str(acted_on)}:
                return actor, action, acted_on
            case {"actor": str(actor), "action": str(action), **others} if others.get("object") is None:
                return actor, action, ""
    raise eventcast.EventcastError(f"Line {number} is not a JSON object with the texts {', '.join(ROLES)}.")
