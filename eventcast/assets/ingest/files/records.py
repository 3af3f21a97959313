"""What JSON, workbooks and folders are read into: a stream of records, each with the place where it starts."""

from collections.abc import Sequence

Cells = Sequence[str]
Record = tuple[str, int, Cells | str]  # file, line, and the cells or why there are none

HEAD = 200  # the records that decide a file's separator, header and columns
