"""Brings a study up to date. `eventcast run`, the schedule and the inbox sensor all come here."""

from dataclasses import dataclass, field
from datetime import date

from eventcast.assets import graph
from eventcast.assets.asset import Reach
from eventcast.assets.ingest.importer import import_files
from eventcast.assets.ingest.live.sources import collect, live_sources
from eventcast.assets.plan import Plan
from eventcast.assets.study import Study
from eventcast.assets.workers import Workers
from eventcast.errors import EventcastError


@dataclass
class Run:
    """What one Dagster run is to materialize."""

    assets: list[str] = field(default_factory=list)
    span: tuple[date, date] | None = None  # the partitions of its daily assets


@dataclass(frozen=True)
class Update:
    assets: list[str]  # those that had work to do
    failures: list[str]  # of live sources; the rest of the study went on without them


def update(study: Study, first: date = date.min, last: date = date.max, goal: str = "report") -> Update:
    if first > last:
        raise EventcastError(f"The range from {first} to {last} runs backwards.")
    with study.lock():
        failures = collect(live_sources(study))
        try:
            runs = _plan_runs(study, first, last, goal)
        except EventcastError as error:
            raise EventcastError(" ".join([*failures, str(error)])) from error
        for run in runs:
            from eventcast.dagster_project.backfill import launch  # with nothing to do, Dagster is never loaded

            launch(study, run.assets, run.span)
    return Update([name for run in runs for name in run.assets], failures)


def _plan_runs(study: Study, first: date, last: date, goal: str) -> list[Run]:
    import_files(study)
    # What else is stale depends on the returns, so they are made first, and then only recorded by the run.
    priced = [name for name in ("prices", "returns") if graph.refresh(study, graph.ASSETS[name], Workers()).built]
    plan = graph.plan_for(study)
    if not any(first <= session <= last for session in plan.sessions):
        held = f"{plan.sessions[0]} to {plan.sessions[-1]}" if plan.sessions else f"{study.settings.start} on"
        raise EventcastError(f"The range holds none of the study's sessions, which run from {held}.")
    needed = [asset.name for asset in graph.needed(study, [goal])]
    plan = _pruned(plan, whole=needed if (first, last) == (date.min, date.max) else [])
    runs, chosen = [Run(list(priced))], set(priced)
    for name in needed:
        if _has_work(plan, name, first, last, chosen):
            chosen.add(name)
            _add(runs, plan, name, first, last)
    return [run for run in runs if run.assets]


def _pruned(plan: Plan, whole: list[str]) -> Plan:
    """Deletes outdated rows. An asset that is to be rebuilt `whole` keeps them, to swap old for new in one step."""
    for name, asset in graph.ASSETS.items():
        if name in whole and plan.stale(name):
            continue
        if graph.prune(plan, asset):
            plan = graph.plan_for(plan.study)
    return plan


def _has_work(plan: Plan, name: str, first: date, last: date, chosen: set[str]) -> bool:
    """Whether the asset can build anything, now or once the `chosen` assets have."""
    reaches = [reach for upstream, reach in plan.assets[name].needs(plan.study).items() if upstream in chosen]
    if Reach.WHAT_THERE_IS in reaches:
        return True
    stale = plan.stale(name, first, last)
    return bool(stale and (reaches or plan.ready(name, stale)))


def _add(runs: list[Run], plan: Plan, name: str, first: date, last: date) -> None:
    """A run has one range, so an asset starts another run only where its stale days are a different range."""
    if plan.assets[name].daily:
        stale = plan.stale(name, first, last)
        own = stale[0].session, stale[-1].session
        runs[-1].span = runs[-1].span or own
        start, end = runs[-1].span
        shared = [piece.session for piece in plan.wanted(name) if start <= piece.session <= end]
        if not shared or (min(shared), max(shared)) != own:
            runs.append(Run(span=own))
    runs[-1].assets.append(name)
