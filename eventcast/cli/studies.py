"""Commands that make, run and judge a study."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import eventcast
from eventcast.cli.options import HERE, DayFirst, StudyFolder, Timezone, file_options

if TYPE_CHECKING:
    from eventcast.api.running import Run

app = typer.Typer()


@app.command()
def demo(
    study: Annotated[Path | None, typer.Option(help="Where to put it; by default ./demo.")] = None,
    shuffled: Annotated[bool, typer.Option("--shuffled", help="Deal the text to the wrong days.")] = False,
) -> None:
    """Make a generated study, run it, and print the verdict."""
    from eventcast.assets.demo import EFFECT

    planted = "its text is shuffled, so it tells nothing" if shuffled else f"its text is right {EFFECT:.0%} of the time"
    _show(f"The demo is a generated market: {planted}.")
    _show_run(eventcast.demo(shuffled, study))


@app.command()
def init(
    folder: Annotated[Path | None, typer.Argument(help="The new study's folder.")] = None,
    files: Annotated[list[Path] | None, typer.Argument(help="Text and price files, and companies.csv.")] = None,
    timezone: Timezone = None,
    day_first: DayFirst = None,
    study: StudyFolder = HERE,
) -> None:
    """Write a study's eventcast.toml, from any files given."""
    path = eventcast.init(folder or study, files or [], **file_options(timezone, day_first))
    _show(f"Wrote {path}. {'Read' if files else 'Edit'} it, then: eventcast run --study {path.parent}")


@app.command()
def run(
    first: Annotated[str | None, typer.Option("--from", help="First session to update.")] = None,
    last: Annotated[str | None, typer.Option("--to", help="Last session to update.")] = None,
    study: StudyFolder = HERE,
) -> None:
    """Do whatever is missing or stale, and print the verdict."""
    _show_run(eventcast.run(first, last, study))


@app.command()
def ui(port: Annotated[int, typer.Option(min=1, max=65535)] = 3000, study: StudyFolder = HERE) -> None:
    """Serve Dagster's web UI on loopback, and forecast each morning."""
    from eventcast.assets.study import Study
    from eventcast.dagster_project.ui import serve

    serve(Study.open(study), port)


@app.command()
def forecast(
    session: Annotated[str | None, typer.Option(help="A trading day; by default the latest.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="For scripts.")] = False,
    study: StudyFolder = HERE,
) -> None:
    """Print each target's forecast, with the texts behind it."""
    from pydantic_core import to_json

    morning = eventcast.forecast(session, study)
    if as_json:
        print(to_json(morning.as_json(), ensure_ascii=True).decode())
        return
    for line in (f"{morning.model} for {morning.session}", *morning.warnings, ""):
        _show(line)
    for row in morning.forecasts.to_dicts():
        _show(f"{row['ticker']:<8} {row['p_up']:.1%} up   {row['action']}")
        if not row["texts"]:
            _show("    no text was found to move this forecast")
        for text in row["texts"]:
            _show(f"    {100 * text['effect']:+6.2f} points  {text['known_at']:%m-%d %H:%M} UTC  {text['text']}")
    _show()
    _show(morning.verdict)


@app.command()
def audit(study: StudyFolder = HERE) -> None:
    """Try to catch the study using the future. Exits with 1 on a leak."""
    result = eventcast.audit(study)
    for check, outcome, detail in result.findings.rows():
        _show(f"{outcome.upper():<8}{check}: {detail}")
    _show(f"{'No leak found' if result.passed else 'This study uses the future'}. Details: {result.page}")
    raise typer.Exit(0 if result.passed else 1)


@app.command()
def reproduce(
    paper: Literal["ding2015", "wu2018", "stocknet"],
    seeds: Annotated[int, typer.Option(min=1, help="Fits of each network.")] = 3,
    study: StudyFolder = HERE,
) -> None:
    """Run a paper's protocol, and set our figures beside its own."""
    result = eventcast.reproduce(paper, seeds, study)
    for line in (*result.markdown(), f"Page: {result.page}"):
        _show(line)


@app.command()
def fetch(
    name: Literal["stocknet"],
    url: Annotated[str | None, typer.Option(help="A mirror of the archive.")] = None,
    study: StudyFolder = HERE,
) -> None:
    """Download an open data set, and write a study for it."""
    path = eventcast.fetch(name, study, url)
    _show(f"Wrote {path}. Next: eventcast run --study {path.parent}")


def _show(text: str = "") -> None:
    """Prints without control characters, so that a headline cannot command the terminal."""
    print("".join(each if each.isprintable() else " " for each in text))


def _show_run(done: "Run") -> None:
    work = f"Updated {', '.join(done.updated)}." if done.updated else "Up to date: nothing to do."
    for line in (*done.rows, work):
        _show(line)
    for paragraph in (*(f"Note: {caveat}" for caveat in done.caveats), *done.verdicts):
        _show()
        _show(paragraph)
    _show()
    _show(f"Report: {done.report}" if done.report else "No forecasts yet: they need every session from the start.")
    if done.failures:
        raise eventcast.EventcastError(" ".join(done.failures))
