"""What the study read, and what it could not."""

from eventcast.assets.reports.coverage import coverage
from eventcast.assets.reports.pages.page import Section
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.sections.redaction import redacted
from eventcast.assets.reports.wording import counted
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


def data_section(warehouse: Warehouse, targets: list[str]) -> Section:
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
            tabulate(coverage(warehouse, targets), COVERAGE, "Text for each stock"),
            tabulate(sources, SOURCES, f"{counted(imported, 'row')} imported, {rejected:,} rejected"),
            tabulate(reasons, REASONS, "Why rows were rejected", "The table rejected_rows lists every one."),
        ],
    )
