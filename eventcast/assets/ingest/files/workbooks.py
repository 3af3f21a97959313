"""The one table in an xlsx, xls or ods workbook, as records."""

import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

import fastexcel
import polars as pl

from eventcast.assets.ingest.files.records import HEAD, Cells, Record
from eventcast.assets.ingest.files.streams import check_unpacked_size
from eventcast.errors import EventcastError

DAY_ZERO = datetime(1899, 12, 31)  # the day of a cell that holds only a time


def from_workbook(path: Path, sheet_name: str | None, is_header: Callable[[Cells], bool]) -> Iterator[Record]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_unpacked_size(path, (member.file_size for member in archive.infolist()))
    try:
        book = fastexcel.read_excel(path.read_bytes())  # a path would be judged by its suffix
        sheets = {name: _as_text(book, name) for name in ([sheet_name] if sheet_name else book.sheet_names)}
    except fastexcel.FastExcelError as error:
        raise EventcastError(f"{path} cannot be read as a workbook: {str(error).splitlines()[0]}") from error
    tables = [name for name, sheet in sheets.items() if any(map(is_header, sheet.head(HEAD).rows()))]
    if len(tables) > 1:
        raise EventcastError(f'{path} has tables on {", ".join(tables)}. Choose one: sheet = "{tables[0]}".')
    sheet = sheets[tables[0]] if tables else max(sheets.values(), key=len)
    return ((str(path), number, cells) for number, cells in enumerate(sheet.iter_rows(), 1))


def _as_text(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    """Read as text, the times in an ods file come out blank, so those are read as durations."""
    texts = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
    durations = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="duration").to_polars()
    return texts.select(
        pl.coalesce(column, (pl.lit(durations[column]) + DAY_ZERO).dt.to_string("%F %T"))
        .str.strip_prefix(f"{DAY_ZERO.date()} ")
        .fill_null("")
        for column in texts.columns
    )
