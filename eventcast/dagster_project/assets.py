"""Each of the study's assets as a software-defined asset."""

from collections.abc import Iterator
from datetime import date
from inspect import getdoc

import dagster as dg

from eventcast.assets import graph
from eventcast.assets.asset import Asset
from eventcast.assets.ingest.importer import import_files
from eventcast.assets.ingest.live.sources import collect
from eventcast.assets.plan import Plan
from eventcast.assets.study import Study
from eventcast.dagster_project.metadata import describe
from eventcast.dagster_project.resources import source_resources


def define(study: Study, asset: Asset, days: dg.PartitionsDefinition, plan: Plan | None) -> dg.AssetsDefinition:
    """A caller that has already read the sources and made the returns gives a `plan` for all steps to share."""
    sources = source_resources(study, asset.source) if asset.source else {}
    spec = dg.AssetSpec(
        asset.name,
        deps=list(asset.needs(study)),
        description=getdoc(type(asset)),
        group_name="study",  # the UI folds several groups into boxes that hide the assets
        partitions_def=days if asset.daily else None,
        skippable=True,
    )
    checks = [
        dg.AssetCheckSpec(check.name, asset=spec.key, description=check.description, blocking=check.blocking)
        for check in asset.checks
    ]

    @dg.multi_asset(
        name=asset.name,
        specs=[spec],
        check_specs=checks,
        can_subset=True,
        backfill_policy=dg.BackfillPolicy.single_run() if asset.daily else None,
        required_resource_keys={"executor", *sources},
    )
    def compute(context: dg.AssetExecutionContext) -> Iterator:
        first, last = date.min, date.max
        if asset.daily and (context.has_partition_key or context.has_partition_key_range):  # a lone check has none
            first, last = map(date.fromisoformat, context.partition_key_range)
        with study.lock():
            if spec.key in context.selected_asset_keys:
                if asset.source and not plan:
                    _take_in(context, study, list(sources))
                outcome = graph.refresh(study, asset, context.resources.executor.workers(), first, last, plan)
                if outcome.waiting and (asset.daily or not graph.plan_for(study).stamps(asset.name)):
                    context.log.warning(f"{asset.name} waits for earlier sessions. Backfill from the study's start.")
                    return
                metadata = {"pieces rebuilt": len(outcome.built)} | describe(study, asset, first, last)
                yield dg.MaterializeResult(asset_key=spec.key, metadata=metadata)
            yield from _check(context, study, asset, first, last)

    return compute


def _take_in(context: dg.AssetExecutionContext, study: Study, sources: list[str]) -> None:
    failures = collect((getattr(context.resources, key) for key in sources), context.log.info)
    if failures:
        raise dg.Failure(" ".join(failures))
    import_files(study)  # of every kind, since they all bear on where a study with no end stops


def _check(
    context: dg.AssetExecutionContext, study: Study, asset: Asset, first: date, last: date
) -> Iterator[dg.AssetCheckResult]:
    selected = {key.name for key in context.selected_asset_check_keys}
    for check in (check for check in asset.checks if check.name in selected):
        faults = check.find(study, first, last)
        if faults and check.blocking:
            graph.distrust(study, asset, first, last)
        yield dg.AssetCheckResult(
            check_name=check.name,
            passed=not faults,
            description=" ".join(faults) or None,
            severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
        )
