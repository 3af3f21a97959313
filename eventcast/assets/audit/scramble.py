"""Reruns a study with everything after one cutoff scrambled. Forecasts up to there must not move."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from eventcast.assets import graph
from eventcast.assets.study import Study
from eventcast.assets.training.walk_forward import folds

TOLERANCE = 1e-5  # float32 sums depend a little on what shares their batch

# Half of the later texts go, since their number and times tell of the future too. The rest take the wording and
# tickers of earlier ones. Later prices are mirrored and stretched, so that every move changes in direction and size.
SCRAMBLE = """
DELETE FROM source_texts WHERE session > '{day}' AND hash(known_at, text) % 2 = 0;
CREATE TEMP TABLE earlier AS
SELECT kind, text, tickers, row_number() OVER (PARTITION BY kind) - 1 AS place
FROM (FROM source_texts WHERE session <= '{day}') USING SAMPLE 10000 (reservoir, 0);
CREATE TEMP TABLE later AS
SELECT source_texts.rowid AS row, kind, hash(text, known_at) % places AS place
FROM source_texts JOIN (SELECT kind, count(*) AS places FROM earlier GROUP BY kind) USING (kind)
WHERE session > '{day}' AND session <= '{end}';
UPDATE source_texts SET text = earlier.text, tickers = earlier.tickers
FROM later JOIN earlier USING (kind, place) WHERE source_texts.rowid = later.row;
UPDATE source_prices
SET open = last * (last / open) ^ 2, close = last * (last / close) ^ 2,
    adj_close = adjusted * (adjusted / adj_close) ^ 2
FROM (
    SELECT ticker AS own, arg_max(close, session) AS last, arg_max(adj_close, session) AS adjusted
    FROM source_prices WHERE session < '{day}' GROUP BY ticker
) WHERE ticker = own AND session >= '{day}';
"""
# The staleness rules are under audit too, so all is redone but the parse of unchanged headlines.
FORGET = "UPDATE stamps SET fingerprint = '' WHERE asset != 'events' OR session > '{day}'"


def moved_by_the_future(study: Study) -> tuple[date, pl.DataFrame]:
    """The last unscrambled session, and the forecasts up to it with a `moved` column."""
    fold = folds(graph.plan_for(study))[:2][-1]  # the second, where a refit has had its chance to cheat
    day = fold[(len(fold) - 1) // 2]
    with TemporaryDirectory(dir=study.home, prefix=".audit-") as home:
        scrambled = study.variant(Path(home), end=fold[-1])
        with scrambled.warehouse.transaction() as connection:
            connection.execute((SCRAMBLE + FORGET).format(day=day, end=fold[-1]))
        graph.build(scrambled, "forecasts")
        honest, again = (
            each.warehouse.read("FROM forecasts WHERE session <= $day", day=day) for each in (study, scrambled)
        )
    both = honest.join(again, on=["session", "ticker", "model"], how="full", coalesce=True)
    return day, both.with_columns(moved=((pl.col("p_up") - pl.col("p_up_right")).abs() > TOLERANCE).fill_null(True))
