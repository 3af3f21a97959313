"""Headlines from an RSS or Atom feed."""

from datetime import UTC, datetime, time, timedelta
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from pydantic import Field

from eventcast.assets import calendar
from eventcast.assets.ingest.live import web
from eventcast.assets.ingest.live.folders import State
from eventcast.assets.ingest.live.interface import LiveSource
from eventcast.assets.ingest.live.tables import add_texts
from eventcast.assets.ingest.settings import FEED_PRESETS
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


class Feed(LiveSource):
    feed: str

    def _collect_into(self, folder: Path) -> int:
        body = web.request("GET", FEED_PRESETS.get(self.feed, self.feed))
        poll, polls, items = calendar.now(), Polls.load(folder), _items(body)
        if not items:
            raise EventcastError("the answer holds no headlines. Check that the URL is an RSS or Atom feed.")
        rows = [(item.title, polls.known_at(item, poll)) for item in items if item.key not in polls.last_seen]
        added = add_texts(folder, pl.DataFrame(rows, HEADLINES, orient="row"), key=["text", "known_at"])
        remembered = {key: seen for key, seen in polls.last_seen.items() if poll - seen < MEMORY}
        Polls(latest=poll, last_seen=remembered | {item.key: poll for item in items}).save(folder)
        return added


def _items(body: bytes) -> list[Item]:
    import feedparser

    items = []
    for entry in feedparser.parse(BytesIO(body)).entries:  # given bare bytes, it would try them as a path
        if title := _title(entry):
            stamp = _stamp(dict(entry))
            identity = f"{entry.get('id') or entry.get('link') or stamp} {title}"  # a new title is new news
            items.append(Item(sha256(identity.encode()).hexdigest()[:16], title, stamp))
    return items


def _title(entry: Any) -> str:
    from bs4 import BeautifulSoup

    title = entry.get("title", "")
    if title and "html" in entry.title_detail.type:
        title = BeautifulSoup(f"<p>{title}</p>", "html.parser").get_text()
    publisher = entry.get("source", {}).get("title")  # Google News ends each title with it
    return " ".join(title.split()).removesuffix(f" - {publisher}")


def _stamp(fields: dict[str, Any]) -> datetime | None:
    """The later of publication and update, since the title may date from either."""
    stamps = [fields[key] for key in ("published_parsed", "updated_parsed") if fields.get(key)]
    try:
        year, month, day, hour, minute, second, *_ = max(stamps)
        stamp = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError:  # there is none, or it is no real time
        return None
    is_bare_date = stamp.time() == time.min
    return datetime.combine(stamp, time.max, UTC) if is_bare_date else stamp
