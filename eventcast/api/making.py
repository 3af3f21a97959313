"""Making studies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from eventcast.api import Folder, as_list, as_path
from eventcast.api.files import read_options
from eventcast.api.running import Run, run
from eventcast.assets import demo as generated
from eventcast.assets.template import write_template


def init(folder: Folder, files: Folder | Sequence[Folder] = (), **options: Any) -> Path:
    """Write a commented `eventcast.toml`. Given text and price files, it is ready to run on them."""
    return write_template(as_path(folder), list(map(as_path, as_list(files))), read_options(**options))


def demo(shuffled: bool = False, study: Folder | None = None) -> Run:
    """Make a generated study with a planted effect, and run it. With its text `shuffled` there is none to find."""
    folder = as_path(study or (generated.SHUFFLED_FOLDER if shuffled else generated.FOLDER))
    return run(study=generated.ensure(folder, shuffled))


def fetch(name: Literal["stocknet"], study: Folder = ".", url: str | None = None) -> Path:
    """Download the MIT-licensed StockNet tweets and prices, from `url` if a mirror is given, and write their study."""
    from eventcast.assets.reproduce.stocknet_study import fetch_stocknet

    return fetch_stocknet(as_path(study), url)
