"""How far text and tradable prices reach each target."""

import polars as pl

from eventcast.assets.reports.scoring.opens import stale_open_warning, stale_opens
from eventcast.assets.reports.wording import counted, listed
from eventcast.assets.warehouse import Warehouse


def data_caveats(warehouse: Warehouse, targets: list[str]) -> list[str]:
    prices = warehouse.read("FROM prices WHERE list_contains($targets, ticker)", targets=targets)
    return [*map(stale_open_warning, stale_opens(prices)), *_without_text(coverage(warehouse, targets))]


def coverage(warehouse: Warehouse, targets: list[str]) -> pl.DataFrame:
    """Each target's texts over the whole study, its test days, and those of them without any text."""
    return warehouse.read(
        """
        WITH texts AS (
            SELECT ticker, session, count(*) AS headlines, 0 AS tweets FROM mentions GROUP BY ALL
            UNION ALL SELECT ticker, session, 0, count(*) FROM tweets GROUP BY ALL
        ), totals AS (
            SELECT ticker, sum(headlines)::BIGINT AS headlines, sum(tweets)::BIGINT AS tweets
            FROM texts GROUP BY ticker
        ), tested AS (
            SELECT ticker, count(*) AS days, count(*) - count(heard) AS silent_days
            FROM (SELECT DISTINCT ticker, session FROM forecasts)
            LEFT JOIN (SELECT DISTINCT ticker, session, true AS heard FROM texts) USING (ticker, session)
            GROUP BY ticker
        )
        FROM (SELECT unnest($targets) AS ticker)
        LEFT JOIN totals USING (ticker) LEFT JOIN tested USING (ticker)
        ORDER BY ticker
        """,
        targets=targets,
    ).fill_null(0)


def _without_text(covered: pl.DataFrame) -> list[str]:
    has_text = pl.col("headlines") + pl.col("tweets") > 0
    unheard, heard = covered.filter(~has_text), covered.filter(has_text)
    warnings = []
    if unheard.height:
        warnings.append(f"No text reaches {listed(unheard['ticker'].to_list())}: forecasts there use none.")
    if silent := int(heard["silent_days"].sum()):
        warnings.append(
            f"For {silent:,} of {counted(int(heard['days'].sum()), 'forecast')} the day had no text about "
            "the target. They were made from what there was, and are scored."
        )
    return warnings
