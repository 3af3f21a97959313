"""The application, and the options that commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer(
    help="Does this news predict tomorrow's stock move, and could you have traded it?",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

HERE = Path()
StudyFolder = Annotated[Path, typer.Option("--study", help="The folder with eventcast.toml.")]
Timezone = Annotated[str | None, typer.Option(help="The zone of stamps that carry none, such as America/New_York.")]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/2010.")]
Columns = Annotated[
    list[str] | None, typer.Option("--column", help="ROLE=NAME or ROLE=POSITION, such as text=4. Repeatable.")
]


def file_options(timezone: str | None, day_first: bool | None, columns: list[str] | None) -> dict[str, Any]:
    pairs = (column.partition("=") for column in columns or [])
    named = {role: int(name) if name.isdigit() else name for role, _, name in pairs}
    return {"timezone": timezone, "day_first": day_first, "columns": named}


def show(text: object = "") -> None:
    """Prints without control characters, so that a headline cannot command the terminal."""
    print("".join(each if each.isprintable() else " " for each in str(text)))
