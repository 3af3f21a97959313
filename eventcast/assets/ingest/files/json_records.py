"""JSON lines and JSON documents as records."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from eventcast.assets.ingest.files import streams
from eventcast.assets.ingest.files.records import HEAD, Record
from eventcast.errors import EventcastError

JsonRecord = tuple[str, int, dict[str, Any] | str]

LARGEST_JSON_DOCUMENT = 256 * streams.MB  # unlike JSON lines, it has to be held whole
PAGE_KEYS = ("data", "articles", "results", "statuses", "tweets", "feed", "news", "items", "records", "rows")


def from_json(file: str, head: list[str], blocks: Iterable[str]) -> Iterator[Record] | None:
    """None unless `head`, the first lines, looks like JSON."""
    filled = [line.strip() for line in head if not line.isspace()]
    opening = "".join(line[:20] for line in filled[:2])
    objects = [line for line in head if re.match(r"\{.*\},?\s*$", line)]
    if 2 * len(objects) >= len(filled) and not opening.startswith("["):
        return tabulated(json_lines(file, blocks))
    return tabulated(_json_document(file, blocks)) if re.match(r'\{\s*"|\[\s*[{\]]', opening) else None


def json_lines(file: str, blocks: Iterable[str]) -> Iterator[JsonRecord]:
    for number, line in enumerate(streams.lines(blocks), 1):
        try:
            items = _items(json.loads(line.rstrip(", \n"))) if line.strip() else []
        except (ValueError, RecursionError):
            items = ["not valid JSON"]
        for item in items:
            yield file, number, item


def _json_document(file: str, blocks: Iterable[str]) -> Iterator[JsonRecord]:
    """A record's `line` is its place in the list."""
    held, size = [], 0
    for block in blocks:
        held.append(block)
        if (size := size + len(block)) > LARGEST_JSON_DOCUMENT:
            raise EventcastError(f"{file} is too large for one JSON document. Save it as JSON lines.")
    try:
        items = _items(json.loads("".join(held)))
    except (ValueError, RecursionError) as error:
        raise EventcastError(f"{file} is not valid JSON: {error}") from error
    return ((file, number, item) for number, item in enumerate(items, 1))


def _items(value: Any) -> list[dict[str, Any] | str]:
    """The records in a JSON value: itself, a list, or an API's page of results."""
    if isinstance(value, dict) and not any(isinstance(value.get(key), str) for key in ("text", "title")):
        if "meta" in value and value.keys() <= {"meta", "errors", "__twarc"}:
            return []  # X's page with no results
        if pages := [value[key] for key in PAGE_KEYS if isinstance(value.get(key), list | dict)]:
            value = pages[0]
        elif len(value) > 1 and all(isinstance(column, dict) for column in value.values()):
            rows = next(iter(value.values()))  # pandas writes an object per column
            value = [{name: column.get(row) for name, column in value.items()} for row in rows]
    items = value if isinstance(value, list) else [value]
    return [_with_full_text(item) if isinstance(item, dict) else "not a JSON object" for item in items]


def _with_full_text(item: dict[str, Any]) -> dict[str, Any]:
    """X cuts `text` short, and keeps the whole in a place that depends on the API's version."""
    match item:
        case {"tweet": dict(tweet)}:
            return _with_full_text(tweet)
        case {"note_tweet": {"text": text}} | {"extended_tweet": {"full_text": text}} | {"full_text": text}:
            return {key: value for key, value in item.items() if key != "full_text"} | {"text": text}
    return item


def tabulated(items: Iterator[JsonRecord]) -> Iterator[Record]:
    """JSON objects as a header and rows."""
    head = list(islice(items, 10 * HEAD))
    keys = list(dict.fromkeys(key for _, _, item in head if isinstance(item, dict) for key in item))
    yield "", 0, keys
    for file, line, item in chain(head, items):
        yield file, line, item if isinstance(item, str) else [_cell(item.get(key)) for key in keys]


def _cell(value: Any) -> str:
    match value:
        case str():  # a text cut inside an emoji holds half of a surrogate pair
            return value if value.isascii() else value.encode(errors="ignore").decode()
        case list():
            return " ".join(map(_cell, value))
        case dict():
            return _cell(value.get("ticker") or value.get("symbol") or value.get("$date"))
    return "" if value is None else str(value)
