"""Looks for wrong clocks in the user's text.

A `leak` is proof that stamps are early, and it voids any edge. A `suspect` text tells a move before it happens,
which in a real market means the same. A `late` stamp loses signal and leaks nothing.
"""

import numpy as np
import polars as pl

from eventcast.assets.reports.scoring.opens import real_returns
from eventcast.assets.study import Study
from eventcast.models.word_list import tone

Fault = tuple[str, str]  # severity, message

TEXTS = "(SELECT text, known_at, timed FROM headlines UNION ALL SELECT text, known_at, timed FROM tweets)"
HOME_MARKET = {
    "America/New_York": r"wall st\w*|u\.?s\.? stocks|dow|s&p( 500)?|nasdaq",
    "Europe/London": r"ftse( 100)?|uk stocks",
    "Europe/Berlin": r"dax|german (shares|stocks)",
    "Asia/Tokyo": r"nikkei|japan\w* (shares|stocks)",
}
MOVE_REPORT = r"(?i)\b(wall st\w*|stocks|shares|dow|s&p|nasdaq|ftse|dax|nikkei)\b"
MONDAY, WEDNESDAY, FRIDAY, SATURDAY, SUNDAY = 1, 3, 5, 6, 7
# The severity, the day that becomes busy, the day that becomes quiet, and what it means.
SHIFTS = (
    ("late", SATURDAY, MONDAY, "late: Saturdays are busy and Mondays quiet. That hides any signal."),
    ("leak", SUNDAY, FRIDAY, "early: Sundays are busy and Fridays quiet. That leaks the future, so no edge counts."),
)
STANDARD_ERRORS = 4.5  # many spans are looked at, and a false alarm must be rare


def clock_faults(study: Study) -> pl.DataFrame:
    faults = [*_shifted_days(study), *_early_closing_reports(study), *_described_moves(study)]
    return pl.DataFrame(faults, {"severity": pl.String, "message": pl.String}, orient="row")


def _shifted_days(study: Study) -> list[Fault]:
    """News rests at the weekend. Dated a day late, it rests on Sunday and Monday; a day early, Friday and Saturday."""
    faults = []
    for table in ("headlines", "tweets"):
        hourly = study.warehouse.read(
            f"SELECT date_trunc('hour', known_at) AS hour, count(*) AS n FROM {table} GROUP BY 1"
        )
        local = pl.col("hour").dt.convert_time_zone(study.calendar.zone)
        months = hourly.group_by(month=local.dt.date().dt.truncate("1mo")).agg(
            **{f"day{day}": pl.col("n").filter(local.dt.weekday() == day).sum() for day in range(1, 8)}
        )
        for severity, busy, quiet, message in SHIFTS:
            more, less = pl.col(f"day{busy}"), pl.col(f"day{quiet}")
            odd = (more > 1.5 * less) & (less < 0.6 * pl.col(f"day{WEDNESDAY}"))
            spans = (
                months.sort("month")
                .with_columns(odd=odd, span=odd.rle_id())
                .filter("odd")
                .group_by("span", maintain_order=True)
                .agg(first=pl.col("month").min(), last=pl.col("month").max(), more=more.sum(), less=less.sum())
                .filter(pl.col("more") - pl.col("less") > STANDARD_ERRORS * (pl.col("more") + pl.col("less")).sqrt())
                .filter(pl.col("last") > pl.col("first"))  # one month can be one big weekend story
            )
            if spans.height:
                ranges = ", ".join(
                    f"{first:%Y-%m} to {last:%Y-%m}" for first, last in spans.select("first", "last").rows()
                )
                faults.append((severity, f"The {table} of {ranges} seem to be dated one day {message}"))
    return faults


def _early_closing_reports(study: Study) -> list[Fault]:
    """A headline such as "Wall St ends higher" cannot be written while the market is open."""
    market = HOME_MARKET.get(study.calendar.zone)
    if not market:
        return []
    reports = study.warehouse.read(
        f"""
        SELECT epoch(close - known_at) / 3600 AS early, known_at >= open AS after_open
        FROM (FROM {TEXTS} WHERE timed AND regexp_matches(text, $pattern)) ASOF JOIN sessions ON known_at <= close
        """,
        pattern=rf"(?i)\b({market}) (ends?|ended|closes|closed) (\w+ )?(up|down|higher|lower|flat|mixed)\b",
    )
    early = reports.filter("after_open", pl.col("early") > 0.5)["early"]
    if len(early) < max(10, reports.height / 2):
        return []
    message = (
        f"{len(early):,} of {reports.height:,} reports of the close are stamped while the market was open, about "
        f"{np.median(early):.0f} hours too early. Check the source's time zone. "
        "This leaks the future, so no edge counts."
    )
    return [("leak", message)]


def _described_moves(study: Study) -> list[Fault]:
    """Reports of rising and falling prices, dated before the open, should not match the move after it."""
    reports = study.warehouse.read(
        """
        SELECT mentions.session, ticker, text FROM mentions
        JOIN (FROM headlines WHERE regexp_matches(text, $pattern)) ON id = headline_id
        UNION ALL SELECT session, ticker, text FROM tweets WHERE regexp_matches(text, $pattern)
        """,
        pattern=MOVE_REPORT,
    )
    said, moved = pl.col("said"), pl.col("moved")
    days = (
        reports.group_by("session", "ticker")
        .agg(said=tone(pl.col("text")).cast(pl.Int32).sum().sign())
        .join(real_returns(study.warehouse), on=["session", "ticker"])
        .with_columns(moved=pl.col("open_to_close").sign())
        .filter(said != 0, moved != 0)
        .with_columns(match=((said - said.mean()) * (moved - moved.mean())).over(pl.col("session").dt.year()))
        .group_by("session")
        .agg(pl.col("match").mean(), agree=(said == moved).mean())
        .sort("session")
    )
    for span in (days, *days.with_columns(year=pl.col("session").dt.year()).partition_by("year")):
        match = span["match"].to_numpy()
        if len(match) >= 30 and match.mean() * np.sqrt(len(match)) > STANDARD_ERRORS * match.std():
            message = (
                f"From {span['session'][0]} to {span['session'][-1]}, reports of price moves that are stamped before "
                f"the open match that day's open-to-close move {span['agree'].to_numpy().mean():.0%} of the time. "
                "The text seems to describe the move already: check its dates and time zone before you trust any edge."
            )
            return [("suspect", message)]
    return []
