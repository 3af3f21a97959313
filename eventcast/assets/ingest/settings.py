"""The `[[headlines]]`, `[[tweets]]` and `[[prices]]` tables of `eventcast.toml`."""

from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from eventcast.assets.ingest.files.options import ReadOptions

FEED_PRESETS = {
    "bloomberg": "https://feeds.bloomberg.com/markets/news.rss",
    # Reuters closed its own feeds in 2020.
    "reuters": "https://news.google.com/rss/search?q=site:reuters.com+when:1d&hl=en-US&gl=US&ceid=US:en",
}


class Source(ReadOptions):
    path: str | None = Field(default=None, description="A file, a folder or a glob, from the study's folder")

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        origins = [key for key in ("path", "feed", "source") if key in type(self).model_fields]
        if sum(getattr(self, key) is not None for key in origins) != 1:
            raise ValueError(f"give exactly one of {' and '.join(origins)}")
        return self


class HeadlineSource(Source):
    feed: str | None = Field(default=None, description="An RSS or Atom URL, or the preset `bloomberg` or `reuters`")

    @field_validator("feed")
    @classmethod
    def _is_preset_or_url(cls, feed: str | None) -> str | None:
        if feed is not None:
            url = urlsplit(FEED_PRESETS.get(feed, feed))
            if url.scheme not in ("http", "https") or not url.hostname:
                raise ValueError(f"give an http or https URL, or one of {', '.join(FEED_PRESETS)}")
        return feed


class TweetSource(Source):
    source: Literal["x"] | None = Field(default=None, description="Search X for the targets' cashtags")
    archive: bool = Field(default=False, description="Search X back to `start`, not only the last seven days")
    spend_cap: float = Field(default=5, ge=0, description="Most US dollars that this study ever spends on X")


class PriceSource(Source):
    source: Literal["yahoo"] | None = Field(default=None, description="Fetch the targets from Yahoo Finance")
