"""Keeps secrets out of a report, which is a file that people pass on."""

import re
from collections.abc import Iterator

SECRET_SETTINGS = {"postgres", "scheduler"}


def redacted(text: str) -> str:
    """`text` with any URL cut before its query, and without its user and password."""
    text = re.sub(r"(://[^?#]*)[?#].*", r"\1", text, flags=re.DOTALL)
    return re.sub(r"://[^/]*@", "://", text)


def public_settings(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Nested settings as dotted names and their values, without the secret ones."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        value = dict(enumerate(value, 1))
    if isinstance(value, dict):
        for key, inner in value.items():
            if key not in SECRET_SETTINGS:
                yield from public_settings(inner, f"{name}.{key}".lstrip("."))
    elif isinstance(value, list):
        yield name, ", ".join(redacted(str(item)) for item in value) or "none"
    else:
        yield name, "unset" if value is None else redacted(str(value))
