"""The Parquet files that sources collect into. A file is touched only when its rows change."""

from pathlib import Path

import polars as pl

from eventcast.assets.atomic import replacing


def read_table(path: Path, schema: pl.Schema) -> pl.DataFrame:
    return pl.read_parquet(path, glob=False) if path.exists() else schema.to_frame()


def write_table(path: Path, rows: pl.DataFrame) -> None:
    if not rows.equals(read_table(path, rows.schema)):
        with replacing(path) as draft:
            rows.write_parquet(draft)


def add_texts(folder: Path, texts: pl.DataFrame, key: list[str]) -> int:
    """Adds each text to the file of its month, unless its `key` is there. Returns how many were new."""
    added = 0
    for (month,), arrivals in texts.group_by(pl.col("known_at").dt.strftime("%Y-%m").alias("month")):
        path = folder / f"{month}.parquet"
        stored = read_table(path, texts.schema)
        new = arrivals.unique(key, maintain_order=True).join(stored, on=key, how="anti")
        write_table(path, pl.concat([stored, new.sort("known_at", "text")]))
        added += new.height
    return added
