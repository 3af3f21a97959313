"""Could it have been traded?"""

from functools import partial

import numpy as np
import polars as pl

from eventcast.assets.reports.pages.figures import MONEY, bars, figure, line
from eventcast.assets.reports.pages.page import Block, Choice, Figure, Row, Section, Table, Text
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.trading.performance import BUY_AND_HOLD, buy_and_hold, daily_profits, ladder, performance
from eventcast.assets.reports.trading.simulation import (
    best_threshold,
    offers,
    random_traders,
    share_as_good,
    sweep,
    take,
)
from eventcast.assets.reports.wording import counted, money, percent
from eventcast.assets.settings import Settings, Trading

EXITS = {
    "ding": "A long is sold at +2% and a short covered at -1% if the day gets there, else at the close.",
    "wu": "A trade is closed at a gain of 2% if the day gets there, else at the close.",
    "close": "Every trade is held to the close.",
}


def trading_section(
    scored: pl.DataFrame, dev_forecasts: pl.DataFrame, prices: pl.DataFrame, settings: Settings
) -> Section:
    trading, seed = settings.trading, settings.seed
    offered = offers(scored, prices, trading)
    if offered.is_empty():
        return Section("Trading", [Text("No forecast has an open that could have been traded.")])
    trades = take(offered, trading.threshold)
    daily = pl.concat([daily_profits(offered, trades), buy_and_hold(offered, trading.stake)])
    totals = performance(daily, trading.stake, offered["ticker"].n_unique(), seed)
    steps = ladder(scored, trades, trading.stake)
    dev_offered = offers(dev_forecasts, prices, trading)
    curves = daily.with_columns(
        net=pl.col("profit").cum_sum().over("model"),
        gross=(pl.col("profit") + pl.col("cost")).cum_sum().over("model"),
    )

    def blocks(model: str) -> list[Block]:
        thresholds = _thresholds(sweep(offered.filter(model=model)), best_threshold(dev_offered.filter(model=model)))
        return [
            _totals(totals.filter(pl.col("model").is_in([model, BUY_AND_HOLD]))),
            _curves(curves.filter(model=model), curves.filter(model=BUY_AND_HOLD)),
            _ladder(steps.filter(model=model)),
            Row([_luck(trades.filter(model=model), seed), thresholds]),
        ]

    traded = [model for model in settings.models if model in totals["model"]]
    return Section("Trading", [Text(_rules(trading)), Choice({model: blocks(model) for model in traded})])


def _rules(trading: Trading) -> str:
    return (
        f"At each open, {money(trading.stake)} goes on every target with a side that is at least "
        f"{percent(trading.threshold)} probable. {EXITS[trading.exits]} A trade pays "
        f"{2 * trading.commission_bps + trading.spread_bps:g} basis points (bp) in commission and spread, "
        f"and a short also pays a day of {trading.borrow_bps:g} bp a year."
    )


def _totals(totals: pl.DataFrame) -> Table:
    return tabulate(
        totals,
        [
            Column("Trader", "model"),
            Column("Net profit", "net", money),
            Column("95% from", "net_low", money),
            Column("95% to", "net_high", money),
            Column("Before costs", "gross", money),
            Column("Trades", "trades"),
            Column("Sharpe", "sharpe", "{:z.2f}".format),
            Column("Worst drawdown", "drawdown", percent),
            Column("Turnover a year", "turnover", "{:,.1f}\N{MULTIPLICATION SIGN}".format),
            Column("Break-even cost", "break_even_bps", "{:z,.1f} bp".format),
        ],
        caption="Sharpe, drawdown and turnover take the capital as one stake for each target. "
        "The break-even cost is the cost of a trade at which the profit is gone.",
    )


def _curves(model: pl.DataFrame, held: pl.DataFrame) -> Figure:
    return figure(
        "Profit over time",
        [
            line("after costs", model["session"], model["net"]),
            line("before costs", model["session"], model["gross"]),
            line(BUY_AND_HOLD, held["session"], held["net"]),
        ],
        y_format=MONEY,
    )


def _ladder(steps: pl.DataFrame) -> Row:
    tradable, profit = pl.when("tradable"), pl.col("profit")
    split = steps.select(real=tradable.then(profit), unreal=tradable.then(None).otherwise(profit))
    plot = figure(
        "From the papers' protocol to a tradable figure",
        [bars("can be traded", steps["step"], split["real"]), bars("cannot", steps["step"], split["unreal"])],
        y="Mean profit a trade",
        y_format="$,.2~f",
        categories=True,
    )
    rows = tabulate(
        steps,
        [
            Column("Step", "step"),
            Column("Profit a trade", "profit", partial(money, decimals=2)),
            Column("Right", "accuracy", percent),
            Column("Always-up", "always_up", percent),
            Column("Calls", "n"),
        ],
        "The steps",
        "The same forecasts at every step. The first leaves out moves from -0.5% to +0.55%, as StockNet "
        "does, which takes knowing the close. The second is the papers' label, and enters at the previous "
        "close, before the forecast exists. Your trading rule adds the exits and the threshold.",
    )
    return Row([plot, rows])


def _luck(trades: pl.DataFrame, seed: int) -> Figure:
    profit, others = float(trades["profit"].sum()), random_traders(trades, seed)
    counts, edges = np.histogram(others, bins=30)
    return figure(
        f"Against {len(others):,} random traders",
        [
            bars("random traders", pl.Series((edges[1:] + edges[:-1]) / 2), pl.Series(counts)),
            line("the model", pl.Series([profit, profit]), pl.Series([0, counts.max()])),
        ],
        "Each tosses a coin every day, to copy the model's trades or reverse them. The chance that one does "
        f"as well as the model is p = {share_as_good(profit, others):.3f}. That is not corrected for other "
        "trials, and a model that is mostly long gains on them in a rising market.",
        x="Net profit",
        y="Traders",
        x_format=MONEY,
        y_format=",d",
    )


def _thresholds(swept: pl.DataFrame, chosen: float | None) -> Figure:
    caption = "The line's peak is hindsight. "
    if chosen is None:
        caption += "There are no dev days to choose a threshold on."
    else:
        trades, profit = swept.filter(threshold=chosen).select("trades", "profit").row(0)
        caption += (
            f"The dev days choose {percent(chosen)}, which on the test days gives {money(profit)} from "
            f"{counted(trades, 'trade')}. The fit has seen the dev days, so their own profit is not shown."
        )
    return figure(
        "Trading only when confident, on the test days",
        [line("test days", swept["threshold"], swept["profit"])],
        caption,
        x="Least probability to trade on",
        y="Net profit",
        x_format=".0%",
        y_format=MONEY,
    )
