"""The error that users see."""


class EventcastError(Exception):
    """A fault that the user can mend. The message names the cause and what to do about it."""
