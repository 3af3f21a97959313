"""What became of the input rows."""

import polars as pl

from eventcast.assets.study import Study

TALLY = """
WITH inside AS (
    SELECT kind, sum(rows) AS rows FROM source_days
    SEMI JOIN (FROM stamps WHERE asset IN ('raw_headlines', 'raw_tweets')) stamps
        ON stamps.session = source_days.session AND asset = 'raw_' || kind
    GROUP BY kind
    UNION ALL SELECT 'prices', count(*) FROM source_prices SEMI JOIN prices USING (session, ticker)
), used(kind, rows) AS (
    SELECT 'headlines', count(*) FROM headlines
    UNION ALL SELECT 'tweets', count(DISTINCT id) FROM tweets
    UNION ALL SELECT 'prices', count(*) FROM prices
), files AS (SELECT kind, sum(rows) AS rows, sum(rejected) AS rejected FROM sources GROUP BY kind)
SELECT kind, files.rows + rejected AS read, used.rows AS used, coalesce(inside.rows, 0) - used.rows AS duplicates,
    files.rows - coalesce(inside.rows, 0) AS outside, rejected
FROM files JOIN used USING (kind) LEFT JOIN inside USING (kind) ORDER BY kind
"""


def tally(study: Study) -> list[str]:
    rows = study.warehouse.read(TALLY).with_columns(pl.exclude("kind").cast(pl.Int64))
    return [
        f"{kind}: {read:,} rows read, {used:,} used, {duplicates:,} "
        f"{'duplicates or about no target' if kind == 'tweets' else 'duplicates'}, "
        f"{outside:,} outside the sessions in use, {rejected:,} rejected"
        for kind, read, used, duplicates, outside, rejected in rows.rows()
    ]
