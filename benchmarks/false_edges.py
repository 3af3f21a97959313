"""How often the verdict is `edge` in generated studies, beside the usual test: a binomial one against 50%."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import signal, stats

from eventcast.assets.reports.scoring.metrics import hit
from eventcast.assets.reports.scoring.moves import MOVES, TRADABLE
from eventcast.assets.reports.scoring.verdict import judge

STUDIES = 200
SHARED = 0.5  # the share of a stock's variance that is the market's, in moves and in forecasts
PERSISTENCE = 0.7  # from one day's forecast to the next, since models read the past week or month


class Design(NamedTuple):
    days: int
    stocks: int
    models: int
    up_rate: float
    planted: float = 0.5  # the first model's accuracy from open to close
    control: float = 0.5  # the accuracy of the shuffled-text and price-only controls


DESIGNS = [
    Design(days=1000, stocks=1, models=1, up_rate=0.54),
    Design(days=1000, stocks=1, models=20, up_rate=0.54),
    Design(days=190, stocks=15, models=1, up_rate=0.52),
    Design(days=190, stocks=15, models=20, up_rate=0.52),
    # A falling market and bad controls leave only chance to beat.
    Design(days=60, stocks=5, models=1, up_rate=0.4, control=0.35),
    Design(days=1000, stocks=1, models=1, up_rate=0.4, control=0.35),
    Design(days=1000, stocks=1, models=20, up_rate=0.4, control=0.35),
    Design(days=1000, stocks=5, models=1, up_rate=0.52, planted=0.6),
    Design(days=1000, stocks=5, models=20, up_rate=0.52, planted=0.6),
    Design(days=1000, stocks=1, models=1, up_rate=0.52, planted=0.6),
    Design(days=1000, stocks=1, models=1, up_rate=0.54, planted=0.6),
    Design(days=190, stocks=15, models=1, up_rate=0.52, planted=0.6),
]


def generate(design: Design, seed: int) -> pl.DataFrame:
    """One study's forecasts, controls and moves."""
    random = np.random.default_rng(seed)

    def noise(persistence: float = 0.0) -> np.ndarray:
        market, own = random.normal(size=(design.days, 1)), random.normal(size=(design.days, design.stocks))
        shocks = SHARED**0.5 * market + (1 - SHARED) ** 0.5 * own
        return signal.lfilter([(1 - persistence**2) ** 0.5], [1, -persistence], shocks, axis=0).ravel()

    drift = stats.norm.ppf(design.up_rate)
    night, day = 0.6 * (noise() + drift), noise() + drift

    def forecast(accuracy: float) -> np.ndarray:
        # Two centred normals with this correlation have the same sign that often.
        correlation = np.sin(np.pi * (accuracy - 0.5))
        return stats.norm.cdf(correlation * day + (1 - correlation**2) ** 0.5 * noise(PERSISTENCE))

    market = pl.DataFrame(
        {
            "session": np.busday_offset("2010-01-04", np.arange(design.days), "forward").repeat(design.stocks),
            "ticker": [f"S{stock}" for stock in range(design.stocks)] * design.days,
            "overnight": night / 100,
            "open_to_close": day / 100,
            "close_to_close": (night + day) / 100,
            "p_price_only": forecast(design.control),
        }
    )
    return pl.concat(
        market.with_columns(
            model=pl.lit(f"m{model}"),
            p_up=forecast(0.5 if model else design.planted),
            p_shuffled=forecast(design.control),
        )
        for model in range(design.models)
    )


def binomial_edges(study: pl.DataFrame) -> pl.DataFrame:
    """The models and moves that pass a one-sided 5% test which takes every row as independent."""
    right = study.group_by("model").agg(pl.len(), *(hit(pl.col("p_up"), pl.col(m)).sum().alias(m) for m in MOVES))
    right = right.unpivot(list(MOVES), index=["model", "len"], variable_name="label")
    return right.filter(stats.binom.sf(right["value"] - 1, right["len"], 0.5) < 0.05)


def edge_rates(design: Design, studies: int = STUDIES) -> tuple[float, float]:
    """The binomial test's share of studies with an edge, and ours. A planted edge counts only where it is."""
    found = []
    for seed in range(studies):
        study = generate(design, seed)
        edges = [binomial_edges(study), judge(study, design.models, seed=0).filter(verdict="edge")]
        if design.planted > 0.5:
            edges = [each.filter(model="m0", label=TRADABLE) for each in edges]
        found.append([each.height > 0 for each in edges])
    usual, ours = np.mean(found, axis=0)
    return usual, ours


if __name__ == "__main__":
    for design in DESIGNS:
        usual, ours = edge_rates(design)
        print(f"{design!s:<80} binomial {usual:6.1%}   ours {ours:6.1%}", flush=True)
