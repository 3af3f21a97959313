"""Reads `eventcast.toml`, and says what is wrong with it."""

import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import get_args

from bs4 import UnicodeDammit
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from eventcast.assets.settings import Settings
from eventcast.errors import EventcastError
from eventcast.models.registry import MODELS

NAME = "eventcast.toml"
# By the first word of pydantic's type of fault. Its own messages do not show how to write these.
SPELLINGS = {
    "date": "Write a date like 2013-02-22",
    "time": 'Write a time like "09:00"',
    "list": 'Write a list like ["SPY"], and a source\'s heading like [[headlines]]',
}


def read_settings(folder: Path) -> Settings:
    path = folder / NAME
    if not path.is_file():
        raise EventcastError(f"{folder} has no {NAME}. Give a study's folder, or make one with `eventcast init`.")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    try:
        settings = Settings.model_validate(tomllib.loads(text or ""))
    except tomllib.TOMLDecodeError as error:
        hint = " Write Windows paths in 'single quotes'." if "\\" in str(error) or "hex" in str(error) else ""
        raise EventcastError(f"{path}: {error}.{hint}") from error
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise EventcastError(f"{path}: {_explain(first)}") from error
    known = [*MODELS, *settings.custom_models]
    for model in settings.models:
        if model not in known:
            raise EventcastError(f"{path}: there is no model {model!r}. {nearest(model, known)}")
    return settings


def nearest(wrong: str, choices: Iterable[str]) -> str:
    """A hint for a name that is not among the choices."""
    known = sorted(choices)
    if matches := get_close_matches(wrong, known, n=1, cutoff=0.5):
        return f"Did you mean {matches[0]!r}?"
    return f"There are: {', '.join(known[:30]) or 'none'}."


def _explain(fault: ErrorDetails) -> str:
    location, kind = fault["loc"], fault["type"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
    if kind == "missing":
        return f"`{key}` is missing."
    if kind == "extra_forbidden":
        return f"unknown key `{key}`. {_hint(location)}"
    reason = SPELLINGS.get(kind.partition("_")[0]) or fault["msg"].removeprefix("Value error, ")
    return f"`{key}`: {reason}." if key else f"{reason}."


def _hint(location: tuple[str | int, ...]) -> str:
    """For an unknown key: the table that it belongs in, or else the nearest key of the table that it is in."""
    name = str(location[-1])
    if name in Settings.model_fields:
        return f"Move `{name}` above the first [table]."
    if homes := [f"`{table}`" for table in Settings.model_fields if name in _keys_of(table)]:
        return f"Move `{name}` to the table {' or '.join(homes)}."
    return nearest(name, _keys_of(str(location[0])) if len(location) > 1 else Settings.model_fields)


def _keys_of(table: str) -> list[str]:
    """Empty for a setting that is not a table."""
    annotation = Settings.model_fields[table].annotation
    held = get_args(annotation)  # by a list or a dict of tables
    return list(getattr(held[-1] if held else annotation, "model_fields", ()))
