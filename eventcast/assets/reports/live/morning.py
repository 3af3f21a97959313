"""A session's forecast as advice: long, short or stay out."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from eventcast.assets.calendar import Calendar, now
from eventcast.assets.reports.live.freshness import stale_targets
from eventcast.assets.reports.scoring.opens import stale_open_warnings
from eventcast.assets.reports.summary import sentences
from eventcast.assets.reports.trading.simulation import side
from eventcast.assets.study import Study
from eventcast.errors import EventcastError

STAY_OUT = "stay out"


@dataclass(frozen=True)
class Morning:
    session: date
    model: str
    forecasts: pl.DataFrame  # ticker, p_up, action, texts
    warnings: list[str]
    verdict: str

    def message(self) -> str:
        calls = self.forecasts.select("ticker", "action", "p_up").rows()
        listed = ", ".join(f"{ticker} {action} ({p_up:.0%} up)" for ticker, action, p_up in calls)
        return " ".join([f"{self.session}: {listed}.", *self.warnings])

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"forecasts": self.forecasts.to_dicts()}


def action(study: Study) -> pl.Expr:
    return side(pl.col("p_up"), study.settings.trading.threshold).fill_null(STAY_OUT)


def stay_out_of(tickers: Collection[str]) -> pl.Expr:
    """The `action` column, overruled for these tickers."""
    return pl.when(pl.col("ticker").is_in(list(tickers))).then(pl.lit(STAY_OUT)).otherwise("action")


def morning(study: Study, session: date | None = None) -> Morning:
    """The first model's forecast for `session`; by default the latest. The ledger's entry stands if there is one."""
    read, model = study.warehouse.read, study.settings.models[0]
    first, last = read("SELECT min(session), max(session) FROM forecasts WHERE model = $model", model=model).row(0)
    if last is None:
        raise EventcastError(f"This study has no {model} forecasts yet. Make them with `eventcast run`.")
    day = session or last
    chosen = "WHERE session = $day AND model = $model ORDER BY ticker"
    forecasts = read(f"SELECT ticker, p_up FROM forecasts {chosen}", day=day, model=model)
    if forecasts.is_empty():
        raise EventcastError(f"There is no forecast for {day}. There are for the trading days from {first} to {last}.")
    entered = read(f"SELECT ticker, p_up, action FROM ledger {chosen}", day=day, model=model)

    calendar = Calendar("UTC", read("FROM sessions ORDER BY session"))  # the stored one loads far faster
    reasons = _reasons_to_stay_out(study, calendar, day, set(entered["ticker"]), asked_for=session is not None)
    reasons |= stale_open_warnings(study.warehouse, study.settings.targets)
    warnings = [f"Stay out: {why}" for why in dict.fromkeys(reasons.values())]
    if now() < calendar.times(day)["cutoff"]:
        warnings.append("Provisional: text can still arrive until the cutoff.")
    if entered.join(forecasts, on=["ticker", "p_up"], how="anti").height:
        warnings.append("These are the ledger's forecasts. Later data or settings have changed the backtest's.")

    advice = (
        forecasts.with_columns(action=action(study))
        .update(entered, on="ticker")
        .with_columns(action=stay_out_of(reasons))
        .join(_texts(study, model, day, forecasts["ticker"]), on="ticker", how="left", maintain_order="left")
        .with_columns(pl.col("texts").fill_null([]))
    )
    faults = read("SELECT message FROM clock_faults")["message"]
    verdict = " ".join([*faults, sentences(study.warehouse, study.settings)[0]])
    return Morning(day, model, advice, warnings, verdict)


def _reasons_to_stay_out(
    study: Study, calendar: Calendar, day: date, entered: set[str], asked_for: bool
) -> dict[str, str]:
    """By target. Once the current session's cutoff has passed, only what is in the ledger is advice."""
    targets, instant, times = study.settings.targets, now(), calendar.times(day)
    if instant >= times["close"]:
        if asked_for or (study.settings.end or date.max) < calendar.after(day):
            return {}
        return dict.fromkeys(targets, f"This forecast is stale, since {day} has closed. Update with `eventcast run`.")
    reasons: dict[str, str] = {}
    if instant >= times["cutoff"]:
        reasons = dict.fromkeys(targets, "This forecast was made before the cutoff. Finish it with `eventcast run`.")
    if instant >= times["open"]:
        reasons = dict.fromkeys(targets, "The session has opened, and no forecast entered the ledger before it did.")
    reasons |= {ticker: f"The inputs are stale. {why}" for ticker, why in stale_targets(study, calendar, day).items()}
    return {ticker: why for ticker, why in reasons.items() if ticker not in entered}


def _texts(study: Study, model: str, session: date, tickers: pl.Series) -> pl.DataFrame:
    """Only the latest session's explanations are stored. Another's are worked out, which loads the model."""
    rows = study.warehouse.read("FROM explanations WHERE session = $day AND model = $model", day=session, model=model)
    later = study.warehouse.read("FROM forecasts WHERE session > $day LIMIT 1", day=session)
    if later.height:
        from eventcast.assets.training.explanation import explain

        rows = explain(study, model, session, tickers.to_list())
    strongest_first = rows.sort(pl.col("effect").abs(), descending=True, maintain_order=True)
    return strongest_first.group_by("ticker").agg(texts=pl.struct("text", "known_at", "effect"))
