"""The StockNet data set of Xu and Cohen (2018): tweets and prices of 88 stocks, under the MIT licence."""

import tarfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import httpx
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from eventcast.assets.ingest.live import web
from eventcast.errors import EventcastError

URL = "https://github.com/yumoxu/stocknet-dataset/archive/330708b5ddc359961078bef469f43f48992fd6e4.tar.gz"
PARTS = ("LICENSE", "StockTable", "price/raw", "tweet/raw")


def download(destination: Path, url: str = URL) -> None:
    """Leaves all of `PARTS` in `destination`, or nothing. Does nothing if they are there already."""
    if not _missing(destination):
        return
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise EventcastError(f"{destination} holds something else. Move it, or choose another folder.")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with (
            TemporaryDirectory(prefix=".stocknet-", dir=destination.parent) as scratch,
            Progress(*Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True)) as bars,
        ):
            archive, unpacked = Path(scratch, "archive"), Path(scratch, "unpacked")
            web.patiently(lambda: _save(url, archive, bars))
            _unpack(archive, unpacked, bars)
            if missing := _missing(unpacked):
                raise EventcastError(f"the archive lacks {', '.join(missing)}.")
            unpacked.replace(destination)
    except (EventcastError, OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise EventcastError(f"Could not fetch StockNet from {url}: {error}") from None


def _missing(folder: Path) -> list[str]:
    return [part for part in PARTS if not (folder / part).exists()]


def _save(url: str, archive: Path, bars: Progress) -> None:
    try:
        with httpx.stream("GET", url, timeout=web.TIMEOUT_SECONDS, follow_redirects=True) as response:
            if not response.is_success:
                raise web.refusal(response.status_code, "Check that the URL opens in a browser.")
            bar = bars.add_task("Downloading", total=int(response.headers.get("content-length", 0)) or None)
            with archive.open("wb") as file:
                for chunk in response.iter_bytes():
                    bars.advance(bar, file.write(chunk))
    except httpx.HTTPError as error:
        raise web.Unavailable(f"no whole answer ({type(error).__name__}). Check the network.") from None


def _unpack(archive: Path, folder: Path, bars: Progress) -> None:
    with (
        bars.open(archive, "rb", description="Unpacking") as file,
        tarfile.open(fileobj=file, mode="r:gz") as tar,
    ):
        for member in tar:
            path = PurePosixPath(*PurePosixPath(member.name).parts[1:])  # GitHub adds a top folder
            if member.isfile() and any(path.is_relative_to(part) for part in PARTS):
                tar.extract(member.replace(name=str(path)), folder, filter="data")
