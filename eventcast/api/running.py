"""What takes time: bringing a study up to date, auditing it, and reproducing a paper."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from eventcast.api import Day, Folder, as_date
from eventcast.assets.ingest.tally import tally
from eventcast.assets.reports.assets import report_path
from eventcast.assets.reports.caveats import caveats, data_caveats
from eventcast.assets.reports.summary import sentences
from eventcast.assets.study import Study
from eventcast.dagster_project.notify import update_and_notify
from eventcast.dagster_project.update import update

if TYPE_CHECKING:
    from eventcast.assets.audit.audit import Audit
    from eventcast.assets.reproduce.paper import Reproduction


@dataclass(frozen=True)
class Run:
    updated: list[str]  # the assets that had work to do
    rows: list[str]  # what became of the input rows
    caveats: list[str]
    verdicts: list[str]  # a sentence a model; none while there are no forecasts
    report: Path | None
    failures: list[str]  # of live sources and the webhook


def run(first: Day | None = None, last: Day | None = None, study: Folder = ".") -> Run:
    """Bring the study up to date through Dagster, doing only what is missing or stale."""
    span = as_date(first or date.min), as_date(last or date.max)
    opened = Study.open(study)
    done = update_and_notify(opened, *span)
    judged = opened.warehouse.read("FROM stamps WHERE asset = 'report'").height > 0
    return Run(
        updated=done.assets,
        rows=tally(opened),
        caveats=caveats(opened) + (data_caveats(opened.warehouse, opened.settings.targets) if judged else []),
        verdicts=sentences(opened.warehouse, opened.settings) if judged else [],
        report=report_path(opened) if judged else None,
        failures=done.failures,
    )


def audit(study: Folder = ".") -> "Audit":
    """Bring the study up to date, then try to catch it using the future."""
    from eventcast.assets.audit.audit import audit

    opened = Study.open(study)
    with opened.lock():
        update(opened)
        return audit(opened)


def reproduce(paper: Literal["ding2015", "wu2018", "stocknet"], seeds: int = 3, study: Folder = ".") -> "Reproduction":
    """Run a paper's protocol on the study's data, and write a page with its figures beside ours."""
    from eventcast.assets.reproduce.papers import reproduce

    return reproduce(Study.open(study), paper, seeds)
