"""Reruns a study with everything after one cutoff scrambled. Forecasts up to there must not move."""

from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from eventcast.assets import graph
from eventcast.assets.study import Study
from eventcast.assets.training.walk_forward import folds

TOLERANCE = 1e-5  # float32 sums depend a little on what shares their batch

# Each later text takes the wording and tickers of an earlier one. Each later bar is scaled at random.
SCRAMBLE = """
CREATE TEMP TABLE earlier AS
SELECT kind, text, tickers, row_number() OVER (PARTITION BY kind ORDER BY hash(text)) - 1 AS place,
    count(*) OVER (PARTITION BY kind) AS places
FROM source_texts WHERE session <= '{day}' QUALIFY place < 10000;
UPDATE source_texts SET text = earlier.text, tickers = earlier.tickers FROM earlier
WHERE session > '{day}' AND earlier.kind = source_texts.kind
    AND place = hash(source_texts.text, known_at) % least(places, 10000);
UPDATE source_prices SET open = open * (0.9 + hash(ticker, session, 1) % 200 / 1000),
    close = close * (0.9 + hash(ticker, session) % 200 / 1000),
    adj_close = adj_close * (0.9 + hash(ticker, session) % 200 / 1000)
WHERE session >= '{day}';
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
            connection.execute((SCRAMBLE + FORGET).format(day=day))
        graph.build(scrambled, "forecasts")
        honest, again = (
            each.warehouse.read("FROM forecasts WHERE session <= $day", day=day)
            for each in (study, scrambled)
        )
    both = honest.join(again, on=["session", "ticker", "model"], how="full", coalesce=True)
    return day, both.with_columns(
        moved=((pl.col("p_up") - pl.col("p_up_right")).abs() > TOLERANCE).fill_null(True)
    )
