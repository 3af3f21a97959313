"""A session's forecast as advice: long, short or stay out."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

import polars as pl

from eventcast.assets.calendar import Calendar, now
from eventcast.assets.ingest.live.folders import folder_of, label_of, status
from eventcast.assets.reports.simulation import side
from eventcast.assets.reports.summary import sentences
from eventcast.assets.study import Study
from eventcast.errors import EventcastError

STAY_OUT = "stay out"
FRESH_FOR = timedelta(minutes=30)  # a source last heard longer than this before the cutoff has missed news


@dataclass(frozen=True)
class Morning:
    session: date
    model: str
    forecasts: pl.DataFrame  # ticker, p_up, action, texts
    warnings: list[str]
    verdict: str

    def headline(self) -> str:
        calls = self.forecasts.select("ticker", "action", "p_up").rows()
        return f"{self.session}: " + ", ".join(
            f"{ticker} {action} ({p_up:.0%} up)" for ticker, action, p_up in calls
        )

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"forecasts": self.forecasts.to_dicts()}


def live_session(calendar: Calendar, instant: datetime) -> date | None:
    """The session whose cutoff has passed at `instant` and which has not yet opened."""
    session = calendar.current(instant)
    times = calendar.times(session)
    return session if times["cutoff"] <= instant < times["open"] else None


def actions(study: Study, calendar: Calendar, session: date, forecasts: pl.DataFrame) -> pl.DataFrame:
    """`forecasts` with their `action`. Where today's inputs are missing, `stale` says why it is to stay out."""
    stale = pl.lit(None, pl.String)
    if session == calendar.current(now()):
        previous = calendar.before(session)
        priced = study.warehouse.read("SELECT ticker FROM prices WHERE session = $day", day=previous)[
            "ticker"
        ]
        unpriced = pl.format("{} has no price for {}.", "ticker", pl.lit(str(previous)))
        silence = " ".join(_silent_sources(study, calendar, session)) or None
        stale = pl.coalesce(
            pl.lit(silence, pl.String), pl.when(~pl.col("ticker").is_in(priced.implode())).then(unpriced)
        )
    taken = pl.when(stale.is_null()).then(side(pl.col("p_up"), study.settings.trading.threshold))
    return forecasts.with_columns(action=taken.fill_null(STAY_OUT), stale=stale)


def morning(study: Study, session: date | None = None) -> Morning:
    """The first model's forecast for `session`; by default the latest. The ledger's entry stands if there is one."""
    read, model = study.warehouse.read, study.settings.models[0]
    calendar = Calendar("UTC", read("FROM sessions ORDER BY session"))  # the stored one loads far faster
    first, last = read(
        "SELECT min(session), max(session) FROM forecasts WHERE model = $model", model=model
    ).row(0)
    if last is None:
        raise EventcastError(f"This study has no {model} forecasts yet. Make them with `eventcast run`.")
    day = session or last
    chosen = "WHERE session = $day AND model = $model ORDER BY ticker"
    forecasts = read(f"SELECT ticker, p_up FROM forecasts {chosen}", day=day, model=model)
    if forecasts.is_empty():
        raise EventcastError(
            f"There is no forecast for {day}. There are for the trading days from {first} to {last}."
        )
    advice = actions(study, calendar, day, forecasts)
    warnings = [
        f"Stale, so stay out: {why}" for why in advice["stale"].drop_nulls().unique(maintain_order=True)
    ]
    current = calendar.current(now())
    if session is None and day < current and (study.settings.end or current) >= current:
        warnings.append(
            f"Stale, so stay out: the latest forecast is for {day}, and the next session is {current}."
        )
        advice = advice.with_columns(action=pl.lit(STAY_OUT))
    else:
        entered = read(f"SELECT ticker, p_up, action FROM ledger {chosen}", day=day, model=model)
        advice = advice.update(entered, on="ticker")
        if entered.height:
            warnings = _of_ledger(entered, forecasts, warnings)
    if now() < calendar.times(day)["cutoff"]:
        warnings.append("Provisional: text can still arrive until the cutoff.")
    texts = _texts(study, model, day, advice["ticker"].to_list() if session else [])
    advice = advice.join(texts, on="ticker", how="left", maintain_order="left").drop("stale")
    verdict = " ".join(
        [*read("SELECT message FROM clock_faults")["message"], sentences(study.warehouse, study.settings)[0]]
    )
    return Morning(day, model, advice.with_columns(pl.col("texts").fill_null([])), warnings, verdict)


def _of_ledger(entered: pl.DataFrame, forecasts: pl.DataFrame, warnings: list[str]) -> list[str]:
    """What to say beside entries of the ledger, which a source that failed later does not change."""
    warnings = warnings if STAY_OUT in entered["action"] else []
    if not entered.select(forecasts.columns).equals(forecasts):
        warnings.append(
            "These are the ledger's forecasts. Later data or settings have changed the backtest's."
        )
    return warnings


def _texts(study: Study, model: str, session: date, tickers: list[str]) -> pl.DataFrame:
    """The stored explanations, and fresh ones for any of `tickers` on a day that has none."""
    rows = study.warehouse.read(
        "FROM explanations WHERE session = $day AND model = $model", day=session, model=model
    )
    if rows.is_empty() and tickers:
        from eventcast.assets.training.explanation import explain  # loads the model

        rows = explain(study, model, session, tickers)
    strongest_first = rows.sort(pl.col("effect").abs(), descending=True)
    return strongest_first.group_by("ticker").agg(texts=pl.struct("text", "known_at", "effect"))


def _silent_sources(study: Study, calendar: Calendar, session: date) -> list[str]:
    due, reasons = min(now(), calendar.times(session)["cutoff"]) - FRESH_FOR, []
    recent = study.warehouse.read(
        "SELECT DISTINCT source FROM source_days WHERE session >= $day", day=calendar.before(session)
    )["source"]
    for kind in ("headlines", "tweets"):
        for source in (source for source in getattr(study.settings, kind) if not source.path):
            folder, label = folder_of(study.root, kind, source), label_of(source)
            heard = status(folder)
            if not heard.collected_at or heard.collected_at < due:
                when = f"since {heard.collected_at:%Y-%m-%d %H:%M} UTC" if heard.collected_at else "yet"
                reasons.append(f"{label} has not been collected {when}. {heard.error or ''}".strip())
            elif not recent.str.starts_with(f"{folder.relative_to(study.root).as_posix()}/").any():
                reasons.append(f"{label} answers, but has had nothing new for two sessions.")
    return reasons
