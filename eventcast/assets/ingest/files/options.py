"""What a user can say about a file that the file does not say itself."""

from difflib import get_close_matches
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field, PositiveInt, field_validator

from eventcast.models.settings import Section

Kind = Literal["headlines", "tweets", "prices"]
ROLES = ("date", "time", "zone", "text", "ticker", "id", "open", "high", "low", "close", "adj_close")


class ReadOptions(Section):
    timezone: str | None = Field(default=None, description="The zone of stamps that carry none")
    day_first: bool | None = Field(default=None, description="Whether 01/02/2010 is in February")
    year_first: bool | None = Field(default=None, description="Whether 10/02/01 is in 2010")
    decimal_comma: bool | None = Field(default=None, description="Whether 1,234 is less than two")
    columns: dict[str, str | PositiveInt] = Field(default={}, description="Columns by name, or by position from 1")
    ticker: str | None = Field(default=None, description="The ticker of a file that has no ticker column")
    sheet: str | None = Field(default=None, description="The sheet to read in a workbook with several tables")
    encoding: str | None = Field(default=None, description="The file's encoding, if not Unicode or Windows-1252")

    @field_validator("timezone")
    @classmethod
    def _names_a_zone(cls, zone: str | None) -> str | None:
        if zone in ("EST", "MST"):
            raise ValueError(f"{zone} has no summer time; name a place, such as America/New_York")
        if zone is None or _is_zone(zone):
            return zone
        nearest = get_close_matches(zone.title(), available_timezones(), 1, 0.5) or ["America/New_York"]
        raise ValueError(f"{zone!r} is not a time zone; use a name such as {nearest[0]} or UTC")

    @field_validator("columns")
    @classmethod
    def _names_roles(cls, columns: dict[str, str | int]) -> dict[str, str | int]:
        if unknown := [role for role in columns if role not in ROLES]:
            raise ValueError(f"{unknown[0]!r} is not one of {', '.join(ROLES)}")
        return columns

    @field_validator("encoding")
    @classmethod
    def _names_an_encoding(cls, encoding: str | None) -> str | None:
        try:
            "".encode(encoding or "utf-8")
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding; use a name such as cp1252") from None
        return encoding


def _is_zone(name: str) -> bool:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True
