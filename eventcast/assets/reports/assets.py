"""The assets that say what the forecasts are worth."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from eventcast.assets.asset import ALL_ROWS, WHOLE, Asset, Built, Check, Piece, Reach, fingerprint
from eventcast.assets.atomic import replacing
from eventcast.assets.audit.clocks import clock_faults
from eventcast.assets.calendar import now
from eventcast.assets.plan import Plan
from eventcast.assets.reports.caveats import caveats
from eventcast.assets.reports.live.freshness import live_session, stale_targets
from eventcast.assets.reports.live.morning import action, stay_out_of
from eventcast.assets.reports.scoring.moves import scored
from eventcast.assets.reports.scoring.opens import stale_opens, tradable_prices
from eventcast.assets.reports.scoring.trials import trading_rule, with_trials
from eventcast.assets.reports.scoring.verdict import judge
from eventcast.assets.reports.trading.simulation import simulate
from eventcast.assets.study import Study
from eventcast.assets.workers import Workers


class Ledger(Asset):
    """One row per forecast made live, between its session's cutoff and its open. Rows are only ever added."""

    name = "ledger"
    shown = "FROM ledger ORDER BY session DESC"
    upstream = {"forecasts": Reach.THIS_AND_EARLIER_DAYS}
    checks = (
        Check.of(
            "made_before_the_open",
            "Each entry was made before its session opened.",
            "SELECT session, made_at FROM ledger JOIN sessions USING (session) WHERE made_at >= open",
        ),
    )

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        # With no tables to delete from, a changed fingerprint can only add the entries that are missing.
        study, session = plan.study, live_session(plan.study.calendar, now())
        due = {piece: own for piece, own in plan.wanted("forecasts").items() if piece.session == session}
        stale = sorted(stale_targets(study, study.calendar, session)) if session else []
        return plan.stamps(self.name) | {piece: fingerprint(own, stale) for piece, own in due.items()}

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        study, session = plan.study, pieces[-1].session
        new = study.warehouse.read(
            "SELECT session, ticker, model, p_up FROM forecasts ANTI JOIN ledger USING (session, ticker, model) "
            "WHERE session = $session ORDER BY ALL",
            session=session,
        )
        # A target with stale inputs stays out of the ledger, so that a later try before the open can enter it.
        fresh = new.filter(~pl.col("ticker").is_in(list(stale_targets(study, study.calendar, session))))
        advice = fresh.with_columns(action=action(study)).with_columns(action=stay_out_of(stale_opens(study.warehouse)))
        made_at = now()
        entries = advice.with_columns(made_at=made_at)
        yield Built(pieces, {"ledger": entries} if live_session(study.calendar, made_at) == session else {})


class Scoring(Asset):
    """Made from whatever forecasts there are, so that part of a study can be looked at."""

    upstream = {"forecasts": Reach.WHAT_THERE_IS, "returns": Reach.ALL}

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        made = sorted(plan.stamps("forecasts").values())
        return plan.each_session("returns", made, self.settings(plan)) if made else {}

    @abstractmethod
    def settings(self, plan: Plan) -> object:
        """What else it is made from."""


class Trades(Scoring):
    """One row per trade of Lavrenko's simulation: in at the open, out at a profit target or the close."""

    name = "trades"
    shown = "FROM trades"
    tables = {"trades": ALL_ROWS}
    checks = (
        Check.of(
            "traded_at_real_prices",
            "Each trade enters at the open and leaves within the day's range.",
            """
            SELECT session, ticker, entry, exit FROM trades JOIN prices USING (session, ticker)
            WHERE entry != open OR exit NOT BETWEEN least(low, open, close) AND greatest(high, open, close)
            """,
        ),
    )

    def settings(self, plan: Plan) -> object:
        return plan.settings.trading

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        warehouse = plan.study.warehouse
        trades = simulate(warehouse.read("FROM forecasts"), tradable_prices(warehouse), plan.settings.trading)
        yield Built(pieces, {"trades": trades})


class Verdicts(Scoring):
    """One row per model and label: whether it beats its controls, given all that the study has tried."""

    name = "verdicts"
    shown = "SELECT model, label, n, accuracy, mcc, verdict FROM verdicts"
    tables = {"verdicts": ALL_ROWS, "clock_faults": ALL_ROWS}
    checks = (
        Check(
            "clocks_are_right",
            "The text's stamps are not a day or some hours off, and it does not describe the move it precedes.",
            lambda study, first, last: study.warehouse.read("SELECT message FROM clock_faults")["message"].to_list(),
            blocking=False,
        ),
    )

    def settings(self, plan: Plan) -> object:
        return trading_rule(plan.settings)  # another rule is another trial

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        study = plan.study
        forecasts, faults = scored(study.warehouse), clock_faults(study)
        trials = with_trials(plan, forecasts)
        verdicts = judge(forecasts, trials.height, plan.settings.seed)
        if "leak" in faults["severity"]:
            verdicts = verdicts.with_columns(pl.col("verdict").replace("edge", "no_edge"))
        yield Built(pieces, {"verdicts": verdicts, "clock_faults": faults}, revised={"trials": trials})


class Report(Asset):
    """One HTML file that says whether there is an edge, and whether it could have been traded."""

    name = "report"
    upstream = dict.fromkeys(("trades", "verdicts", "explanations", "ledger"), Reach.WHAT_THERE_IS)

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        shown = plan.settings.model_dump(exclude={"workers", "scheduler", "postgres", "webhook_env"})
        sources = plan.study.warehouse.read("SELECT source, digest, rejected FROM sources ORDER BY ALL").rows()
        made_from = [sorted(plan.stamps(name).items()) for name in self.upstream]
        return {WHOLE: fingerprint(made_from, shown, sources)} if plan.stamps("verdicts") else {}

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        from eventcast.assets.reports.report import render_report

        study = plan.study
        with replacing(report_path(study)) as draft:
            draft.write_text(render_report(study.warehouse, study.settings, caveats(study)), encoding="utf-8")
        yield Built(pieces)

    def lost(self, study: Study) -> set[Piece]:
        return set() if report_path(study).exists() else {WHOLE}

    def tidy(self, study: Study) -> None:
        if study.warehouse.read("FROM stamps WHERE asset = 'report'").is_empty():
            report_path(study).unlink(missing_ok=True)

    def details(self, study: Study) -> dict[str, Any]:
        return {"report": report_path(study)}


def report_path(study: Study) -> Path:
    return study.reports / "report.html"
