"""Where was it right?"""

import polars as pl

from eventcast.assets.reports.pages.figures import Trace, dots, figure, line
from eventcast.assets.reports.pages.page import Block, Choice, Figure, Folded, Row, Section, Table, Text
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.scoring.breakdown import CONFIDENCE_STEPS, calibration, confidence, lead_by
from eventcast.assets.reports.scoring.moves import MOVES, TRADABLE
from eventcast.assets.reports.wording import percent
from eventcast.assets.settings import Settings

CONFIDENCE_NAMES = {
    low: f"{100 * low:.0f} to {high:.0%}"
    for low, high in zip(CONFIDENCE_STEPS, [*CONFIDENCE_STEPS[1:], 1], strict=True)
}
MOST_PLOTTED = 40


def accuracy_section(scored: pl.DataFrame, settings: Settings) -> Section:
    groups = {
        "confidence": confidence().replace_strict(CONFIDENCE_NAMES, return_dtype=pl.String),
        "year": pl.col("session").dt.year().cast(pl.String),
        "stock": pl.col("ticker"),
    }
    leads = {name: lead_by(scored, group, settings.seed) for name, group in groups.items()}
    calibrated = calibration(scored, settings.seed)

    def blocks(model: str) -> list[Block]:
        own = {name: rows.filter(model=model) for name, rows in leads.items()}
        plots = [_calibration(calibrated.filter(model=model)), *(_leads(*each) for each in own.items())]
        return [
            Row(plots[:2]),
            Row(plots[2:]),
            *(Folded(f"Accuracy by {name}", [_scores(name, rows)]) for name, rows in own.items()),
        ]

    caution = (
        "Whiskers are 95% intervals, not corrected for how many there are: one in twenty misses by luck. "
        "A good year or stock found here is an idea to test on new days."
    )
    models = [model for model in settings.models if model in calibrated["model"]]
    return Section("Accuracy", [Text(caution), Choice({model: blocks(model) for model in models})])


def _by_move(rows: pl.DataFrame, x: str) -> list[Trace]:
    moves = {
        name + (" (tradable)" if label == TRADABLE else ""): rows.filter(label=label) for label, name in MOVES.items()
    }
    return [dots(name, part[x], part["mean"], part["low"], part["high"]) for name, part in moves.items()]


def _calibration(rows: pl.DataFrame) -> Figure:
    said = rows["p_up"].sort()
    return figure(
        "Calibration",
        [*_by_move(rows, "p_up"), line("perfect", said, said)],
        "Each point is a tenth of the forecasts. On the line, the probabilities mean what they say.",
        x="Forecast probability of a rise",
        y="Rose",
        x_format=".1~%",
    )


def _leads(name: str, rows: pl.DataFrame) -> Figure:
    groups = rows["group"].unique().sort()
    return figure(
        f"Lead over always-up, by {name}",
        _by_move(rows.filter(pl.col("group").is_in(groups.head(MOST_PLOTTED).implode())), "group"),
        f"The first {MOST_PLOTTED} of {len(groups)}; the table has all." if len(groups) > MOST_PLOTTED else "",
        y="Accuracy less always-up's",
        y_format="+.1~%",
        categories=True,
    )


def _scores(name: str, rows: pl.DataFrame) -> Table:
    columns = [Column(name.capitalize(), "group"), Column("Forecasts", "n")]
    scores = []
    for label, move in MOVES.items():
        scores.append(pl.struct("accuracy", "always_up").filter(label=label).first().alias(label))
        columns += [
            Column(move.capitalize(), pl.col(label).struct["accuracy"], percent),
            Column("Always-up", pl.col(label).struct["always_up"], percent),
        ]
    return tabulate(rows.group_by("group").agg(pl.col("n").max(), *scores).sort("group"), columns)
