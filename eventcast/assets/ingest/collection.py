"""Asks the live sources for what is new."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.importer import KINDS
from eventcast.assets.progress import say
from eventcast.assets.study import Study
from eventcast.errors import EventcastError

if TYPE_CHECKING:
    from eventcast.assets.ingest.live.interface import LiveSource


def sources_of(study: Study, kinds: tuple[Kind, ...] = KINDS) -> list["LiveSource"]:
    if all(source.path for kind in kinds for source in getattr(study.settings, kind)):
        return []
    from eventcast.assets.ingest.live.sources import live_sources  # loads Dagster

    return [source for source in live_sources(study.settings, study.root) if source.kind in kinds]


def collect(sources: Iterable["LiveSource"], tell: Callable[[str], object] = say) -> list[str]:
    """Returns the failures. One dead source does not stop the others."""
    failures = []
    for source in sources:
        try:
            if estimate := source.estimate():
                tell(estimate)
            source.collect()
        except EventcastError as error:
            failures.append(str(error))
    return failures
