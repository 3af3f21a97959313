"""Headlines from an RSS or Atom feed."""

from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from email.utils import parsedate_to_datetime
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import polars as pl
from pydantic import Field

from eventcast.assets import calendar
from eventcast.assets.ingest.live import web
from eventcast.assets.ingest.live.folders import State
from eventcast.assets.ingest.live.interface import LiveSource
from eventcast.assets.ingest.live.tables import add_texts
from eventcast.assets.ingest.settings import FEED_PRESETS, HeadlineSource
from eventcast.errors import EventcastError

HEADLINES = pl.Schema({"text": pl.String(), "known_at": calendar.INSTANT})
MEMORY = timedelta(days=90)  # how long after it left the feed an item is still recognised


class Item(NamedTuple):
    key: str
    title: str
    stamp: datetime | None


class Polls(State):
    latest: datetime | None = None
    last_seen: dict[str, datetime] = Field(default_factory=dict)  # by the item's key

    def known_at(self, item: Item, poll: datetime) -> datetime:
        """Whatever its stamp says, an item came after the poll that missed it, and by this one."""
        stamp = item.stamp or poll
        if self.latest:
            stamp = max(stamp, self.latest + timedelta.resolution)
        return min(stamp, poll)


class Feed(LiveSource[HeadlineSource]):
    kind = "headlines"

    def _store_new_rows(self) -> int:
        feed = str(self.table.feed)
        items = self._items(web.request("GET", FEED_PRESETS.get(feed, feed)))
        if not items:
            raise EventcastError("the answer holds no headlines. Check that the URL is an RSS or Atom feed.")
        poll, polls = calendar.now(), Polls.load(self.folder)
        rows = [(item.title, polls.known_at(item, poll)) for item in items if item.key not in polls.last_seen]
        added = add_texts(self.folder, pl.DataFrame(rows, HEADLINES, orient="row"), key=["text", "known_at"])
        remembered = {key: seen for key, seen in polls.last_seen.items() if poll - seen < MEMORY}
        Polls(latest=poll, last_seen=remembered | {item.key: poll for item in items}).save(self.folder)
        return added

    def _items(self, body: bytes) -> list[Item]:
        import feedparser

        items = []
        for entry in feedparser.parse(BytesIO(body)).entries:  # given bare bytes, it would try them as a path
            if title := _title(entry):
                stamps = [written for field, written in entry.items() if field in ("published", "updated")]
                identity = f"{entry.get('id') or entry.get('link') or stamps} {title}"  # a new title is new news
                items.append(Item(sha256(identity.encode()).hexdigest()[:16], title, self._latest(stamps)))
        return items

    def _latest(self, stamps: list[str]) -> datetime | None:
        """The title may date from publication or from an update. None if either time is in doubt."""
        instants = [instant for written in stamps if (instant := self._instant(written))]
        return max(instants, default=None) if len(instants) == len(stamps) else None

    def _instant(self, written: str) -> datetime | None:
        """feedparser's own reading takes a missing or unknown zone for UTC, which dates American news too early."""
        for parse in (datetime.fromisoformat, parsedate_to_datetime):  # Atom's format, and RSS's
            with suppress(ValueError, OverflowError):
                stamp = parse(written)
                if stamp.time() == time.min:  # a date without a time
                    stamp = datetime.combine(stamp, time.max, ZoneInfo(self.table.timezone or self.study.calendar.zone))
                elif self.table.timezone and not stamp.tzinfo:
                    stamp = stamp.replace(tzinfo=ZoneInfo(self.table.timezone), fold=1)  # the later of a repeated hour
                return stamp.astimezone(UTC) if stamp.tzinfo else None
        return None


def _title(entry: Any) -> str:
    from bs4 import BeautifulSoup

    title = entry.get("title", "")
    if title and "html" in entry.title_detail.type:
        title = BeautifulSoup(f"<p>{title}</p>", "html.parser").get_text()
    publisher = entry.get("source", {}).get("title")  # Google News ends each title with it
    return " ".join(title.split()).removesuffix(f" - {publisher}")
