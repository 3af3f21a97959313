"""How far text reaches each target."""

import polars as pl

from eventcast.assets.warehouse import Warehouse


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
