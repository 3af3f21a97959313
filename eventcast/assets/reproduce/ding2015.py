"""Ding, Zhang, Liu and Duan 2015: event embeddings and EB-CNN."""

from datetime import date
from itertools import product

import numpy as np
import polars as pl

from eventcast.assets.audit.slide import with_later_cutoff
from eventcast.assets.features.pooling import matrix
from eventcast.assets.reports.pages.figures import MONEY, dots, figure, line
from eventcast.assets.reports.pages.page import Block, Notice, Section, Table
from eventcast.assets.reports.pages.tables import table
from eventcast.assets.reports.scoring.opens import tradable_prices
from eventcast.assets.reports.trading.simulation import (
    best_threshold,
    offers,
    random_traders,
    share_as_good,
    sweep,
    take,
)
from eventcast.assets.reports.wording import money, percent
from eventcast.assets.reproduce.paper import DIFFERS, comparison, free_of_costs, named, paper_trades, scores
from eventcast.assets.reproduce.protocol import DEV, TEST, Protocol, Split, split_of
from eventcast.assets.study import Study
from eventcast.errors import EventcastError
from eventcast.models.panel import Examples

SPLIT = Split(date(2006, 10, 2), date(2012, 6, 19), date(2013, 2, 22), date(2013, 11, 21))
INDEX_DEV = {
    "bow_svm": "56.42% / .071",
    "e_nn": "58.94% / .165",
    "wb_nn": "60.25% / .196",
    "wb_cnn": "61.73% / .215",
    "e_cnn": "61.45% / .204",
    "eb_nn": "62.84% / .347",
    "eb_cnn": "65.08% / .436",
}
INDEX_TEST = {"bow_svm": "56.38% / .07", "e_nn": "58.83% / .16", "eb_cnn": "64.21% / .40"}
STOCKS_TEST = {"bow_svm": "58.74%", "e_nn": "61.47%", "eb_cnn": "65.48%"}
PROFIT_TEST = {"bow_svm": 8_671, "e_nn": 10_375, "eb_cnn": 16_774}


def sections(study: Study, seeds: int) -> list[Section]:
    settings = study.settings
    if not settings.headlines or not settings.market or len(settings.targets) < 2:
        raise EventcastError("ding2015 needs [[headlines]], a `market` target for the index, and some stocks.")
    split, goal = split_of(study, SPLIT, (8, 1, 1)), "daily_event_tensors"
    skip_gram, random = (settings.ntn.model_copy(update={"word_vectors": kind}) for kind in ("skip_gram", "random"))
    protocol = Protocol.of(study, "ding2015", split, seeds, goal, extractor="reverb", encoder="ntn", ntn=skip_gram)
    untrained = Protocol.of(protocol.study, "ding2015-random", split, seeds, goal, ntn=random)
    is_index = protocol.examples.stock == settings.targets.index(settings.market)
    of_index = protocol.examples[is_index]
    index = pl.concat(
        [
            protocol.forecasts(INDEX_DEV, of_index),
            named(untrained.forecasts(["eb_cnn"], of_index), "eb_cnn, random word vectors"),
            *_other_clocks(protocol, of_index),
        ]
    )
    stocks = protocol.forecasts(INDEX_DEV, protocol.examples[~is_index])
    headlines = protocol.study.warehouse.read("SELECT count(*) FROM headlines").item()
    differences = [
        str(split),
        f"{headlines:,} headlines, against the paper's 550,000 or so from Reuters and Bloomberg. The index is "
        f"{settings.market}. One model serves the index and one all {len(settings.targets) - 1} stocks.",
        *DIFFERS,
        "The published test figures are as later papers quote them.",
    ]
    return [
        Section("What differs from the paper", [Notice(differences)]),
        Section(
            "Accuracy",
            [
                comparison("The index, dev days", index.filter(DEV), INDEX_DEV, "Early stopping saw these days."),
                comparison("The index, test days", index.filter(TEST), INDEX_TEST),
                comparison("Single stocks, test days", stocks.filter(TEST), STOCKS_TEST),
            ],
        ),
        Section("By amount of news", _by_news(protocol, stocks.filter(TEST))),
        Section("Simulation", _simulation(protocol, stocks)),
        Section("Event embeddings", [_neighbours(protocol.study)]),
    ]


