"""What a reader must know before believing a verdict."""

from eventcast.assets.ingest.prices import suspected_splits
from eventcast.assets.study import Study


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
