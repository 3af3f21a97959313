"""Asks the live sources for what is new."""

from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.importer import KINDS
from eventcast.assets.progress import say
from eventcast.assets.study import Study
from eventcast.errors import EventcastError


def collect(study: Study, kinds: tuple[Kind, ...] = KINDS) -> list[str]:
    """Returns the failures. One dead source does not stop the others."""
    if all(source.path for kind in kinds for source in getattr(study.settings, kind)):
        return []
    from eventcast.assets.ingest.live.sources import live_sources  # loads Dagster

    failures = []
    for source in live_sources(study.settings, study.root):
        try:
            if source.kind in kinds:
                if estimate := source.estimate():
                    say(estimate)
                source.collect()
        except EventcastError as error:
            failures.append(str(error))
    return failures
