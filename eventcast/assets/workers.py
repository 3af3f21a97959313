"""Where heavy map work runs: a process pool, or a Dask cluster. Workers return values and write nothing."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

import loky

from eventcast.errors import EventcastError

Result = TypeVar("Result")

ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1"),
    "LOKY_MAX_MEMORY_LEAK_SIZE": "4e9",  # by default, a worker that loads torch late is taken to be leaking
}


@dataclass(frozen=True)
class Workers:
    processes: int | None = None
    scheduler: str | None = None

    def map(self, work: Callable[..., Result], tasks: Iterable[tuple]) -> Iterator[Result]:
        """`work(*task)` for each task, in order. Tasks are drawn as workers free up, which bounds memory."""
        tasks = iter(tasks)
        first = list(islice(tasks, 2))
        if not self.scheduler and (len(first) < 2 or self._size == 1):
            yield from (work(*task) for task in chain(first, tasks))
            return
        with self._executor() as (executor, size):
            running: deque[Future[Result]] = deque()
            for task in chain(first, tasks):
                running.append(executor.submit(work, *task))
                if len(running) > 2 * size:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def map_groups(
        self, work: Callable[..., Result], groups: Iterable[list[tuple]]
    ) -> Iterator[Iterator[tuple[tuple, Result]]]:
        """Each group's tasks with their results. Workers go on to the next group while the caller stores one.

        A group has at least one task, and the caller reads it to its end.
        """
        begun: deque[list[tuple]] = deque()

        def tasks() -> Iterator[tuple]:
            for group in groups:
                begun.append(group)
                yield from group

        results = self.map(work, tasks())
        for first in results:
            yield zip(begun.popleft(), chain([first], results), strict=False)

    @property
    def _size(self) -> int:
        return self.processes or loky.cpu_count()

    @contextmanager
    def _executor(self) -> Iterator[tuple[Executor, int]]:
        if self.scheduler:
            with _cluster(self.scheduler) as cluster:
                yield cluster
            return
        # The pool outlives this call, so that later stages find their libraries loaded.
        pool = loky.get_reusable_executor(
            self._size, timeout=120, env=ENVIRONMENT, initializer=_follow_parent, initargs=(os.getpid(),)
        )
        try:
            yield pool, self._size
        except BaseException:
            pool.shutdown(wait=False, kill_workers=True)
            raise


@contextmanager
def _cluster(scheduler: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError as error:
        raise EventcastError("The `scheduler` setting needs the `dask` extra. Install it.") from error
    try:
        client = Client(scheduler, timeout=15, set_as_default=False)
        client.wait_for_workers(1, timeout=60)
    except OSError as error:
        raise EventcastError(f"No Dask scheduler with workers answers at {scheduler}: {error}") from error
    with client:
        yield client.get_executor(pure=False), sum(client.nthreads().values())


def _follow_parent(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
