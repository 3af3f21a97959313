"""What the study read, and what it could not."""

import polars as pl

from eventcast.assets.reports.page import Section
from eventcast.assets.reports.redaction import redacted
from eventcast.assets.reports.tables import Column, tabulate
from eventcast.assets.reports.wording import counted, listed
from eventcast.assets.warehouse import Warehouse

MOST_REASONS = 50
COVERAGE = [
    Column("Stock", "ticker"),
    Column("Headlines", "headlines"),
    Column("Tweets", "tweets"),
    Column("Test days", "days"),
    Column("Without text", "silent_days"),
]
SOURCES = [
    Column("Source", "source", redacted),
    Column("Kind", "kind"),
    Column("Imported", "rows"),
    Column("Rejected", "rejected"),
    Column("Hash", "digest"),
]
REASONS = [
    Column("File", "file", redacted),
    Column("Reason", "reason", redacted),
    Column("Rows", "rows"),
    Column("First line", "line"),
]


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


def coverage_warnings(covered: pl.DataFrame) -> list[str]:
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


def data_section(warehouse: Warehouse, covered: pl.DataFrame) -> Section:
    sources = warehouse.read("FROM sources ORDER BY kind, source")
    reasons = warehouse.read(
        """
        SELECT file, reason, count(*) AS rows, min(line) AS line FROM rejected_rows
        GROUP BY ALL ORDER BY rows DESC, file, reason LIMIT $most
        """,
        most=MOST_REASONS,
    )
    imported, rejected = sources.select("rows", "rejected").sum().row(0)
    return Section(
        "Data",
        [
            tabulate(covered, COVERAGE, "Text for each stock"),
            tabulate(sources, SOURCES, f"{counted(imported, 'row')} imported, {rejected:,} rejected"),
            tabulate(reasons, REASONS, "Why rows were rejected", "The table rejected_rows lists every one."),
        ],
    )
