"""What assets are given to work with."""

import re

import dagster as dg

from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.live.sources import live_sources
from eventcast.assets.study import Study
from eventcast.assets.workers import Workers


class ExecutorResource(dg.ConfigurableResource):
    """Runs heavy map work in a process pool, or on the Dask cluster at `scheduler`."""

    processes: int | None = None
    scheduler: str | None = None

    def workers(self) -> Workers:
        return Workers(self.processes, self.scheduler)


def source_resources(study: Study, kind: Kind | None = None) -> dict[str, dg.ResourceDefinition]:
    """The live sources, without their settings: Dagster would store and show those, and a feed's URL can hold a key."""
    return {
        re.sub(r"\W", "_", f"{source.kind}_{source.label}"): dg.ResourceDefinition.hardcoded_resource(
            source, f"Collects {source.kind} from {source.label}. Its settings are in eventcast.toml."
        )
        for source in live_sources(study, kind)
    }
