"""What a reader must know before believing a verdict."""

import polars as pl

from eventcast.assets.ingest.prices import suspected_splits
from eventcast.assets.reports.coverage import coverage
from eventcast.assets.reports.scoring.opens import stale_open_warnings
from eventcast.assets.reports.wording import counted, listed
from eventcast.assets.study import Study
from eventcast.assets.warehouse import Warehouse


def caveats(study: Study) -> list[str]:
    settings, read = study.settings, study.warehouse.read
    notes = read("SELECT message FROM clock_faults")["message"].to_list()
    notes += suspected_splits(read("FROM returns"), settings.targets)
    inputs = {kind for model in settings.models for kind in study.inputs(model)}
    pretrained = "may have read text from after this study's dates, and so may know what happened."
    if inputs & {"event", "events"}:
        notes.append(
            "The event extractor is pretrained, and may have read text from after this study's dates. "
            "It has seen no prices, and only picks out a headline's own words."
        )
    if settings.encoder == "semantic" and "event" in inputs:
        notes.append(f"The semantic encoder is built on a pretrained language model, which {pretrained}")
    if settings.tweet_text.vectors and "tweet" in inputs:
        notes.append(f"The word vectors in {settings.tweet_text.vectors} {pretrained}")
    return notes


def data_caveats(warehouse: Warehouse, targets: list[str]) -> list[str]:
    """Those that need forecasts: which targets could not be traded, and which had no text."""
    return [*stale_open_warnings(warehouse, targets).values(), *_without_text(coverage(warehouse, targets))]


def _without_text(covered: pl.DataFrame) -> list[str]:
    has_text = pl.col("headlines") + pl.col("tweets") > 0
    unheard, heard = covered.filter(~has_text), covered.filter(has_text)
    warnings = []
    if unheard.height:
        warnings.append(f"No text reaches {listed(unheard['ticker'].to_list())}: forecasts there use none.")
    if silent := int(heard["silent_days"].sum()):
        warnings.append(
            f"For {silent:,} of {counted(int(heard['days'].sum()), 'forecast')} the day had no text about "
            "the target. They were made from what there was, and are scored."
        )
    return warnings
