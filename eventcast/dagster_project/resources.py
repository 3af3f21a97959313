"""What assets are given to work with."""

import dagster as dg

from eventcast.assets.workers import Workers


class ExecutorResource(dg.ConfigurableResource):
    """Runs heavy map work in a process pool, or on the Dask cluster at `scheduler`."""

    processes: int | None = None
    scheduler: str | None = None

    def workers(self) -> Workers:
        return Workers(self.processes, self.scheduler)
