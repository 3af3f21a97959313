"""How figures are written, in sentences and in tables."""

from collections.abc import Sequence


def percent(share: float) -> str:
    return f"{share:.1%}"


def points(share: float) -> str:
    return f"{100 * share:+z.1f}"


def money(amount: float) -> str:
    return f"{'-' if round(amount) < 0 else ''}${abs(amount):,.0f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
