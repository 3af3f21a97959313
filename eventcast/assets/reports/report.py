"""The study's report: one HTML file, the verdict first."""

import polars as pl

from eventcast.assets.reports.caveats import data_caveats
from eventcast.assets.reports.pages.page import render
from eventcast.assets.reports.scoring.moves import MOVES, scored
from eventcast.assets.reports.scoring.opens import tradable_prices
from eventcast.assets.reports.sections.accuracy import accuracy_section
from eventcast.assets.reports.sections.data import data_section
from eventcast.assets.reports.sections.explanations import explanations_section
from eventcast.assets.reports.sections.live import live_section
from eventcast.assets.reports.sections.models import models_section
from eventcast.assets.reports.sections.record import record_section
from eventcast.assets.reports.sections.trading import trading_section
from eventcast.assets.reports.sections.trials import trials_section
from eventcast.assets.reports.sections.verdict import verdict_section
from eventcast.assets.reports.summary import findings
from eventcast.assets.reports.wording import counted, listed
from eventcast.assets.settings import Settings
from eventcast.assets.warehouse import Warehouse


def render_report(warehouse: Warehouse, settings: Settings, notes: list[str]) -> str:
    """`notes` are caveats to show beside the verdict."""
    found = findings(warehouse, settings)
    forecasts = scored(warehouse).filter(pl.any_horizontal(pl.col(*MOVES).is_not_null()))
    verdicts = warehouse.read("FROM verdicts WHERE n > 0 ORDER BY list_position($moves, label)", moves=list(MOVES))
    caveats = [*notes, *data_caveats(warehouse, settings.targets)]

    sections = [verdict_section(found, verdicts, caveats)]
    if verdicts.height:
        sections += [
            models_section(found, verdicts),
            trading_section(forecasts, warehouse.read("FROM dev_forecasts"), tradable_prices(warehouse), settings),
            accuracy_section(forecasts, settings),
        ]
    sections += [
        live_section(warehouse, forecasts, settings.seed),
        explanations_section(warehouse, settings),
        data_section(warehouse, settings.targets),
        trials_section(warehouse),
        record_section(settings),
    ]
    return render(settings.title or "Does this text predict the next move?", sections, _scope(forecasts, settings))


def _scope(forecasts: pl.DataFrame, settings: Settings) -> str:
    days = forecasts["session"].unique().sort()
    span = f"{counted(len(days), 'test day')}, {days[0]} to {days[-1]}" if len(days) else "no scored day yet"
    parts = [listed(settings.targets, 4), span, f"text until {settings.cutoff:%H:%M}"]
    return " \N{MIDDLE DOT} ".join(parts)
