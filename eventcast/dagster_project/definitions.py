"""What `workspace.yaml` loads: the study in `EVENTCAST_STUDY`, or else the demo."""

import os

import dagster as dg

from eventcast.assets import demo
from eventcast.assets.study import Study
from eventcast.dagster_project.backfill import backfill_definitions
from eventcast.dagster_project.daily import daily_definitions


def definitions_of(study: Study) -> dg.Definitions:
    return dg.Definitions.merge(backfill_definitions(study), daily_definitions(study))


@dg.definitions
def definitions() -> dg.Definitions:
    return definitions_of(Study.open(os.environ.get("EVENTCAST_STUDY") or demo.ensure(demo.FOLDER)))
