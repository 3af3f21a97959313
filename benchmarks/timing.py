"""Times our way beside the ordinary way, in one run."""

import os
import time
from collections.abc import Callable

# On a busy machine, BENCH_CLOCK=cpu with one thread gives steadier ratios than the wall clock.
clock = time.process_time if os.environ.get("BENCH_CLOCK") == "cpu" else time.perf_counter


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The fastest of `repeats` runs."""
    taken = []
    for _ in range(repeats):
        start = clock()
        work()
        taken.append(clock() - start)
    return min(taken)


def compare(name: str, baseline: Callable[[], object], ours: Callable[[], object], repeats: int = 1) -> None:
    show_ratio(name, seconds(baseline, repeats), seconds(ours, repeats))


def show_ratio(name: str, baseline: float, ours: float) -> None:
    print(f"{name:<64} baseline {baseline:8.3f} s   ours {ours:8.3f} s   {baseline / ours:6.1f}x", flush=True)
