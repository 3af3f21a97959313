"""Does this news predict tomorrow's stock move, and could you have traded it?

Each name is loaded on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eventcast.errors import EventcastError

if TYPE_CHECKING:
    from eventcast.api.files import events, inspect
    from eventcast.api.making import demo, fetch, init
    from eventcast.api.results import embed, explain, forecast, verdict
    from eventcast.api.running import audit, reproduce, run
    from eventcast.api.tables import export, sql, table

_HOMES = {
    "files": ("events", "inspect"),
    "making": ("demo", "fetch", "init"),
    "results": ("embed", "explain", "forecast", "verdict"),
    "running": ("audit", "reproduce", "run"),
    "tables": ("export", "sql", "table"),
}
__all__ = [
    "EventcastError", "audit", "demo", "embed", "events", "explain", "export", "fetch", "forecast", "init",
    "inspect", "reproduce", "run", "sql", "table", "verdict",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"eventcast.api.{module}"), name)
    raise AttributeError(f"module 'eventcast' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
