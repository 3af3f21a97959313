"""The live sources of a study, and asking them for what is new."""

from collections.abc import Callable, Iterable

from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.live.feed import Feed
from eventcast.assets.ingest.live.folders import service_of
from eventcast.assets.ingest.live.interface import LiveSource
from eventcast.assets.ingest.live.x import X
from eventcast.assets.ingest.live.yahoo import Yahoo
from eventcast.assets.progress import say
from eventcast.assets.study import Study
from eventcast.errors import EventcastError

SERVICES: dict[str, type[LiveSource]] = {
    "feed": Feed,
    "x": X,
    "yahoo": Yahoo,
}


def live_sources(study: Study, kind: Kind | None = None) -> list[LiveSource]:
    """All of them, or those of one kind."""
    settings = study.settings
    tables = (*settings.headlines, *settings.tweets, *settings.prices)
    sources = [SERVICES[service](study, table) for table in tables if (service := service_of(table))]
    return [source for source in sources if kind in (None, source.kind)]


def collect(sources: Iterable[LiveSource], tell: Callable[[str], object] = say) -> list[str]:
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
