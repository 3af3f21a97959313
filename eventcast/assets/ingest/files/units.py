"""Finds what to read: table files, and folders that hold one small file per article or per day of tweets."""

import glob
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from eventcast.assets.ingest.files.json_records import JsonRecord, json_lines, tabulated
from eventcast.assets.ingest.files.options import Kind
from eventcast.assets.ingest.files.records import Record
from eventcast.assets.ingest.files.streams import UNPACKERS, blocks
from eventcast.errors import EventcastError

SUFFIXES = {".csv", ".tsv", ".tab", ".psv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".pq"}
SUFFIXES |= {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", *UNPACKERS}
NOT_DATA = re.compile(r"\.|~\$|__MACOSX|(readme|licen[cs]e)(\.|$)|thumbs\.db|desktop\.ini", re.IGNORECASE)
DAY = re.compile(r"\d{4}-\d\d-\d\d")
ARTICLE = re.compile(r"\s*--(?P<title>.*?)\n--.*?\n--\s*(?P<stamp>.*?)\s*(\n|$)", re.DOTALL)
UNDECODED = re.compile("[\udc80-\udcff]")  # what `surrogateescape` makes of a byte that it cannot decode


def find(pattern: str, root: Path, kind: Kind | None) -> list[Path]:
    """The units that a file, a folder or a glob names, sorted."""
    pattern = os.path.expanduser(pattern)  # noqa: PTH111, as Path.expanduser raises on Excel's ~$ files
    named = root / pattern
    if named.is_file():
        return [named]
    matches = [root / match for match in glob.glob(pattern, root_dir=root, recursive=True)]  # noqa: PTH207
    if pattern.endswith("*"):  # it names no format, so it skips what a folder would
        matches = [path for path in matches if path.suffix.lower() in {"", *SUFFIXES} or path.is_dir()]
    paths = [named] if named.is_dir() else [path for path in matches if not NOT_DATA.match(path.name)]
    units = {unit for path in paths for unit in _units(path, kind)}
    if not units:
        raise EventcastError(f"No data file matches {named}. Check the path.")
    return sorted(unit for unit in units if units.isdisjoint(unit.parents))


def name_of(unit: Path, root: Path) -> str:
    """As the settings and the warehouse spell it: from `root` if it is inside, so that a study can be moved."""
    return (unit.relative_to(root) if unit.is_relative_to(root) else unit).as_posix()


def _units(path: Path, kind: Kind | None) -> Iterator[Path]:
    if (path / "tweet/raw").is_dir():
        yield from _units(path / ("price/raw" if kind == "prices" else "tweet/raw"), kind)
    elif path.name in ("tweet", "price") and (path / "raw").is_dir():
        yield from _units(path / "raw", kind)
    elif path.is_file() or _folder_kind(path):
        yield path
    elif path.is_dir():
        for child in path.iterdir():
            nested = child.is_dir() and not child.is_symlink()
            if not NOT_DATA.match(child.name) and (nested or child.suffix.lower() in SUFFIXES):
                yield from _units(child, kind)


def _folder_kind(folder: Path) -> Kind | None:
    """What a folder of Ding's articles or of StockNet's tweets holds; None for any other folder."""
    for file in map(Path, islice(_files(folder), 10)):
        if file.suffix.lower() in SUFFIXES or len(file.relative_to(folder).parts) > 2:
            return None
        if DAY.fullmatch(file.name):
            return "tweets"
        if ARTICLE.match(_opening(str(file), "utf-8")):
            return "headlines"
    return None


def from_folder(folder: Path, encoding: str) -> Iterator[Record]:
    match _folder_kind(folder):
        case "headlines":
            return _articles(folder, encoding)
        case "tweets":
            return tabulated(_tweets(folder, encoding))
    raise EventcastError(f"{folder} is not a folder of articles or of tweets. Name a file in it.")


def _articles(folder: Path, encoding: str) -> Iterator[Record]:
    yield "", 0, ["title", "published"]
    for file in _files(folder):
        opening = _opening(file, encoding)
        article = ARTICLE.match(opening)
        if not article:
            yield file, 1, "no title and time at the top of the file" if opening else "the file is empty"
        elif UNDECODED.search(article["title"] + article["stamp"]):
            yield file, 1, f'the title is not {encoding}; set encoding = "cp1252" or whichever it has'
        else:
            yield file, 1, [article["title"], article["stamp"]]


def _tweets(folder: Path, encoding: str) -> Iterator[JsonRecord]:
    for path in map(Path, _files(folder)):
        for file, line, tweet in json_lines(str(path), blocks(path, encoding)):
            yield file, line, tweet if isinstance(tweet, str) else tweet | {"ticker": path.parent.name}


def _opening(file: str, encoding: str) -> str:
    with open(file, "rb", buffering=0) as article:  # noqa: PTH123, as making a Path costs as much as the read
        return article.read(4096).decode(encoding, "surrogateescape").removeprefix("\ufeff")


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not NOT_DATA.match(name))
        yield from (f"{parent}{os.sep}{name}" for name in sorted(names) if not NOT_DATA.match(name))


def stem(path: Path) -> str:
    """The name without the suffixes of formats, so that BRK.B.csv.gz is BRK.B."""
    return stem(Path(path.stem)) if path.suffix.lower() in SUFFIXES else path.name
