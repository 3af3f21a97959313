"""How figures are written, in sentences and in tables."""

from collections.abc import Callable, Sequence
from typing import Literal

Tone = Literal["good", "mixed", "plain"]


def percent(share: float) -> str:
    return f"{share:z.1%}"


def points(share: float) -> str:
    return f"{100 * share:+z.1f}"


def money(amount: float, decimals: int = 0) -> str:
    return f"{'-' if round(amount, decimals) < 0 else ''}${abs(amount):,.{decimals}f}"


def between(low: float | None, high: float | None, write: Callable[[float], str]) -> str:
    return "too few days for an interval" if low is None or high is None else f"{write(low)} to {write(high)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
