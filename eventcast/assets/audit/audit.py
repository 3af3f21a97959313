"""The audit's checks, and its page."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from eventcast.assets import checkpoint, graph
from eventcast.assets.atomic import replacing
from eventcast.assets.audit.clocks import clock_faults
from eventcast.assets.audit.scramble import moved_by_the_future
from eventcast.assets.audit.slide import sliding_cutoff
from eventcast.assets.reports.pages.figures import figure, line
from eventcast.assets.reports.pages.page import Banner, Section, render
from eventcast.assets.reports.pages.tables import table
from eventcast.assets.reports.scoring.moves import MOVES
from eventcast.assets.study import Study
from eventcast.assets.training.walk_forward import folds

Finding = tuple[str, str, str]  # check; pass, warning or leak; detail

PASSED = Banner("Audit", "No leak found", "These checks catch the usual leaks, and cannot rule all out.", "good")
FAILED = Banner("Audit", "This study uses the future", "Do not trust its results until this passes.", "mixed")


@dataclass(frozen=True)
class Audit:
    findings: pl.DataFrame  # check, result, detail
    slide: pl.DataFrame  # hours, leak, and the word list's accuracy on each move
    page: Path

    @property
    def passed(self) -> bool:
        return "leak" not in self.findings["result"]


def audit(study: Study) -> Audit:
    """For a study that is up to date."""
    found = [_invariants(study), _fitted_through(study), *_clocks(study), _future(study)]
    findings = pl.DataFrame(found, ["check", "result", "detail"], orient="row")
    tested = [session for fold in folds(graph.plan_for(study)) for session in fold]
    result = Audit(findings, sliding_cutoff(study, tested), study.reports / "audit.html")
    with replacing(result.page) as draft:
        draft.write_text(_page(result), encoding="utf-8")
    return result


def _finding(check: str, faults: list[str], otherwise: str) -> Finding:
    return (check, "leak", " ".join(faults[:3])) if faults else (check, "pass", otherwise)


def _invariants(study: Study) -> Finding:
    checks = [check for asset in graph.assets_of(study) for check in asset.checks if check.blocking]
    span = study.calendar.days["session"][0], study.calendar.days["session"][-1]
    faults = [f"{check.description} {fault}" for check in checks for fault in check.find(study, *span)]
    return _finding("stored tables", faults, f"All {len(checks)} blocking asset checks hold on every session.")


def _fitted_through(study: Study) -> Finding:
    fits = study.warehouse.read("FROM checkpoints").to_dicts()
    faults = []
    for fit in fits:
        serves = fit["session"] if fit["model"] else study.first_test_session
        through = date.fromisoformat(checkpoint.metadata(study.checkpoints / fit["file"])["fitted_through"])
        if through >= serves or through != fit["fitted_through"]:
            faults.append(f"{fit['file']} was fitted through {through} and serves {serves}.")
    return _finding("fitted_through", faults, f"All {len(fits)} fitted files end before the sessions that they serve.")


def _clocks(study: Study) -> list[Finding]:
    faults = clock_faults(study).rows()
    found = [("clocks", "warning" if severity == "late" else "leak", message) for severity, message in faults]
    return found or [("clocks", "pass", "No sign of shifted days, a wrong zone, or text that describes its move.")]


def _future(study: Study) -> Finding:
    day, forecasts = moved_by_the_future(study)
    scrambled = f"with all text and prices after the cutoff of {day} scrambled"
    moved = forecasts.filter("moved").group_by("model").len().sort("model").rows()
    faults = [f"{count:,} earlier forecasts of {model} changed {scrambled}." for model, count in moved]
    return _finding("scrambled future", faults, f"{forecasts.height:,} forecasts came out the same {scrambled}.")


def _page(result: Audit) -> str:
    banner = PASSED if result.passed else FAILED
    slide = result.slide
    plot = figure(
        "The word list's accuracy as the cutoff slides",
        [line(name, slide["hours"], slide[label]) for label, name in MOVES.items()],
        f"From {slide.filter('leak')['hours'][0]} h on, the cutoff is past the open: a leak, made on purpose. "
        "With right clocks, open to close stays near chance until then and climbs afterwards.",
        x="Hours after the study's cutoff",
        y="Accuracy",
    )
    return render("Audit", [Section("Result", [banner, table(result.findings)]), Section("Sliding cutoff", [plot])])
