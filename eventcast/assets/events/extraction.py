"""Headlines in, events out. Each extractor's libraries load only when it is used."""

from collections.abc import Sequence
from typing import Literal

from eventcast.assets.events.event import Event
from eventcast.assets.events.headline import Headline

__all__ = ["Event", "Extractor", "extract", "prepare"]

Extractor = Literal["tagger", "reverb"]


def extract(texts: Sequence[str], extractor: Extractor) -> list[list[Event]]:
    """Each text's events. They do not depend on the other texts."""
    headlines = [Headline.read(text) for text in texts]
    if extractor == "reverb":
        from eventcast.assets.events.reverb import find_events

        return find_events(headlines)
    from eventcast.assets.events.tagger.tagging import shipped_tagger

    return shipped_tagger().find_events(headlines)


def prepare(extractor: Extractor) -> None:
    """Download what the extractor needs, so that worker processes find it in place."""
    if extractor == "reverb":
        from eventcast.assets.events.parser_model import parser_folder

        parser_folder()
