"""What Dagster's own commands load: the study in `EVENTCAST_STUDY`, or else the demo."""

import os
from typing import Any

import dagster as dg
from dagster._core.instance.ref import InstanceRef

from eventcast.assets import demo
from eventcast.assets.study import Study
from eventcast.dagster_project.backfill import backfill_definitions
from eventcast.dagster_project.daily import daily_definitions
from eventcast.dagster_project.instance import open_instance


def chosen_study() -> Study:
    return Study.open(os.environ.get("EVENTCAST_STUDY") or demo.ensure(demo.FOLDER))


@dg.definitions
def definitions() -> dg.Definitions:
    study = chosen_study()
    return dg.Definitions.merge(backfill_definitions(study), daily_definitions(study))


class StudyInstance:
    """Named in `dagster.yaml`. Gives `dagster dev` the study's own instance in place of a temporary one."""

    config_schema: Any = staticmethod(dict)  # Dagster asks any instance class for these two
    config_defaults = staticmethod(InstanceRef.config_defaults)

    def __new__(cls, **temporary: Any) -> Any:
        study = chosen_study()
        return open_instance(study.dagster_home, study.settings.postgres)
