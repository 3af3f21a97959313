"""What both extractors find."""

from typing import NamedTuple


class Event(NamedTuple):
    """Who did what to whom, in the headline's own words. The object is "" when there is none."""

    actor: str
    action: str
    object: str
