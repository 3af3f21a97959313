"""Copies new and changed files into the warehouse's `source_*` tables, each text with its session."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import polars as pl

from eventcast.assets.asset import fingerprint
from eventcast.assets.ingest.files.options import Kind, ReadOptions
from eventcast.assets.ingest.files.reader import Batch, find, read
from eventcast.assets.ingest.files.units import name_of
from eventcast.assets.ingest.live.folders import folder_of
from eventcast.assets.ingest.settings import Source
from eventcast.assets.progress import bar
from eventcast.assets.study import Study
from eventcast.assets.warehouse import Connection, insert
from eventcast.errors import EventcastError

KINDS: tuple[Kind, ...] = get_args(Kind)
FEW_REJECTS = 10  # so few never fail a run, unless they are all that a file has

DAY_DIGESTS = """
INSERT INTO source_days
SELECT source, kind, session, count(*), sum(hash(concat_ws('|', id, text, tickers, epoch_us(known_at))))
FROM source_texts WHERE source = $source AND kind = $kind GROUP BY ALL
"""
SOURCE = """
INSERT INTO sources
SELECT $source, $kind, $signature, md5(coalesce(sum(digest), 0)::VARCHAR), $rows, $rejected FROM (
    SELECT digest FROM source_days WHERE source = $source AND kind = $kind UNION ALL
    SELECT md5_number_lower((session, ticker, open, high, low, close, adj_close)::VARCHAR)
    FROM source_prices WHERE source = $source AND $kind = 'prices'
)
"""


@dataclass(frozen=True)
class Unit:
    """A file, or a folder of articles, to be read as one."""

    kind: Kind
    path: Path
    options: ReadOptions
    name: str
    signature: str  # changes when the unit must be read again
    live: bool


def units_of(study: Study, kinds: tuple[Kind, ...] = KINDS) -> list[Unit]:
    settings, units = study.settings, {}
    for kind in kinds:
        for source in getattr(settings, kind):
            for path in _paths(study, kind, source):
                name = name_of(path, study.root)
                how = (
                    source.model_dump(include=set(ReadOptions.model_fields)),
                    settings.exchange,
                    settings.start,
                )
                signature = fingerprint(_file_states(path), how, settings.cutoff if kind != "prices" else None)
                units[kind, name] = Unit(kind, path, source, name, signature, live=source.path is None)
    return list(units.values())


def imported(study: Study) -> dict[tuple[str, str], str]:
    """The signature of each (kind, name) in the warehouse."""
    if not study.warehouse.path.exists():
        return {}
    rows = study.warehouse.read("SELECT kind, source, signature FROM sources").rows()
    return {(kind, name): signature for kind, name, signature in rows}


def import_files(study: Study, kinds: tuple[Kind, ...] = KINDS) -> None:
    """Bring the `source_*` tables in line with the files. If one cannot be read, nothing changes."""
    units, stored = units_of(study, kinds), imported(study)
    changed = [unit for unit in units if stored.get((unit.kind, unit.name)) != unit.signature]
    unchanged = {(unit.kind, unit.name) for unit in units} - {(unit.kind, unit.name) for unit in changed}
    dropped = [(kind, name) for kind, name in stored if kind in kinds and (kind, name) not in unchanged]
    if changed or dropped or not stored or _calendar_changed(study):
        with study.warehouse.transaction() as connection, bar("Reading files", len(changed)) as advance:
            connection.execute("DELETE FROM sessions")
            insert(connection, "sessions", study.calendar.days)
            for kind, name in dropped:
                _forget(connection, kind, name)
            for unit in changed:
                _import(connection, study, unit)
                advance()
    _refuse_many_rejects(study)


def _paths(study: Study, kind: Kind, source: Source) -> list[Path]:
    pattern = source.path
    if pattern is None:
        return sorted(folder_of(study.root, kind, source).glob("*.parquet"))
    inbox = study.root / pattern
    if inbox.is_dir() and not any(inbox.glob("[!.]*")):
        return []
    return find(pattern, study.root, kind)


def _file_states(path: Path) -> list[tuple[int, int, int]]:
    files = [f"{folder}/{name}" for folder, _, names in os.walk(path) for name in names] or [str(path)]
    return sorted((state.st_size, state.st_mtime_ns, state.st_ctime_ns) for state in map(os.stat, files))


def _calendar_changed(study: Study) -> bool:
    days = study.calendar.days
    return not study.warehouse.read("FROM sessions ORDER BY session").select(days.columns).equals(days)


def _forget(connection: Connection, kind: str, name: str) -> None:
    for table in ("source_texts", "source_days", "rejected_rows", "sources"):
        connection.execute(f"DELETE FROM {table} WHERE kind = ? AND source = ?", [kind, name])
    if kind == "prices":
        connection.execute("DELETE FROM source_prices WHERE source = ?", [name])


def _import(connection: Connection, study: Study, unit: Unit) -> None:
    calendar, used, rejected = study.calendar, 0, 0
    origin = {"source": pl.lit(unit.name), "kind": pl.lit(unit.kind)}
    for batch in read(unit.path, unit.kind, unit.options, calendar.zone).batches:
        if unit.kind == "prices":
            batch = _on_trading_days(batch, study)
            insert(connection, "source_prices", batch.rows.with_columns(source=origin["source"]))
        else:
            texts = batch.rows.drop("file", "line").with_columns(session=calendar.session_of(pl.col("known_at")))
            insert(connection, "source_texts", texts.with_columns(**origin))
        if batch.rejects.height:
            insert(connection, "rejected_rows", batch.rejects.with_columns(**origin))
        used, rejected = used + batch.rows.height, rejected + batch.rejects.height
    key = {"source": unit.name, "kind": unit.kind}
    connection.execute(DAY_DIGESTS, key)
    connection.execute(SOURCE, key | {"signature": unit.signature, "rows": used, "rejected": rejected})


def _on_trading_days(prices: Batch, study: Study) -> Batch:
    days = study.calendar.days["session"]
    closed = pl.col("session").is_between(days[0], days[-1]) & ~pl.col("session").is_in(days.implode())
    reason = pl.format("{} is not a trading day on {}", "session", pl.lit(study.settings.exchange))
    rejects = prices.rows.filter(closed).select("file", "line", reason=reason)
    return Batch(prices.rows.filter(~closed), pl.concat([prices.rejects, rejects], how="vertical_relaxed"))


def _refuse_many_rejects(study: Study) -> None:
    worst = study.warehouse.read(
        """
        SELECT source, rejected, rows + rejected, min(line), arg_min(reason, line)
        FROM sources JOIN rejected_rows USING (source, kind)
        WHERE rejected > $share * (rows + rejected) AND (rejected > $few OR rows = 0) GROUP BY ALL ORDER BY ALL
        """,
        share=study.settings.most_rejected,
        few=FEW_REJECTS,
    )
    if worst.height:
        source, rejected, total, line, reason = worst.row(0)
        raise EventcastError(
            f"{source}: {rejected:,} of {total:,} rows cannot be used (line {line}: {reason}). "
            "The `rejected_rows` table lists them. Mend the file, or raise `most_rejected`."
        )
