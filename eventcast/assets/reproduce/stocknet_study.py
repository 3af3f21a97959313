"""A study of the StockNet data set."""

from pathlib import Path

from eventcast.assets.ingest.stocknet import URL, download
from eventcast.assets.settings_file import NAME
from eventcast.errors import EventcastError

STUDY = """\
# Tweets and prices of Xu and Cohen 2018, under the MIT licence in stocknet/LICENSE.
start = 2014-01-02
end = 2015-12-31
test_from = 2015-10-01
targets = {targets}
models = ["eventcast", "ch_rnn"]

[[tweets]]
path = "stocknet/tweet/raw"
[[prices]]
path = "stocknet/price/raw"
"""


def fetch_stocknet(folder: Path, url: str | None) -> Path:
    path = folder / NAME
    if path.exists():
        raise EventcastError(f"{path} exists already. Give the data set a new folder with --study.")
    folder.mkdir(parents=True, exist_ok=True)
    download(folder / "stocknet", url or URL)
    targets = sorted(file.stem for file in folder.glob("stocknet/price/raw/*.csv"))
    path.write_text(STUDY.format(targets=targets), encoding="utf-8")
    return path
