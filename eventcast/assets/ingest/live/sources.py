"""The live sources of a study."""

from pathlib import Path
from typing import get_args

from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.live.feed import Feed
from eventcast.assets.ingest.live.folders import folder_of, label_of, service_of
from eventcast.assets.ingest.live.interface import LiveSource
from eventcast.assets.ingest.live.x import X
from eventcast.assets.ingest.live.yahoo import Yahoo
from eventcast.assets.settings import Settings

SERVICES: dict[str, type[LiveSource]] = {
    "feed": Feed,
    "x": X,
    "yahoo": Yahoo,
}


def live_sources(settings: Settings, study_root: Path) -> list[LiveSource]:
    sources = []
    for kind in get_args(Kind):
        for table in getattr(settings, kind):
            if name := service_of(table):
                place = {
                    "kind": kind,
                    "label": label_of(table),
                    "folder": str(folder_of(study_root, kind, table)),
                }
                known = settings.model_dump(mode="json") | table.model_dump(mode="json") | place
                sources.append(SERVICES[name](**{key: known[key] for key in SERVICES[name].model_fields}))
    return sources
