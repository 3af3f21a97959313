"""What the study read, and what it could not."""

import polars as pl

from eventcast.assets.reports.page import Section
from eventcast.assets.reports.redaction import redacted
from eventcast.assets.reports.tables import table
from eventcast.assets.reports.wording import counted, listed
from eventcast.assets.warehouse import Warehouse

MOST_REASONS = 50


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
        FROM (SELECT unnest($targets) AS ticker) LEFT JOIN totals USING (ticker) LEFT JOIN tested USING (ticker)
        ORDER BY ticker
        """,
        targets=targets,
    ).fill_null(0)


def coverage_warnings(covered: pl.DataFrame) -> list[str]:
    has_text = pl.col("headlines") + pl.col("tweets") > 0
    unheard, heard = covered.filter(~has_text), covered.filter(has_text)
    warnings = []
    if unheard.height:
        warnings.append(f"No text reaches {listed(unheard['ticker'].to_list())}: forecasts there use none.")
    if silent := int(heard["silent_days"].sum()):
        warnings.append(
            f"A target had no text that day for {silent:,} of {counted(int(heard['days'].sum()), 'forecast')}. "
            "They were made from what there was, and are scored."
        )
    return warnings


def data_section(warehouse: Warehouse, covered: pl.DataFrame) -> Section:
    covered = covered.select(
        Stock="ticker",
        Headlines="headlines",
        Tweets="tweets",
        **{"Test days": "days", "Test days without text": "silent_days"},
    )
    sources = warehouse.read(
        """
        SELECT kind AS "Kind", source AS "Source", rows AS "Rows imported", rejected AS "Rejected", digest AS "Hash"
        FROM sources ORDER BY kind, source
        """
    )
    reasons = warehouse.read(
        """
        SELECT file AS "File", reason AS "Reason", count(*) AS "Rows", min(line) AS "First line"
        FROM rejected_rows GROUP BY ALL ORDER BY "Rows" DESC, file, reason LIMIT $most
        """,
        most=MOST_REASONS,
    )
    imported = f"{counted(int(sources['Rows imported'].sum()), 'row')} imported, {sources['Rejected'].sum():,} rejected"
    return Section(
        "Data",
        [
            table(covered, title="Text for each stock"),
            table(sources, {"Source": redacted}, imported),
            table(
                reasons,
                {"File": redacted, "Reason": redacted},
                "The commonest reasons for rejecting a row",
                "The table rejected_rows lists every one.",
            ),
        ],
    )
