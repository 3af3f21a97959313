"""CSV and its kin, read by polars a block at a time.

Left alone, polars reports no line numbers and no ragged rows, and a stray quote swallows the records after it.
So stray quotes are escaped first, and each record's line and width are counted beside it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import polars as pl

from eventcast.assets.ingest.files.streams import LONGEST_LINE

SEPARATORS = "\t;|,"
QUOTED = r'(?:"[^"]*+")++'
FILLED = pl.col("filled") > 0


def separator_of(sample: str) -> str:
    """The one that splits the largest share of records into the same number of cells."""

    def regularity(separator: str) -> float:
        records = filter(None, _outline(_escaped(sample, separator)).split("\n"))
        counts = [record.count(separator) for record in records]
        return max(Counter(filter(None, counts)).values(), default=0) / max(len(counts), 1)

    return max(SEPARATORS, key=regularity)


def first_records(blocks: Iterable[str], separator: str, count: int) -> dict[int, list[str]]:
    """The cells of the first records that are not blank, by line."""
    text, records = next(_whole_records(blocks, separator))
    records = records.filter(FILLED.cum_sum() <= count)
    records = _with_cells(records, text, separator, list(range(max(records["width"], default=1))))
    return {line: cells[:width] for line, width, _, *cells in records.fill_null("").rows()}


def frames(blocks: Iterable[str], separator: str, positions: list[int]) -> Iterator[pl.DataFrame]:
    """Each record that is not blank: its `line`, its `width`, how far it is `filled`, and cells by position."""
    for text, records in _whole_records(blocks, separator):
        yield _with_cells(records, text, separator, positions)


def _with_cells(records: pl.DataFrame, text: str, separator: str, positions: list[int]) -> pl.DataFrame:
    header = separator.join(map(str, range(max(positions) + 1)))
    cells = pl.read_csv(
        f"{header}\n{text}".encode(),
        separator=separator,
        columns=positions,
        n_rows=records.height,
        infer_schema=False,
        truncate_ragged_lines=True,
    )
    return records.hstack(cells).filter(FILLED)


def _whole_records(blocks: Iterable[str], separator: str) -> Iterator[tuple[str, pl.DataFrame]]:
    held, first_line = "", 1
    for block, following in pairwise(chain(blocks, [""])):
        text = _escaped(held + block, separator, unfinished=bool(following))
        records = _measured(text, separator, first_line)
        if following:  # the last record may go on in the next block
            end = first_line + text.count("\n")
            first_line, records = records["line"][-1], records.head(-1)
            held = "\n".join(f"\n{held}{block}".rsplit("\n", end - first_line + 1)[1:])
        yield text, records


def _escaped(text: str, separator: str, unfinished: bool = False) -> str:
    """`text` with quotes only around whole cells, and doubled inside them.

    One match skips a `sound` stretch, then takes the cell that ends it: an `irregular` one, or in an `unfinished`
    text, one whose closing quote may be in the next block.
    """
    inside = f"[^{separator}\n]"
    to_next_quoted_cell = f'(?>[^"]*(?<!{inside}))'
    sound = f"(?>{to_next_quoted_cell}{QUOTED}(?!{inside}))*+{to_next_quoted_cell}"
    cut_short = rf' *(?=.{{0,{LONGEST_LINE}}}+\Z)(?:{QUOTED})?"[^"]*+\Z' if unfinished else "(?!)"
    irregular = f" *{QUOTED} *(?!{inside})|{inside}*"

    def escape(found: re.Match[str]) -> str:
        before, cut, cell = found.groups("")
        cell = cut[:-1] or cell.strip()
        if wrapped := re.fullmatch(r'(?s)=?"(.*)"', cell):  # ="007" keeps a spreadsheet from making a number
            cell = re.sub(r'["\\]"', '"', wrapped[1])
        return before + (cell and '"' + cell.replace('"', '""') + '"') + cut[-1:]

    return re.sub(f"(?s)({sound})(?:({cut_short})|({irregular}))", escape, text)


def _outline(text: str) -> str:
    """A line for each record. Text in quotes becomes `x`, after a quote for each line break in it."""
    parts = text.split('"')
    parts[1::2] = [part and '"' * part.count("\n") + "x" for part in parts[1::2]]
    return "".join(parts)


def _measured(text: str, separator: str, first_line: int) -> pl.DataFrame:
    record = pl.col("line")
    height = record.str.count_matches('"', literal=True).cast(pl.Int64) + 1
    kept = record.str.strip_chars_end(f"{separator} \t\u00a0")
    return pl.read_lines(_outline(text).encode()).select(
        line=first_line + height.cum_sum() - height,
        width=record.str.count_matches(separator, literal=True) + 1,
        filled=kept.str.count_matches(separator, literal=True) + (kept != ""),
    )
