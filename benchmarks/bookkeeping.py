"""Dagster's bookkeeping for a single-run backfill of 1,800 partitions whose assets do no work."""

import os
import tempfile
import warnings
from datetime import date, datetime, time
from pathlib import Path
from unittest import mock
from zoneinfo import ZoneInfo

import dagster as dg

from benchmarks.timing import seconds, show_ratio
from eventcast.assets.calendar import exchange_calendar
from eventcast.dagster_project.instance import open_instance

START = date(2006, 10, 20)
QUIET = {"loggers": {"console": {"config": {"log_level": "ERROR"}}}}

warnings.simplefilter("ignore", dg.BetaWarning)


def trading_days(count: int) -> dg.TimeWindowPartitionsDefinition:
    calendar = exchange_calendar("XNYS", time(9), START)
    sessions = calendar.sessions(START, date.max)[: count + 1]
    days = map(date.fromordinal, range(START.toordinal(), sessions[-1].toordinal()))
    holidays = {day for day in days if day.weekday() < 5} - set(sessions)
    return dg.TimeWindowPartitionsDefinition(
        start=str(START),
        end=str(sessions[-1]),
        fmt="%Y-%m-%d",
        cron_schedule="0 0 * * 1-5",
        timezone=calendar.zone,
        exclusions=[datetime.combine(day, time(), ZoneInfo(calendar.zone)) for day in sorted(holidays)],
    )


def chain(length: int, days: dg.PartitionsDefinition) -> list[dg.AssetsDefinition]:
    """Partitioned assets that each depend on the one before and on one unpartitioned asset."""

    @dg.asset
    def encoder() -> None: ...

    def stage() -> dg.MaterializeResult:
        return dg.MaterializeResult(metadata={"rows": 106_494, "sessions": 1_800, "table": "events"})

    assets = [encoder]
    for number in range(length):
        define = dg.asset(
            name=f"stage_{number}",
            deps={encoder.key, assets[-1].key},
            partitions_def=days,
            backfill_policy=dg.BackfillPolicy.single_run(),
        )
        assets.append(define(stage))
    return assets


def backfill(instance: dg.DagsterInstance, length: int, days: dg.PartitionsDefinition) -> float:
    keys = days.get_partition_keys()
    tags = {"dagster/asset_partition_range_start": keys[0], "dagster/asset_partition_range_end": keys[-1]}
    assets = chain(length, days)
    return seconds(lambda: dg.materialize(assets, instance=instance, tags=tags, run_config=QUIET))


def stock_backfill(length: int, partitions: int) -> float:
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, DAGSTER_EVENT_BATCH_SIZE="0"),
        dg.DagsterInstance.local_temp(home, {"telemetry": {"enabled": False}}) as stock,
    ):
        return backfill(stock, length, trading_days(partitions))


def main() -> None:
    days = trading_days(1_800)
    with tempfile.TemporaryDirectory() as home, open_instance(Path(home), None) as instance:
        backfill(instance, 1, trading_days(2))  # Dagster's late imports count for neither side
        one, seven = backfill(instance, 1, days), backfill(instance, 7, days)
    show_ratio("Dagster's bookkeeping, 1 asset of 1,800 partitions", stock_backfill(1, 1_800), one)
    print(f"{'Dagster bookkeeping, 7 assets of 1,800 partitions':<86}ours {seven:8.3f} s")


if __name__ == "__main__":
    main()
