"""Any unit as a table: its first rows to find the header in, then chosen columns in batches."""

import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import polars as pl

from eventcast.assets.ingest.files import delimited, json_records, streams, units, workbooks
from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.assets.ingest.files.records import HEAD, Cells, Record
from eventcast.errors import EventcastError

BATCH = 50_000
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx or ods, and xls
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pl.exceptions.PolarsError)
PLACE = {"file": pl.String, "line": pl.Int64, "reason": pl.String}


@dataclass(frozen=True)
class Body:
    """Where a table's data lies."""

    start: int  # how many rows of `head` are titles and headers
    fewest: int  # cells in a whole row
    most: int


class RowTable:
    """Records that all have the same cells."""

    def __init__(self, stream: Iterator[Record]) -> None:
        self._rest = (record for record in stream if "".join(record[2]).strip())
        self._first = list(islice(self._rest, HEAD))
        self.head: list[Cells] = [[] if isinstance(cells, str) else cells for _, _, cells in self._first]

    def frames(self, body: Body, positions: list[int]) -> Iterator[pl.DataFrame]:
        """`file`, `line`, the `reason` if the record is malformed, and each column under its position."""
        schema = PLACE | dict.fromkeys(map(str, positions), pl.String)
        blank, stream = [""] * len(positions), chain(self._first[body.start :], self._rest)
        height = BATCH
        while height == BATCH:
            flat: list[object] = []  # a list of tuples would keep the garbage collector busy
            for file, line, cells in islice(stream, BATCH):
                if isinstance(cells, str):
                    flat += file, line, cells, *blank
                else:
                    flat += file, line, None, *map(cells.__getitem__, positions)
            height = len(flat) // len(schema)
            yield pl.DataFrame({name: flat[at :: len(schema)] for at, name in enumerate(schema)}, schema)


class CsvTable:
    def __init__(self, file: str, blocks: Iterator[str], separator: str) -> None:
        self._file, self._separator = file, separator
        ahead = list(islice(blocks, 2))
        self._blocks = chain(ahead, blocks)
        self._first = delimited.first_records(ahead, separator, HEAD)
        self.head: list[Cells] = list(self._first.values())

    def frames(self, body: Body, positions: list[int]) -> Iterator[pl.DataFrame]:
        ragged = (pl.col("width") < body.fewest) | (pl.col("filled") > body.most)
        reason = pl.when(ragged).then(pl.format("{} fields where the table has {}", "width", pl.lit(body.most)))
        below_header = pl.col("line") > [0, *self._first][body.start]
        for frame in delimited.frames(self._blocks, self._separator, positions):
            yield frame.filter(below_header).with_columns(file=pl.lit(self._file), reason=reason)


class ParquetTable:
    """Keeps the columns' types. A record's `line` is its row number."""

    def __init__(self, path: Path) -> None:
        self._path = path
        first = next(_parquet_batches(path, HEAD))
        self.head: list[Cells] = [first.columns]
        self.head += [["" if value is None else str(value) for value in row] for row in first.iter_rows()]

    def frames(self, body: Body, positions: list[int]) -> Iterator[pl.DataFrame]:
        names = {self.head[0][position]: str(position) for position in positions}
        first = 1
        for batch in _parquet_batches(self._path, 4 * BATCH, list(names)):
            yield batch.rename(names).with_columns(
                file=pl.lit(str(self._path)),
                line=pl.int_range(first, first + batch.height),
                reason=pl.lit(None, pl.String),
            )
            first += batch.height


def _parquet_batches(path: Path, rows: int, columns: list[str] | None = None) -> Iterator[pl.DataFrame]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            batches = file.iter_batches(rows, columns=columns) if file.metadata.num_rows else [file.read(columns)]
            for batch in batches:
                for index, field in enumerate(batch.schema):
                    if ":" in (getattr(field.type, "tz", None) or ""):  # polars panics on a zone like +05:30
                        batch = batch.set_column(index, field.name, batch[index].cast("string"))
                yield pl.DataFrame(batch)
    except ArrowException as error:
        raise OSError(str(error)) from error


Table = RowTable | CsvTable | ParquetTable


def open_table(unit: Path, options: ReadOptions, is_header: Callable[[Cells], bool]) -> Table:
    if unit.is_dir():
        return RowTable(units.from_folder(unit, options.encoding or "utf-8"))
    with unit.open("rb") as file:
        magic = file.read(4)
    if magic == b"PAR1":
        return ParquetTable(unit)
    if magic in WORKBOOK_MAGIC and unit.suffix.lower() != ".zip":
        return RowTable(workbooks.from_workbook(unit, options.sheet, is_header))
    blocks = streams.blocks(unit, options.encoding)
    first = next(blocks, "")
    blocks, head = chain([first], blocks), list(islice(streams.lines([first]), HEAD))
    if objects := json_records.from_json(str(unit), head, blocks):
        return RowTable(objects)
    return CsvTable(str(unit), blocks, delimited.separator_of("".join(head)))


@contextmanager
def naming_damage(unit: Path) -> Iterator[None]:
    """Turns a missing, locked or damaged file into a message that names it."""
    try:
        yield
    except DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise EventcastError(f"{unit} cannot be read: {cause}. Check the file, or save it again.") from error


def as_text(frame: pl.DataFrame, name: str) -> pl.Expr:
    """A column of any type as stripped text, null where it is blank."""
    column, dtype = pl.col(name), frame.schema[name]
    if isinstance(dtype, pl.List | pl.Array):
        column = column.cast(pl.List(pl.String)).list.join(" ")
    text = column.cast(pl.String).str.strip_chars()
    return pl.when(text != "").then(text)
