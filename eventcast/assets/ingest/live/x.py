"""Posts from X that carry a target's cashtag."""

import html
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import polars as pl

from eventcast.assets import calendar
from eventcast.assets.ingest.live.interface import LiveSource
from eventcast.assets.ingest.live.tables import add_texts
from eventcast.assets.ingest.live.x_client import POST_PRICE, MeteredClient
from eventcast.assets.ingest.live.x_plan import Progress, Search, Span, cashtags_of
from eventcast.assets.ingest.settings import TweetSource
from eventcast.errors import EventcastError

TWEETS = pl.Schema(
    {"id": pl.String(), "text": pl.String(), "known_at": calendar.INSTANT, "tickers": pl.List(pl.String)}
)
RECENT = timedelta(days=7, hours=-1)  # the hour keeps a long search's start within X's seven days
INDEXING = timedelta(seconds=30)  # X refuses to search the last few seconds
COUNTED = timedelta(days=30)  # fits in one page of counts
BACKFILL = timedelta(days=6)  # a shorter gap is a night or a long weekend, and not worth a paid count
MOST_EMPTY_PAGES = 50


class X(LiveSource[TweetSource]):
    kind = "tweets"

    def estimate(self) -> str | None:
        with self._locked():
            client, span = self._client(), self._span()
            gaps = [gap for tag in self._cashtags for gap in client.progress.gaps(tag, span)]
            if all(end - start < BACKFILL for start, end in gaps):
                return None
            try:
                posts = self._posts_in(client, gaps)
                missing = f"about {posts:,} posts, or ${posts * POST_PRICE:,.2f},"
            except EventcastError:  # collecting meets the same fault, and reports it
                missing = "an unknown number of posts"
            return f"X has {missing} to collect; ${client.affordable * POST_PRICE:,.2f} of spend_cap is left."

    def _store_new_rows(self) -> int:
        client, span, end = self._client(), self._span(), self.study.settings.end
        if not self._cashtags:
            raise EventcastError("no target has a cashtag. Add a stock or a fund, such as SPY.")
        if end and end < span[0].date() and not client.progress.searched:
            raise EventcastError("the study ended over a week ago. Set `archive = true` to search its days.")
        added = 0
        while search := client.progress.next_search(list(self._cashtags), span):
            added += self._page_through(client, search)
        return added

    @cached_property
    def _cashtags(self) -> dict[str, str]:
        return cashtags_of(self.study.settings.targets)

    def _client(self) -> MeteredClient:
        return MeteredClient(self.folder, Progress.load(self.folder), self.table.spend_cap, self.table.archive)

    def _span(self) -> Span:
        """The time whose posts feed the study's sessions, as far as the search can reach."""
        days, settings, now = self.study.calendar, self.study.settings, calendar.now().replace(microsecond=0)
        start, end = days.times(days.before(settings.start))["cutoff"], now - INDEXING
        if settings.end and settings.end < days.current(now):
            end = days.times(days.on_or_before(settings.end))["cutoff"] + timedelta(seconds=1)
        return (start if self.table.archive else max(start, now - RECENT)), end

    def _posts_in(self, client: MeteredClient, gaps: list[Span]) -> int:
        """Counts a sample with one request, and scales it to all the cashtags and days of `gaps`."""
        longest_from, sample_to = max(gaps, key=lambda gap: gap[1] - gap[0])
        sample_from = max(longest_from, sample_to - COUNTED)
        sample = Search.of(list(self._cashtags), (sample_from, sample_to))
        sampled = (sample_to - sample_from) * len(sample.cashtags)
        missing = sum((end - start for start, end in gaps), timedelta())
        return round(client.count(sample) * (missing / sampled))

    def _page_through(self, client: MeteredClient, search: Search) -> int:
        added, empty_pages, progress = 0, 0, client.progress
        while empty_pages < MOST_EMPTY_PAGES:
            page = client.page(search)
            tweets = self._tweets(page.get("data", []))
            added += add_texts(self.folder, tweets.filter(pl.col("tickers").list.len() > 0), key=["id"])
            search.next_token = page["meta"].get("next_token")
            reached = min(tweets["known_at"], default=search.end) if search.next_token else search.start
            progress.mark_searched(search.cashtags, (reached, search.end))
            progress.unfinished = search if search.next_token else None
            progress.save(self.folder)
            if not search.next_token:
                return added
            empty_pages = 0 if tweets.height else empty_pages + 1
        raise EventcastError(f"{MOST_EMPTY_PAGES} pages in a row were empty. The next run goes on from there.")

    def _tweets(self, posts: list[dict[str, Any]]) -> pl.DataFrame:
        """Every cashtag is kept, so that a target added later finds the posts already paid for."""
        rows = []
        for post in posts:
            whole = post.get("note_tweet", post)  # a long post's own text is cut short
            tags = {tag["tag"].upper() for tag in whole.get("entities", {}).get("cashtags", [])}
            tickers = sorted(self._cashtags.get(tag, tag) for tag in tags)
            rows.append((post["id"], html.unescape(whole["text"]), datetime.fromisoformat(post["created_at"]), tickers))
        return pl.DataFrame(rows, TWEETS, orient="row")
