"""Posts from X that carry a target's cashtag."""

import html
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import polars as pl

from eventcast.assets import calendar
from eventcast.assets.ingest.live.interface import TargetSource
from eventcast.assets.ingest.live.tables import add_texts
from eventcast.assets.ingest.live.x_client import POST_PRICE, MeteredClient
from eventcast.assets.ingest.live.x_plan import Progress, Search, Span, cashtags_of
from eventcast.errors import EventcastError

TWEETS = pl.Schema(
    {"id": pl.String(), "text": pl.String(), "known_at": calendar.INSTANT, "tickers": pl.List(pl.String)}
)
RECENT = timedelta(days=7, hours=-1)  # the hour keeps a long search's start within X's seven days
INDEXING = timedelta(seconds=30)  # X refuses to search the last few seconds
COUNTED = timedelta(days=30)  # fits in one page of counts
BACKFILL = timedelta(days=6)  # a shorter gap is a night or a long weekend, and not worth a paid count
MOST_EMPTY_PAGES = 50


class X(TargetSource):
    archive: bool
    spend_cap: float

    def _collect_into(self, folder: Path) -> int:
        client, span, cashtags = self._client(folder), self._span(), list(cashtags_of(self.targets))
        if not cashtags:
            raise EventcastError("no target has a cashtag. Add a stock or a fund, such as SPY.")
        if self._last_day < span[0].date() and not client.progress.searched:
            raise EventcastError("the study ended over a week ago. Set `archive = true` to search its days.")
        added = 0
        while search := client.progress.next_search(cashtags, span):
            added += self._page_through(client, search)
        return added

    def estimate(self) -> str | None:
        """Counts a sample with one request, and scales it to all the cashtags and days that are missing."""
        with self._exclusive_folder() as folder:
            client, span, cashtags = self._client(folder), self._span(), list(cashtags_of(self.targets))
            gaps = [gap for tag in cashtags for gap in client.progress.gaps(tag, span)]
            if all(end - start < BACKFILL for start, end in gaps):
                return None
            longest = max(gaps, key=lambda gap: gap[1] - gap[0])
            start, end = max(longest[0], longest[1] - COUNTED), longest[1]
            sample = Progress().next_search(cashtags, (start, end))
            assert sample
            try:
                counted = client.count(sample.query, start, end)
            except EventcastError:  # collecting meets the same fault, and reports it
                cost = "an unknown number of posts"
            else:
                missing = sum((end - start for start, end in gaps), timedelta())
                posts = round(counted * (missing / (end - start)) / len(sample.cashtags))
                cost = f"about {posts:,} posts, or ${posts * POST_PRICE:,.2f}"
            return f"X has {cost}, to collect; ${client.affordable * POST_PRICE:,.2f} of spend_cap is left."

    def _client(self, folder: Path) -> MeteredClient:
        return MeteredClient(folder, Progress.load(folder), self.spend_cap, self.archive)

    def _span(self) -> Span:
        """The time whose posts feed the study's sessions, as far as the search can reach."""
        days, now = self._calendar, calendar.now().replace(microsecond=0)
        start, end = days.times(days.before(self._first_day))["cutoff"], now - INDEXING
        if self._last_day < days.current(now):
            last_cutoff = days.times(days.before(self._last_day + timedelta(1)))["cutoff"]
            end = last_cutoff + timedelta(seconds=1)
        return (start if self.archive else max(start, now - RECENT)), end

    def _page_through(self, client: MeteredClient, search: Search) -> int:
        added, empty_pages, progress = 0, 0, client.progress
        while empty_pages < MOST_EMPTY_PAGES:
            page = client.page(search)
            tweets = self._tweets(page.get("data", []))
            added += add_texts(client.folder, tweets.filter(pl.col("tickers").list.len() > 0), key=["id"])
            search.next_token = page["meta"].get("next_token")
            reached = min(tweets["known_at"], default=search.end) if search.next_token else search.start
            progress.mark_searched(search.cashtags, (reached, search.end))
            progress.unfinished = search if search.next_token else None
            progress.save(client.folder)
            if not search.next_token:
                return added
            empty_pages = 0 if tweets.height else empty_pages + 1
        raise EventcastError(f"{MOST_EMPTY_PAGES} pages in a row were empty. The next run goes on from there.")

    def _tweets(self, posts: list[dict[str, Any]]) -> pl.DataFrame:
        """Every cashtag is kept, so that a target added later finds the posts already paid for."""
        targets, rows = cashtags_of(self.targets), []
        for post in posts:
            whole = post.get("note_tweet", post)  # a long post's own text is cut short
            tags = {tag["tag"].upper() for tag in whole.get("entities", {}).get("cashtags", [])}
            tickers = sorted(targets.get(tag, tag) for tag in tags)
            rows.append(
                (
                    post["id"],
                    html.unescape(whole["text"]),
                    datetime.fromisoformat(post["created_at"]),
                    tickers,
                )
            )
        return pl.DataFrame(rows, TWEETS, orient="row")
