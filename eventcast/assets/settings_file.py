"""Reads `eventcast.toml`, and says what is wrong with it."""

import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from bs4 import UnicodeDammit
from pydantic import BaseModel, ValidationError

from eventcast.assets.settings import Settings
from eventcast.errors import EventcastError
from eventcast.models.registry import MODELS

NAME = "eventcast.toml"


def read_settings(folder: Path) -> Settings:
    path = folder / NAME
    if not path.is_file():
        raise EventcastError(f"{folder} has no {NAME}. Name a study with --study, or make one with `eventcast init`.")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    try:
        settings = Settings.model_validate(tomllib.loads(text or ""))
    except tomllib.TOMLDecodeError as error:
        hint = " Write Windows paths in 'single quotes'." if "\\" in str(error) or "hex" in str(error) else ""
        raise EventcastError(f"{path}: {error}.{hint}") from error
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise EventcastError(f"{path}: {_explain(dict(first))}") from error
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


def _explain(fault: dict[str, Any]) -> str:
    location = fault["loc"]
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
    if fault["type"] == "missing":
        return f"`{key}` is missing."
    if fault["type"] != "extra_forbidden":
        return f"{key and f'`{key}`: '}{fault['msg'].removeprefix('Value error, ')}."
    if len(location) > 1 and location[-1] in Settings.model_fields:
        return f"unknown key `{key}`. Move `{location[-1]}` above the first [table]."
    return f"unknown key `{key}`. {nearest(location[-1], _section(location[:-1]).model_fields)}"


def _section(location: tuple[str | int, ...]) -> type[BaseModel]:
    """The class that holds the keys of the table at `location`."""
    section: Any = Settings
    for part in location:
        inner = get_args(section)
        section = inner[-1] if inner else section.model_fields[part].annotation
    return section
