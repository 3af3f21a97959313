"""The job that materializes a study's assets over a range of trading days, as one run."""

from datetime import date

import dagster as dg

from eventcast.assets import graph
from eventcast.assets.study import Study
from eventcast.dagster_project.assets import define
from eventcast.dagster_project.instance import open_instance
from eventcast.dagster_project.partitions import trading_days
from eventcast.dagster_project.resources import ExecutorResource
from eventcast.errors import EventcastError

JOB = "backfill"


def backfill_definitions(
    study: Study, goals: tuple[str, ...] = ("report",), imported: bool = False
) -> dg.Definitions:
    days, settings = trading_days(study), study.settings
    job = dg.define_asset_job(
        JOB,
        selection=[asset.name for asset in graph.needed(study, goals)],
        description="Everything that the study's models need, over any range of trading days, in one run.",
    )
    return dg.Definitions(
        assets=[define(study, asset, days, imported) for asset in graph.assets_of(study)],
        jobs=[job],
        resources={"executor": ExecutorResource(processes=settings.workers, scheduler=settings.scheduler)},
        executor=dg.in_process_executor,  # the warehouse takes one writer, and the heavy work has its own pool
    )


def launch(study: Study, names: list[str], span: tuple[date, date] | None) -> None:
    """One run of these assets in this process, recorded in the study's Dagster instance."""
    job = backfill_definitions(study, tuple(names), imported=True).resolve_job_def(JOB)
    ends = zip(("start", "end"), span or (), strict=False)
    with open_instance(study.dagster_home, study.settings.postgres) as instance:
        result = job.execute_in_process(
            instance=instance,
            asset_selection=[dg.AssetKey(name) for name in names],
            tags={f"dagster/asset_partition_range_{end}": str(day) for end, day in ends},
            run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
        )
    if not result.success:
        raise EventcastError("The run was stopped. The next one carries on from there.")
