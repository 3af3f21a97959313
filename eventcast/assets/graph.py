"""The assets in order, and bringing one of them up to date."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import polars as pl

from eventcast.assets.asset import BY_MODEL, Asset, Built, Piece
from eventcast.assets.events.assets import Events
from eventcast.assets.features.assets import DailyEventTensors, DailyTweetTensors, EventEmbeddings
from eventcast.assets.features.fitted import EventEncoder, TweetWordVectors, WordVectorsAsset
from eventcast.assets.ingest.assets import Prices, RawHeadlines, RawTweets, Returns
from eventcast.assets.plan import Plan
from eventcast.assets.reports.assets import Ledger, Report, Trades, Verdicts
from eventcast.assets.study import Study
from eventcast.assets.training.assets import Checkpoints, Explanations, Forecasts
from eventcast.assets.warehouse import Connection, insert
from eventcast.assets.workers import Workers

# Each asset comes after those that it reads.
ASSETS: dict[str, Asset] = {
    asset.name: asset
    for asset in (
        Prices(),
        Returns(),
        RawHeadlines(),
        Events(),
        WordVectorsAsset(),
        EventEncoder(),
        EventEmbeddings(),
        DailyEventTensors(),
        RawTweets(),
        TweetWordVectors(),
        DailyTweetTensors(),
        Checkpoints(),
        Forecasts(),
        Ledger(),
        Explanations(),
        Trades(),
        Verdicts(),
        Report(),
    )
}
STAMP = {"session": pl.Date, "model": pl.String, "fingerprint": pl.String, "asset": pl.String}


@dataclass(frozen=True)
class Outcome:
    built: list[Piece]
    waiting: list[Piece]  # asked for, but their inputs are not built


def plan_for(study: Study) -> Plan:
    return Plan(study, ASSETS)


def assets_of(study: Study) -> list[Asset]:
    return [asset for asset in ASSETS.values() if not asset.text or getattr(study.settings, asset.text)]


def needed(study: Study, goals: Iterable[str]) -> list[Asset]:
    """The goals and all that they read, in order. A study whose models read no events parses nothing."""
    names = set(goals)
    for asset in reversed(ASSETS.values()):
        if asset.name in names:
            names |= asset.needs(study).keys()
    return [asset for asset in assets_of(study) if asset.name in names]


def refresh(
    study: Study,
    asset: Asset,
    workers: Workers,
    first: date = date.min,
    last: date = date.max,
    plan: Plan | None = None,
) -> Outcome:
    """Build the asset's stale pieces; for a daily asset, those from `first` to `last`."""
    plan = plan or plan_for(study)
    asked = plan.stale(asset.name, first, last)
    ready, outdated = plan.ready(asset.name, asked), plan.outdated(asset.name)
    if ready or outdated:
        # All outdated rows go with the first write, so that old and new results never stand side by side.
        for built in asset.build(plan, ready, workers) if ready else [Built([])]:
            with study.warehouse.transaction() as connection:
                delete(connection, asset, outdated)
                _write(connection, asset, built, plan.wanted(asset.name))
            outdated = []
        asset.tidy(study)
        plan.written(asset.name)
    return Outcome(ready, sorted(set(asked) - set(ready)))


def prune(plan: Plan, asset: Asset) -> bool:
    """Delete the asset's outdated pieces without building others. Says whether there were any."""
    outdated = plan.stamps(asset.name) and plan.outdated(asset.name)
    if outdated:
        with plan.study.warehouse.transaction() as connection:
            delete(connection, asset, outdated)
        asset.tidy(plan.study)
    return bool(outdated)


def distrust(study: Study, asset: Asset, first: date, last: date) -> None:
    """Mark pieces stale after a failed check, so that nothing is built on them."""
    with study.warehouse.transaction() as connection:
        connection.execute(
            "UPDATE stamps SET fingerprint = '' WHERE asset = ? AND session BETWEEN ? AND ?",
            [asset.name, first, last],
        )


def build(study: Study, *goals: str) -> None:
    """Bring the goals up to date without Dagster, for the variants that `audit` and `reproduce` make."""
    for asset in needed(study, goals):
        refresh(study, asset, Workers(study.settings.workers, study.settings.scheduler))


def delete(connection: Connection, asset: Asset, pieces: list[Piece]) -> None:
    if not pieces:
        return
    connection.register("pieces", pl.DataFrame(pieces, ["piece_session", "piece_model"], orient="row").to_arrow())
    for table, condition in (asset.tables | {"stamps": f"asset = '{asset.name}' AND {BY_MODEL}"}).items():
        connection.execute(f"DELETE FROM {table} WHERE EXISTS (FROM pieces WHERE {condition})")


def _write(connection: Connection, asset: Asset, built: Built, wanted: dict[Piece, str]) -> None:
    for table, rows in built.rows.items():
        insert(connection, table, rows)
    for table, rows in built.revised.items():
        insert(connection, table, rows, replace=True)
    stamps = [(*piece, wanted[piece], asset.name) for piece in built.pieces]
    insert(connection, "stamps", pl.DataFrame(stamps, STAMP, orient="row"))
