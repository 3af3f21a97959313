"""The keys of `eventcast.toml`."""

import re
from datetime import date, time
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from eventcast.assets.ingest.settings import HeadlineSource, PriceSource, TweetSource
from eventcast.models.panel import Input
from eventcast.models.settings import Ntn, Section, Training

Label = Literal["open_to_close", "close_to_close", "overnight"]
Ticker = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, min_length=1)]


class Trading(Section):
    """The simulated trader."""

    stake: float = Field(default=10_000, gt=0, description="Money put on each trade")
    exits: Literal["ding", "wu", "close"] = Field(
        default="ding", description="Take profit at +2% long and -1% short, at 2% both ways, or never"
    )
    threshold: float = Field(default=0.5, ge=0.5, lt=1, description="Trade only when a side is this probable")
    commission_bps: float = Field(default=1, ge=0, description="Commission on each side of a trade")
    spread_bps: float = Field(default=4, ge=0, description="Bid-ask spread; half is paid on each side")
    borrow_bps: float = Field(default=50, ge=0, description="Yearly fee on a short; a trade pays one day of it")


class TweetText(Section):
    """Which tweets count, and their word vectors."""

    vectors: str | None = Field(default=None, description="A word2vec or GloVe file, in place of training")
    most_cashtags: int | None = Field(default=None, ge=1, description="Leave out tweets that tag more stocks")
    skip_old_events: bool = Field(default=False, description="Leave out tweets that speak of the past")


class CustomModel(Section):
    """A model of the user's own."""

    path: str = Field(description="`file.py:Class`, from the study's folder")
    inputs: list[Input] = Field([], description="What the model reads beside past returns")

    @field_validator("path")
    @classmethod
    def _names_a_class(cls, path: str) -> str:
        if not re.fullmatch(r".+\.py:\w+", path):
            raise ValueError('name the file and the class in it, such as "follow.py:FollowYesterday"')
        return path


class Settings(Section):
    start: date = Field(description="First session")
    end: date | None = Field(default=None, description="Last session; leave out to keep going every day")
    test_from: date = Field(description="Forecasts from here on are out of sample")
    targets: list[Ticker] = Field(min_length=1, description="Tickers to forecast")
    market: Ticker | None = Field(default=None, description="The target that sees all text")
    companies: str | None = Field(default=None, description="A table of `ticker,names`, names separated by `|`")
    exchange: str = Field(default="XNYS", description="The calendar, by its `exchange_calendars` name")
    cutoff: time = Field(default=time(9), description="Exchange time, before the open")
    label: Label = Field(default="open_to_close", description="The move that models learn")
    models: list[str] = Field(default=["eventcast"], min_length=1, description="The first makes the morning forecast")
    seed: int = Field(default=0, ge=0, lt=2**32, description="Seed of everything random")
    title: str | None = Field(default=None, description="The report's heading")

    refit_every: int = Field(default=126, ge=1, description="Sessions between two fits of a predictor")
    dev_share: float = Field(default=0.15, gt=0, lt=1, description="Latest share of a fit's days, held out")
    extractor: Literal["tagger", "reverb"] = Field(default="tagger", description="How events are found")
    encoder: Literal["ntn", "semantic"] = Field(default="ntn", description="How events become vectors")
    most_rejected: float = Field(default=0.2, ge=0, le=1, description="A larger share of rejected rows fails a run")

    workers: int | None = Field(default=None, ge=1, description="Processes for heavy work; by default one a core")
    scheduler: str | None = Field(default=None, description="A Dask scheduler's address, in place of processes")
    postgres: str | None = Field(default=None, description="A Postgres URL for Dagster's records")
    webhook_env: str | None = Field(default=None, description="The environment variable with a webhook's URL")

    headlines: list[HeadlineSource] = []
    tweets: list[TweetSource] = []
    prices: list[PriceSource] = Field(min_length=1)
    training: Training = Training()
    ntn: Ntn = Ntn()
    tweet_text: TweetText = TweetText()
    trading: Trading = Trading()
    custom_models: dict[str, CustomModel] = {}

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.test_from <= self.start:
            raise ValueError("test_from must come after start, to leave days to learn from")
        if self.end and self.end < self.test_from:
            raise ValueError("end must not come before test_from")
        if self.cutoff.tzinfo:
            raise ValueError('write cutoff like "09:00": it is exchange time, and takes no zone')
        if self.market and self.market not in self.targets:
            raise ValueError(f"market {self.market!r} must be one of the targets")
        for key, values in (("targets", self.targets), ("models", self.models)):
            if len(set(values)) < len(values):
                raise ValueError(f"{key} names the same one twice")
        return self
