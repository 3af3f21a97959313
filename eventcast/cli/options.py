"""The options that commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

HERE = Path()
StudyFolder = Annotated[Path, typer.Option("--study", help="The folder with eventcast.toml.")]
Timezone = Annotated[str | None, typer.Option(help="The zone of stamps that carry none, such as America/New_York.")]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/2010.")]
Columns = Annotated[
    list[str] | None, typer.Option("--column", help="ROLE=NAME or ROLE=POSITION, such as text=4. Repeatable.")
]


def file_options(timezone: str | None, day_first: bool | None, columns: Sequence[str] = ()) -> dict[str, Any]:
    pairs = (column.partition("=") for column in columns)
    named = {role: int(name) if name.isdecimal() else name for role, _, name in pairs}
    return {"timezone": timezone, "day_first": day_first, "columns": named}
