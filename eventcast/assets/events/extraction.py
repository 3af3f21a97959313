"""Headlines in, events out. Each extractor's libraries load only when it is used."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal
from zlib import crc32

from eventcast.assets.events.event import Event
from eventcast.assets.events.headline import Headline

__all__ = ["Event", "Extractor", "edition", "extract", "prepare"]

Extractor = Literal["tagger", "reverb"]
TAGGER_FILE = Path(__file__).parent / "tagger" / "tagger.onnx"


@cache
def edition(extractor: Extractor) -> str:
    """Changes when the tagger is rebuilt, so that its events never mix with an older one's."""
    return f"tagger {crc32(TAGGER_FILE.read_bytes())}" if extractor == "tagger" else extractor


def extract(texts: Sequence[str], extractor: Extractor) -> list[list[Event]]:
    """Each text's events. They do not depend on the other texts."""
    headlines = [Headline.read(text) for text in texts]
    if extractor == "reverb":
        from eventcast.assets.events.reverb import find_events

        return find_events(headlines)
    from eventcast.assets.events.tagger.tagging import tagger_of

    return tagger_of(TAGGER_FILE).find_events(headlines)


def prepare(extractor: Extractor) -> None:
    """Download what the extractor needs, so that worker processes find it in place."""
    if extractor == "reverb":
        from eventcast.assets.events.parser_model import parser_folder

        parser_folder()
