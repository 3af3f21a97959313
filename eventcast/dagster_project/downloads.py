"""Lets the UI hand out the study's reports. A browser follows no `file:` link from a web page."""

from pathlib import Path
from typing import Any

from dagster._core.storage.local_compute_log_manager import LocalComputeLogManager
from dagster._core.storage.noop_compute_log_manager import NoOpComputeLogManager
from dagster._serdes import ConfigurableClassData


class ReportDownloads(NoOpComputeLogManager, LocalComputeLogManager):  # type: ignore[misc]
    """Dagster's web server offers the files in its log folder, so the reports stand in for the logs.

    No output is captured: that goes through `tail`, which hides progress bars and drops the last lines.
    """

    def __init__(self, base_dir: str, inst_data: ConfigurableClassData | None = None) -> None:
        LocalComputeLogManager.__init__(self, base_dir, inst_data=inst_data)

    @classmethod
    def config_type(cls) -> dict[str, type]:
        return {"base_dir": str}

    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData | None, config_value: Any) -> "ReportDownloads":
        return cls(config_value["base_dir"], inst_data)


def link_to(report: Path) -> str:
    return f"/logs/{report.stem}/{report.suffix.removeprefix('.')}"
