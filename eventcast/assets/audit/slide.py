"""Accuracy as the cutoff slides. Past the open it is a leak on purpose, to show what a wrong clock is worth."""

from dataclasses import replace
from datetime import date

import polars as pl

from eventcast.assets.reports.scoring.metrics import accuracy
from eventcast.assets.reports.scoring.opens import real_returns
from eventcast.assets.study import Study
from eventcast.assets.training.panels import listed_rows, load_panel, rows_frame
from eventcast.models.panel import LABELS, Panel
from eventcast.models.word_list import WordList

HOURS = (-12, -8, -4, -2, -1, 0, 1, 2, 3, 4, 6, 8, 12)


def sliding_cutoff(study: Study, sessions: list[date]) -> pl.DataFrame:
    """The unfitted word list's accuracy on each move, with the cutoff some `hours` later."""
    panel = load_panel(study, sessions, ("headlines", "tweets"))
    days = study.calendar.days.filter(pl.col("session").is_between(sessions[0], sessions[-1]))
    minutes_to_open = (days["open"] - days["cutoff"]).dt.total_minutes().median()
    model, rows = WordList(study.settings.training, study.settings.seed), listed_rows(panel, range(panel.days))
    outcomes = rows_frame(rows, sessions, panel.tickers).join(
        real_returns(study.warehouse), on=["session", "ticker"], how="left", maintain_order="left"
    )

    def accuracies(hours: int) -> pl.DataFrame:
        p_up = model.predict({}, with_later_cutoff(panel, days["cutoff"], hours), rows)
        return outcomes.with_columns(p_up=p_up).select(
            hours=pl.lit(hours),
            leak=pl.lit(hours * 60) >= minutes_to_open,
            **{label: accuracy(pl.col("p_up"), pl.col(label)) for label in LABELS},
        )

    return pl.concat(map(accuracies, HOURS))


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
