"""Accuracy as the cutoff slides. Past the open it is a leak on purpose, to show what a wrong clock is worth."""

from dataclasses import replace
from datetime import date

import polars as pl

from eventcast.assets.reports.scoring.metrics import accuracy
from eventcast.assets.study import Study
from eventcast.assets.training.panels import listed_rows, load_panel, returns_on
from eventcast.models.panel import LABELS, Panel
from eventcast.models.word_list import WordList

HOURS = (-12, -8, -4, -2, -1, 0, 1, 2, 3, 4, 6, 8, 12)


def sliding_cutoff(study: Study, sessions: list[date]) -> pl.DataFrame:
    """The unfitted word list's accuracy on each move, with the cutoff some `hours` later."""
    panel, moves = load_panel(study, sessions, ("headlines", "tweets")), returns_on(study, sessions)
    days = study.calendar.days.filter(pl.col("session").is_between(sessions[0], sessions[-1]))
    rows, model = (
        listed_rows(panel, range(panel.days)),
        WordList(study.settings.training, study.settings.seed),
    )
    outcomes = pl.DataFrame(moves[rows.day, rows.stock], list(LABELS), orient="row").fill_nan(None)
    margin = (days["open"] - days["cutoff"]).dt.total_minutes().median()
    return pl.concat(
        outcomes.with_columns(p_up=model.predict({}, with_later_cutoff(panel, days["cutoff"], hours), rows)).select(
            hours=pl.lit(hours),
            leak=pl.lit(hours * 60) >= margin,
            **{label: accuracy(pl.col("p_up"), pl.col(label)) for label in LABELS},
        )
        for hours in HOURS
    )


def with_later_cutoff(panel: Panel, cutoffs: pl.Series, hours: float) -> Panel:
    """The panel with its texts dealt to days again, as if each cutoff came `hours` later."""
    clock = pl.lit(cutoffs.dt.epoch("s") / 3600)
    known = clock.gather("day") - pl.col("hours") - hours
    texts = {
        kind: rows.with_columns(known=known, day=clock.search_sorted(known, side="left").cast(pl.Int64))
        .filter(pl.col("day") < panel.days)
        .with_columns(hours=clock.gather("day") - pl.col("known"))
        .sort("day", "stock", "known")
        .drop("known")
        for kind, rows in panel.texts.items()
    }
    return replace(panel, texts=texts)
