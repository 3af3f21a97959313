"""Xu and Cohen 2018's StockNet protocol, which Soun and others 2022 (SLOT) also use on a 2017 data set."""

from datetime import date

import polars as pl

from eventcast.assets.reports.pages.page import Notice, Section
from eventcast.assets.reports.scoring.moves import is_large
from eventcast.assets.reproduce import wu2018
from eventcast.assets.reproduce.paper import DIFFERS, comparison
from eventcast.assets.reproduce.protocol import TEST, Protocol, Split, split_of
from eventcast.assets.study import Study
from eventcast.errors import EventcastError

SPLIT = Split(date(2014, 1, 1), date(2015, 8, 1), date(2015, 10, 1), date(2015, 12, 31))
SPLIT_2017 = Split(date(2017, 1, 1), date(2017, 9, 1), date(2017, 11, 1), date(2017, 12, 31))
PUBLISHED = {
    SPLIT.test_from: "Published on these dates: StockNet 58.23%, on the 1,008 rows that its loader keeps, where "
    "always-up gets 57.44%; Adv-ALSTM 57.2%; SLOT 58.72% with MCC .207.",
    SPLIT_2017.test_from: "Published on these dates: SLOT 55.86% with MCC .090.",
}
MODELS = ("price_only", "word_list", *wu2018.PUBLISHED, "eventcast")


def sections(study: Study, seeds: int) -> list[Section]:
    if not study.settings.tweets:
        raise EventcastError("stocknet needs a study with [[tweets]]. `eventcast fetch stocknet` makes one.")
    split = split_of(study, SPLIT_2017 if study.settings.start.year >= 2016 else SPLIT, (19, 2, 3))
    protocol = Protocol.of(study, "stocknet", split, seeds, wu2018.GOAL)
    kept = pl.select(is_large(pl.lit(protocol.examples.move))).to_series().to_numpy()
    test = protocol.forecasts(MODELS, protocol.examples[kept]).filter(TEST)
    large = test.filter(is_large(pl.col("move")))
    published = PUBLISHED.get(split.test_from, "These are not the published dates.")
    rows = large.select("session", "ticker").n_unique()
    differences = [
        str(split),
        published,
        "The protocol drops moves between -0.5% and +0.55%. No trader can do that in advance, so it is a leak.",
        "The published models are not rerun here, and they see no tweets from the morning of the move.",
        *DIFFERS,
    ]
    tables = [
        comparison(f"Test days without small moves, as published ({rows:,} rows)", large, {}, published),
        comparison("All test days", test, {}),
    ]
    return [Section("What differs from the paper", [Notice(differences)]), Section("Accuracy", tables)]
