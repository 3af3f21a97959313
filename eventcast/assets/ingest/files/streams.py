"""The text of a file, which may be compressed, within the limits on size."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from eventcast.assets.progress import say
from eventcast.errors import EventcastError

MB = 1 << 20
BLOCK = 4 * MB
LONGEST_LINE = 16 * MB
ALWAYS_UNPACKED = 256 * MB
MOST_EXPANSION = 200  # news and prices compress 3 to 20 times

_say_once = cache(say)  # a run reads the companies file many times


def _open_zip(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        members = [item for item in archive.infolist() if not item.is_dir() and "__MACOSX" not in item.filename]
        if len(members) != 1 or members[0].flag_bits & 1:
            raise EventcastError(f"{path} holds several files, none, or a locked one. Unpack it first.")
        return archive.open(members[0])


def _open_zstandard(path: Path) -> IO[bytes]:
    import pyarrow

    return io.BufferedReader(pyarrow.input_stream(path, compression="zstd"))


UNPACKERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
    ".zst": _open_zstandard,
}


def blocks(path: Path, encoding: str | None) -> Iterator[str]:
    """The text in runs of whole lines, each of which ends in a line feed."""
    if path.suffix.lower() in UNPACKERS:
        with _open(path) as stream:
            check_unpacked_size(path, map(len, iter(partial(stream.read, MB), b"")))
    encoding, number = encoding or _encoding(path), 0
    with io.TextIOWrapper(_open(path), encoding) as text:
        try:
            while block := text.read(BLOCK):
                number += block.count("\n")
                room = LONGEST_LINE - len(block.rpartition("\n")[2])
                if len(rest := text.readline(room)) == room:
                    raise EventcastError(
                        f"{path} line {number + 1} is over the limit of {LONGEST_LINE // MB} MB. "
                        "Save the file with one record a line."
                    )
                number += 1
                yield (block + rest).replace("\ufeff", "").removesuffix("\n") + "\n"
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                number += error.object.count(b"\n", 0, error.start)
            raise EventcastError(
                f"{path} is not {encoding} after line {number}. Mend any damage there, save it as UTF-8, "
                'or set encoding = "cp1252" or whichever it has.'
            ) from error


def lines(blocks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, blocks))


def check_unpacked_size(path: Path, sizes: Iterator[int]) -> None:
    limit, total = max(ALWAYS_UNPACKED, MOST_EXPANSION * path.stat().st_size), 0
    for size in sizes:
        if (total := total + size) > limit:
            raise EventcastError(
                f"{path} unpacks to over {limit // MB} MB, more than {MOST_EXPANSION} times its size. "
                "If you trust it, save it as plain CSV."
            )


def _open(path: Path) -> IO[bytes]:
    return UNPACKERS.get(path.suffix.lower(), partial(Path.open, mode="rb"))(path)


def _encoding(path: Path) -> str:
    from bs4 import UnicodeDammit  # statistical detectors take some valid UTF-8 for Windows-1252

    with _open(path) as stream:
        sample = stream.read(8 * MB)
        sample += b"" if b"\0" in sample[:100] else stream.readline(LONGEST_LINE)  # end on a whole character
    encoding = UnicodeDammit(sample, user_encodings=["utf-8", "cp1252", "latin-1"]).original_encoding or "utf-8"
    if not encoding.startswith("utf"):
        _say_once(f"{path} is not valid UTF-8, so it is read as {encoding}. If that is wrong, set its `encoding`.")
    return encoding
