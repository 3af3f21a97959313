"""Wu, Zhang, Shen and Wang 2018: CH-RNN."""

from dataclasses import replace

import numpy as np
import polars as pl

from eventcast.assets.reports.pages.figures import MONEY, figure, line
from eventcast.assets.reports.pages.page import Block, Notice, Section, Table
from eventcast.assets.reports.pages.tables import table
from eventcast.assets.reports.wording import money, percent
from eventcast.assets.reproduce.paper import DIFFERS, comparison, named, paper_trades, scores
from eventcast.assets.reproduce.protocol import TEST, Protocol, split_of
from eventcast.assets.study import Study
from eventcast.errors import EventcastError
from eventcast.models.ch_rnn import ChRnn
from eventcast.models.model import Weights
from eventcast.models.panel import Rows

WINDOWS = range(3, 9)
PUBLISHED = {
    "aureg": "53.02%",
    "feacla": "53.32%",
    "ssn": "55.42%",
    "clstm": "56.00%",
    "da_rnn": "56.20%",
    "ch_rnn_mean": "57.75%",
    "ch_rnn_global": "58.40%",
    "ch_rnn": "59.15%",
}
PUBLISHED_BY_WINDOW = {
    "ch_rnn_mean": {4: 0.587, 6: 0.567, 8: 0.577},
    "ch_rnn_global": {4: 0.588, 6: 0.586, 8: 0.576},
    "ch_rnn": {4: 0.590, 6: 0.595, 8: 0.581},
}
PUBLISHED_PROFIT = {
    "ABBV": "$1,327 / $1,396",
    "BMY": "$912 / $1,022",
    "CELG": "$602 / $802",
    "CVX": "$673 / $940",
    "F": "$820 / $1,128",
    "WMT": "$710 / $717",
}
FAILURES: dict[str, dict[str, object]] = {
    "most_cashtags = 1": {"most_cashtags": 1},
    "skip_old_events = true": {"skip_old_events": True},
}
GOAL = "daily_tweet_tensors"


def sections(study: Study, seeds: int) -> list[Section]:
    if not study.settings.tweets:
        raise EventcastError("wu2018 needs a study with [[tweets]].")
    protocol = Protocol.of(study, "wu2018", split_of(study, None, (5, 1, 1)), seeds, GOAL)
    windows = [protocol.forecasts(PUBLISHED, window=window).with_columns(window=window) for window in WINDOWS]
    forecasts = pl.concat(windows).filter(TEST)
    usual = forecasts.filter(window=study.settings.training.window).drop("window")
    tweets = protocol.study.warehouse.read("SELECT count(*) FROM tweets").item()
    differences = [
        str(protocol.split),
        f"{len(study.settings.targets)} stocks, {len(protocol.sessions)} days and {tweets:,} tweets without "
        "retweets, against the paper's 47, 231 and 746,287, which cannot be had.",
        "Word vectors are trained on the training days unless the study names a file; the paper's are pretrained.",
        *DIFFERS,
    ]
    [(weights, first_seed)] = replace(protocol, seeds=1).fit([("ch_rnn", protocol.panel("ch_rnn"))])
    return [
        Section("What differs from the paper", [Notice(differences)]),
        Section("Accuracy", [comparison("Test days, mean over windows of 3 to 8 days", forecasts, PUBLISHED)]),
        Section("Ablation", [_ablation(forecasts)]),
        Section("Simulation", _simulation(protocol, usual.filter(pl.col("model").is_in(["da_rnn", "ch_rnn"])))),
        Section("Attention", [_attention(protocol, weights, first_seed.filter(TEST))]),
        Section("The paper's two failures", [_failures(protocol, usual.filter(model="ch_rnn"))]),
    ]


def _ablation(forecasts: pl.DataFrame) -> Table:
    rows = pl.concat(
        scores(forecasts.filter(model=model), "window").select(
            Model=pl.lit(model),
            Window="window",
            Published=pl.col("window").replace_strict(published, default=None),
            Ours="accuracy",
            Low="low",
            High="high",
            Up="always_up",
        )
        for model, published in PUBLISHED_BY_WINDOW.items()
    )
    return table(rows, dict.fromkeys(rows.columns[2:], percent), "Accuracy by window, test days")


def _simulation(protocol: Protocol, forecasts: pl.DataFrame) -> list[Block]:
    trades = paper_trades(protocol, forecasts, "wu")
    daily = trades.group_by("model", "session").agg(pl.col("profit").sum() / pl.col("ticker").n_unique()).sort(pl.all())
    traces = [line(rows["model"][0], rows["session"], rows["profit"]) for rows in daily.partition_by("model")]
    stocks = trades.pivot("model", index="ticker", values="profit", aggregate_function="sum").sort("ticker")
    published = pl.col("ticker").replace_strict(PUBLISHED_PROFIT, default=None)
    shown = stocks.select(pl.col("ticker").alias("Stock"), "da_rnn", "ch_rnn", Published=published)
    return [
        figure("Mean profit a stock each day, before costs", traces, y_format=MONEY),
        table(shown, dict.fromkeys(("da_rnn", "ch_rnn"), money), "Profit by stock before costs, test days"),
    ]


def _attention(protocol: Protocol, weights: Weights, forecasts: pl.DataFrame) -> Table:
    study, settings = protocol.study, protocol.study.settings
    surest = forecasts.sort((pl.col("p_up") - 0.5).abs()).row(-1, named=True)
    day, ticker = protocol.sessions.index(surest["session"]), surest["ticker"]
    row = Rows(np.array([day]), np.array([settings.targets.index(ticker)]))
    [attention] = ChRnn(settings.training, 0).attention(weights, protocol.panel("ch_rnn"), row)
    days = pl.DataFrame({"session": protocol.sessions[: day + 1][-len(attention) :], "weight": attention})
    tweets = study.warehouse.read("FROM tweets WHERE ticker = $ticker ORDER BY known_at DESC, id", ticker=ticker)
    shown = days.join(tweets.group_by("session").head(3), on="session", how="left", maintain_order="left")
    return table(
        shown.select(Session="session", Attention="weight", Tweet="text"),
        {"Attention": percent},
        f"CH-RNN's surest test forecast: {ticker} on {surest['session']}, {surest['p_up']:.0%} up",
        f"Each day's weight beside its latest tweets. The stock moved {surest['move']:+.1%}.",
    )


def _failures(protocol: Protocol, usual: pl.DataFrame) -> Table:
    study, runs = protocol.study, [named(usual, "ch_rnn, all tweets")]
    for name, change in FAILURES.items():
        rules = study.settings.tweet_text.model_copy(update=change)
        fewer = Protocol.of(
            study, f"wu2018-{next(iter(change))}", protocol.split, protocol.seeds, GOAL, tweet_text=rules
        )
        kept = fewer.study.warehouse.read("SELECT count(*) FROM tweets").item()
        runs.append(named(fewer.forecasts(["ch_rnn"]).filter(TEST), f"{name} ({kept:,} tweets)"))
    return comparison("Without tweets that tag several stocks, or speak of old events", pl.concat(runs), {})
