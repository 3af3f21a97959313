"""What a user can say about a file that the file does not say itself."""

from typing import Literal

from pydantic import Field

from eventcast.models.settings import Section

Kind = Literal["headlines", "tweets", "prices"]


class ReadOptions(Section):
    timezone: str | None = Field(None, description="The zone of stamps that carry none")
    day_first: bool | None = Field(None, description="Whether 01/02/2010 is in February")
    columns: dict[str, str | int] = Field({}, description="Columns by name, or by position from 1")
