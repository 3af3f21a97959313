"""The assets that hold what was imported."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain

import polars as pl

from eventcast.assets.asset import (
    ALL_ROWS,
    BY_SESSION,
    WHOLE,
    Asset,
    Built,
    Check,
    Piece,
    Reach,
    fingerprint,
    of_sessions,
)
from eventcast.assets.calendar import now
from eventcast.assets.ingest.mentions import company_names, with_targets
from eventcast.assets.ingest.prices import adjusted, returns_of, steadied, suspected_splits
from eventcast.assets.ingest.tweets import countable, without_retweets
from eventcast.assets.plan import Plan
from eventcast.assets.settings_file import nearest
from eventcast.assets.study import Study
from eventcast.assets.workers import Workers
from eventcast.errors import EventcastError

# Bare text is small, and each write makes DuckDB compress a table's last 122,880 rows again.
CHUNKS_A_WRITE = 5


def known_in_its_session(table: str) -> Check:
    return Check.of(
        "known_before_cutoff",
        "Each text was known by its session's cutoff, and not by the one before.",
        f"""
        SELECT session, text FROM {table}
        JOIN (SELECT session, cutoff, lag(cutoff) OVER (ORDER BY session) AS previous FROM sessions) USING (session)
        WHERE known_at > cutoff OR known_at <= previous
        """,
    )


class RawText(Asset):
    daily = True

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        shared = fingerprint(company_names(plan.study), plan.settings.market, self.rules(plan.study))
        days = plan.text_days
        return {Piece(day): fingerprint(day, days.get((str(self.text), day)), shared) for day in plan.sessions}

    def rules(self, study: Study) -> object:
        """The settings that decide which texts count."""

    def chunks(self, plan: Plan, pieces: list[Piece]) -> Iterator[list[Piece]]:
        chunks = list(plan.chunks(pieces, str(self.text)))
        for first in range(0, len(chunks), CHUNKS_A_WRITE):
            yield list(chain(*chunks[first : first + CHUNKS_A_WRITE]))


class RawHeadlines(RawText):
    """One row per distinct headline of a session, at its first time, and the targets that see it."""

    name = "raw_headlines"
    source = "headlines"
    shown = "SELECT session, text FROM headlines"
    text = "headlines"
    tables = {"headlines": BY_SESSION, "mentions": BY_SESSION}
    checks = (known_in_its_session("headlines"),)

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        names = company_names(plan.study)
        for chunk in self.chunks(plan, pieces):
            copies = plan.study.warehouse.read(f"""
                SELECT (md5_number_lower(session || text) >> 1)::BIGINT AS id, session, text, known_at, source, timed,
                    tickers
                FROM source_texts WHERE kind = 'headlines' AND {of_sessions(chunk)}
            """)
            headlines = (
                copies.sort("known_at", "id", "source", "timed")
                .group_by("id", maintain_order=True)
                .agg(pl.exclude("tickers").first(), pl.col("tickers").explode().drop_nulls())
            )
            seen = with_targets(headlines.select("id", "session", "text", "tickers"), names, plan.settings.market)
            mentions = seen.select("session", "ticker", headline_id="id")
            yield Built(chunk, {"headlines": headlines.drop("tickers"), "mentions": mentions})


class RawTweets(RawText):
    """One row per tweet and target that sees it. A retweeted text counts once a session."""

    name = "raw_tweets"
    source = "tweets"
    shown = "SELECT session, ticker, text FROM tweets"
    text = "tweets"
    tables = {"tweets": BY_SESSION}
    checks = (known_in_its_session("tweets"),)

    def rules(self, study: Study) -> object:
        return study.settings.tweet_text.model_dump(exclude={"vectors"})

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        names = company_names(plan.study)
        for chunk in self.chunks(plan, pieces):
            tweets = plan.study.warehouse.read(f"""
                SELECT coalesce(id, md5(known_at || text)[:16]) AS id, session, text, known_at, timed, tickers
                FROM source_texts WHERE kind = 'tweets' AND {of_sessions(chunk)} ORDER BY known_at, id, text
            """)
            seen = with_targets(countable(tweets, plan.settings.tweet_text), names, plan.settings.market)
            yield Built(chunk, {"tweets": without_retweets(seen)})


class Prices(Asset):
    """One row per session and ticker, with open, high, low and close adjusted alike for splits and dividends."""

    name = "prices"
    source = "prices"
    shown = "FROM prices"
    tables = {"prices": ALL_ROWS}
    checks = (
        Check.of(
            "one_bar_a_session",
            "A ticker has one positive close a session.",
            "SELECT session, ticker FROM prices GROUP BY ALL HAVING count(*) > 1 OR NOT min(close) > 0",
        ),
    )

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        first, last = self._span(plan.study)
        digests, latest = plan.study.warehouse.read(
            "SELECT string_agg(digest ORDER BY digest), "
            "(SELECT max(session) FROM source_prices WHERE session <= $last) "
            "FROM sources WHERE kind = 'prices'",
            last=last,
        ).row(0)
        return {WHOLE: fingerprint(digests, first, latest, plan.settings.targets, plan.settings.exchange)}

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        first, last = self._span(plan.study)
        query = "FROM source_prices WHERE session BETWEEN $first AND $last"
        rows = plan.study.warehouse.read(query, first=first, last=last)
        known = plan.study.warehouse.read("SELECT DISTINCT ticker FROM source_prices")["ticker"]
        for target in plan.settings.targets:
            if target not in known:
                raise EventcastError(f"No prices for the target {target}. {nearest(target, known)}")
        if not rows["ticker"].is_in(plan.settings.targets).any():
            raise EventcastError(f"No prices for any target from {plan.settings.start} to {last}. Check those dates.")
        yield Built(pieces, {"prices": adjusted(rows)})

    def _span(self, study: Study) -> tuple[date, date]:
        """From a month before the start, for the first returns, to the last session that has closed."""
        closed = study.calendar.current(now()) - timedelta(1)
        return study.calendar.days["session"][0], min(study.settings.end or closed, closed)


class Returns(Asset):
    """One row per session and ticker: the overnight, open-to-close and close-to-close moves."""

    name = "returns"
    shown = "FROM returns"
    tables = {"returns": ALL_ROWS}
    upstream = {"prices": Reach.ALL}
    checks = (
        Check(
            "no_unadjusted_split",
            "No price halves or doubles overnight, as an unadjusted split makes it.",
            lambda study, first, last: suspected_splits(study.warehouse.read("FROM returns"), study.settings.targets),
            blocking=False,
        ),
    )

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        return plan.each_session("prices")

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        read = plan.study.warehouse.read
        returns = returns_of(read("FROM prices ORDER BY ALL"), plan.study.calendar.days["session"])
        yield Built(pieces, {"returns": steadied(returns, read("FROM returns"))})
