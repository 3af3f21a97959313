"""Kills a backfill at random moments, runs it again, and compares its tables with an undisturbed run's."""

import random
import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.operation.processes import Run, differences, small_study, tables


def main(kills: int) -> None:
    moments, wrong, reached = random.Random(0), 0, Counter[int]()
    with TemporaryDirectory() as folder:
        fresh = small_study(Path(folder, "fresh"), "eb_cnn")
        undisturbed = fresh.copy(Path(folder, "undisturbed"))
        calm = Run(undisturbed)
        calm.finish()
        expected, span = tables(undisturbed), calm.seconds
        while reached.total() < kills:
            study, moment = fresh.copy(Path(folder, "killed")), moments.uniform(0, span)
            if Run(study).kill_after(moment):
                exists = (study.folder / "warehouse.duckdb").exists()
                begun = study.sql("SELECT DISTINCT asset FROM stamps").height if exists else 0
                status, errors = Run(study).finish()
                faults = errors if status or errors else differences(study, expected)
                reached[begun] += 1
                wrong += bool(status or faults)
                print(f"killed at {moment:5.2f} s, with {begun:2} assets begun: {faults or 'same tables'}", flush=True)
            shutil.rmtree(study.folder)
    print(f"{kills - wrong} of {kills} ended in the same tables. By assets begun: {dict(sorted(reached.items()))}")
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50)
