"""Every stage and command on a small and a large study, then each fast path beside its baseline."""

import subprocess
import sys

RUNS = (
    "stages --headlines 5000 --tweets 5000 --targets 4",
    "stages --headlines 100000",
    "extraction",
    "ntn",
    "wu",
    "bookkeeping",
    "importing",
    "simulation",
    "study",
)

for run in RUNS:
    print(f"\n== {run}", flush=True)
    subprocess.run([sys.executable, "-m", *f"benchmarks.{run}".split()], check=True)
