"""Making studies."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from eventcast.api import Folder
from eventcast.api.files import read_options
from eventcast.api.running import Run, run
from eventcast.assets import demo as generated
from eventcast.assets.template import write_template


def init(folder: Folder, files: Sequence[Folder] = (), **options: Any) -> Path:
    """Write a commented `eventcast.toml`. Given text and price files, it is ready to run on them."""
    return write_template(Path(folder).expanduser().resolve(), list(map(Path, files)), read_options(**options))


def demo(shuffled: bool = False, study: Folder | None = None) -> Run:
    """Make a generated study with a planted effect, and run it. With its text `shuffled` there is none to find."""
    folder = Path(study or f"{generated.FOLDER}{'-shuffled' * shuffled}")
    return run(study=generated.ensure(folder, shuffled))


def fetch(name: Literal["stocknet"], study: Folder = ".", url: str | None = None) -> Path:
    """Download the MIT-licensed StockNet tweets and prices, from `url` if a mirror is given, and write their study."""
    from eventcast.assets.reproduce.stocknet_study import fetch_stocknet

    return fetch_stocknet(Path(study).expanduser().resolve(), url)
