"""What Dagster's UI shows beside an asset."""

import re
from datetime import date
from pathlib import Path
from typing import Any

import dagster as dg
import numpy as np
import polars as pl

from eventcast.assets.asset import Asset
from eventcast.assets.study import Study
from eventcast.dagster_project.downloads import link_to

BLOCKS = "▁▂▃▄▅▆▇█"


def describe(study: Study, asset: Asset, first: date, last: date) -> dict[str, Any]:
    metadata = {name: _value(value) for name, value in asset.details(study).items()}
    if asset.daily:  # Dagster shows a run's metadata on each of its partitions
        metadata["sessions counted"] = f"{first} to {last}"
    if asset.shown:
        rows = f"FROM ({asset.shown})"
        if asset.daily:
            rows += f" WHERE session BETWEEN '{first}' AND '{last}'"
        metadata["rows"] = study.warehouse.read(f"SELECT count(*) {rows}").item()
        metadata["preview"] = _table(study.warehouse.read(f"SELECT left(COLUMNS(*)::VARCHAR, 70) {rows} LIMIT 4"))
    return metadata


def _table(rows: pl.DataFrame) -> dg.MetadataValue:
    lines = [rows.columns, ["-"] * rows.width, *(map(_literal, row) for row in rows.rows())]
    return dg.MetadataValue.md("\n".join(f"|{'|'.join(line)}|" for line in lines))


def _value(value: Any) -> Any:
    """A loss curve becomes a line of blocks, and a report a link."""
    if isinstance(value, np.ndarray):
        levels = np.interp(value, (value.min(), value.max()), (0, len(BLOCKS) - 1)).round().astype(int)
        return f"{value[0]:.4f} {''.join(BLOCKS[level] for level in levels)} {value[-1]:.4f}"
    if isinstance(value, Path):
        return dg.MetadataValue.md(f"[Download {value.name}]({link_to(value)}), or open {_literal(str(value))}")
    return value


def _literal(cell: str | None) -> str:
    """A headline stays text: no link, image or table cell of its own."""
    return re.sub(r"([^\w\s,])", r"\\\1", " ".join((cell or "").split()))