def _other_clocks(protocol: Protocol, examples: Examples) -> list[pl.DataFrame]:
    """Two models with text until the midnight before the move, and, as a leak, until the midnight after."""
    study, panel = protocol.study, protocol.panel("word_list")
    cutoffs = study.calendar.days.filter(pl.col("session").is_in(protocol.sessions))["cutoff"]
    hour = study.settings.cutoff.hour + study.settings.cutoff.minute / 60
    clocks = {"{}, text to the day before": -hour, "LEAK: {}, text of the same day": 24 - hour}
    runs = list(product(clocks, ("bow_svm", "word_list")))
    fits = protocol.fit(((model, with_later_cutoff(panel, cutoffs, clocks[clock])) for clock, model in runs), examples)
    return [named(forecasts, clock.format(model)) for (clock, model), (_, forecasts) in zip(runs, fits, strict=True)]


def _by_news(protocol: Protocol, forecasts: pl.DataFrame) -> list[Block]:
    news = protocol.study.warehouse.read("SELECT ticker, count(*) AS headlines FROM mentions GROUP BY ALL")
    each = {
        model: scores(forecasts.filter(model=model), "ticker")
        .join(news, on="ticker", how="left")
        .with_columns(pl.col("headlines").fill_null(0))
        .sort("headlines", "ticker", descending=True)
        for model in STOCKS_TEST
    }
    traces = [dots(model, rows["ticker"], rows["accuracy"], rows["low"], rows["high"]) for model, rows in each.items()]
    shown = each["eb_cnn"].select(
        Stock="ticker",
        Headlines="headlines",
        **{model: rows["accuracy"] for model, rows in each.items()},
        Up="always_up",
    )
    caption = "The paper finds EB-CNN ahead on every stock, and furthest ahead where news is scarce."
    return [
        figure("Accuracy by stock, most news first", traces, caption, categories=True),
        table(shown, dict.fromkeys([*each, "Up"], percent), "Accuracy by stock, test days"),
    ]


def _simulation(protocol: Protocol, forecasts: pl.DataFrame) -> list[Block]:
    stocks = forecasts["ticker"].n_unique()
    prices = tradable_prices(protocol.study.warehouse)
    dev, test = (offers(forecasts.filter(span, seed=0), prices, free_of_costs("ding")) for span in (DEV, TEST))
    profits = paper_trades(protocol, forecasts.filter(TEST), "ding").group_by("model").agg(pl.col("profit").sum())
    rows = []
    for model, profit in profits.sort("model").rows():
        first = take(test.filter(model=model), 0.5)
        luck = share_as_good(float(first["profit"].sum()), random_traders(first, seed=0))
        rows.append((model, PROFIT_TEST.get(model), profit / stocks, luck))
    shown = pl.DataFrame(rows, ["Model", "Published", "Ours", "Random traders as good"], orient="row")
    swept, chosen = sweep(test.filter(model="eb_cnn")), best_threshold(dev.filter(model="eb_cnn"))
    return [
        table(
            shown,
            {"Published": money, "Ours": money, "Random traders as good": percent},
            "Mean profit a stock before costs, test days",
            "Random traders are set against the first seed. A mostly long model beats them in a rising market.",
        ),
        figure(
            "EB-CNN's profit by threshold, test days",
            [line("test days", swept["threshold"], swept["profit"] / stocks)],
            f"The dev days choose {chosen or 'none'}; the paper's best is 0.7. The line's peak is hindsight.",
            x="Threshold",
            y_format=MONEY,
        ),
    ]


def _neighbours(study: Study) -> Table:
    events = study.warehouse.read(
        """
        SELECT event, vector FROM event_embeddings JOIN (
            SELECT concat_ws(' / ', actor, action, object) AS event, min(id) AS event_id
            FROM events WHERE object != '' GROUP BY 1 ORDER BY event_id LIMIT 100000
        ) USING (event_id) ORDER BY event_id
        """
    )
    vectors = matrix(events["vector"], study.settings.ntn.dimensions)
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    nearest = [
        next(other for other in np.argsort(-row) if other != own) for own, row in enumerate(vectors[:12] @ vectors.T)
    ]
    shown = pl.DataFrame({"Event": events["event"][: len(nearest)], "Nearest": events["event"][nearest]})
    return table(shown, title="Nearest neighbours of events drawn at random")
