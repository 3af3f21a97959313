"""The baseline that needs no fitting: texts vote by their rising and falling words."""

import numpy as np
import polars as pl

from eventcast.models.model import Model, Weights
from eventcast.models.panel import Examples, Panel, Rows
from eventcast.models.windows import per_day

RISING = """advanc(e|ing) boost bounc(e|ing) bullish buoy climb firm(er|ed|ing) gain higher jump lift
    rall(y|ie) rebound recover ris(e|en|ing) rose soar surg(e|ing) up upbeat upgrade"""
FALLING = """bearish declin(e|ing) dip(p)? down downgrade drag(g)? drop(p)? eas(e|ing) fall(en)? fell loss
    lower plung(e|ing) retreat s[ai]nk slid(e)? slip(p)? slump tumbl(e|ing) weigh"""
ABOUT_THE_MARKET = r"(?i)\b(wall st|ftse|(u\.?s\.?|europe(an)?) (stock|share)|stock (index )?futures)"

DECAY_HOURS = 2
# Markets rise more often than they fall, so this much of a vote is cast for a rise in advance.
LEAN = 0.01


def says(text: pl.Expr, stems: str) -> pl.Expr:
    """Whether the text has a word made of one of `stems` and an ordinary ending."""
    return text.str.contains(rf"(?i-u)\b({'|'.join(stems.split())})(e?s|e?d|ing)?\b")


def tone(text: pl.Expr) -> pl.Expr:
    """+1 for a text with only rising words, -1 for one with only falling words, else 0."""
    return says(text, RISING).cast(pl.Int8) - says(text, FALLING).cast(pl.Int8)


class WordList(Model):
    """A stock hears its own headlines and tweets; the market hears only headlines about the market."""

    def fit(self, panel: Panel, train: Examples, dev: Examples) -> Weights:
        return {}

    def predict(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        text, hours = pl.col("text"), pl.col("hours")
        market = [panel.tickers.index(panel.market)] if panel.market in panel.tickers else []
        single = ~pl.col("stock").is_in(market)
        # Age counts from the day's newest text, so that texts with a date and no time keep their say.
        weight = ((hours.min().over("day", "stock") - hours) / DECAY_HOURS).exp()
        asked = pl.col("day").is_in(np.unique(rows.day).tolist())
        vote = np.full(len(rows), LEAN)
        for texts, heard in (
            (panel.texts["headlines"], single | text.str.contains(ABOUT_THE_MARKET)),
            (panel.texts["tweets"], single),
        ):
            voters = texts.filter(asked).with_columns(weight=weight).filter(heard)
            vote += per_day(panel, voters, tone(text) * pl.col("weight"))[rows.day, rows.stock]
        return 0.5 + 0.25 * vote / (1 + np.abs(vote))
