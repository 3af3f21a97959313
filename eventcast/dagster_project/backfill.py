"""The job that materializes a study's assets over a range of trading days, as one run."""

from datetime import date

import dagster as dg
from dagster._core.errors import DagsterExecutionInterruptedError
from sqlalchemy.exc import OperationalError

from eventcast.assets import graph
from eventcast.assets.plan import Plan
from eventcast.assets.study import Study
from eventcast.dagster_project.assets import define
from eventcast.dagster_project.instance import open_instance
from eventcast.dagster_project.partitions import trading_days
from eventcast.dagster_project.quiet import QUIET, without_storage_complaints
from eventcast.dagster_project.resources import ExecutorResource, source_resources
from eventcast.errors import EventcastError

# The UI launches assets through the first job, by name, that has them all. The capital puts this one before
# Dagster's own `__ASSET_JOB`, whose backfills are split into a run for each layer of the graph.
JOB = "Backfill"
RANGE_TAGS = ("dagster/asset_partition_range_start", "dagster/asset_partition_range_end")


def backfill_definitions(study: Study, plan: Plan | None = None) -> dg.Definitions:
    days, settings = trading_days(study), study.settings
    executor = ExecutorResource(processes=settings.workers, scheduler=settings.scheduler)
    job = dg.define_asset_job(JOB, config=QUIET, description="Any assets, over any range of trading days, in one run.")
    return dg.Definitions(
        assets=[define(study, asset, days, plan) for asset in graph.assets_of(study)],
        jobs=[job],
        resources={"executor": executor, **source_resources(study)},
        executor=dg.in_process_executor,  # the warehouse takes one writer, and the heavy work has its own pool
    )


def launch(study: Study, names: list[str], span: tuple[date, date] | None) -> None:
    """One run of these assets in this process, recorded in the study's Dagster instance."""
    job = backfill_definitions(study, graph.plan_for(study)).resolve_job_def(JOB)
    tags = dict(zip(RANGE_TAGS, map(str, span), strict=True)) if span else {}
    try:
        with without_storage_complaints(), open_instance(study.dagster_home, study.settings.postgres) as instance:
            result = job.execute_in_process(
                run_config=QUIET,
                instance=instance,
                asset_selection=[dg.AssetKey(name) for name in names],
                tags=tags,
            )
    except DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except OperationalError as error:
        raise EventcastError(f"Dagster cannot keep its records ({error.orig}). Is the disk full?") from error
    if not result.success:
        raise EventcastError("The run was stopped. The next one carries on from there.")
