"""The texts behind the latest forecasts."""

import polars as pl

from eventcast.assets.reports.pages.page import Block, Choice, Section, Text
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.wording import percent
from eventcast.assets.settings import Settings
from eventcast.assets.warehouse import Warehouse

EXPLANATIONS = [
    Column("Stock", "ticker"),
    Column("Text", "text"),
    Column("Effect", pl.col("effect") * 100, "{:+z.2f}".format),
    Column("Chance of a rise", "p_up", percent),
    Column("Session", "session"),
    Column("Known at", "known_at"),
]


def explanations_section(warehouse: Warehouse, settings: Settings) -> Section:
    texts = warehouse.read(
        """
        FROM explanations LEFT JOIN forecasts USING (session, ticker, model)
        ORDER BY session DESC, ticker, abs(effect) DESC, text
        """
    )

    def block(model: str) -> Block:
        if model not in texts["model"]:
            return Text(f"No text is recorded as having moved the latest forecasts of {model}.")
        return tabulate(
            texts.filter(model=model),
            EXPLANATIONS,
            "The texts that moved the latest forecasts most",
            "The effect is how many points the text added to the chance of a rise, found by leaving it out.",
        )

    return Section("Explanations", [Choice({model: [block(model)] for model in settings.models})])
