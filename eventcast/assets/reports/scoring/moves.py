"""The three moves that every forecast is scored against."""

MOVES = {"open_to_close": "open to close", "overnight": "overnight", "close_to_close": "close to close"}
# A forecast is made after the previous close, so the moves that start there have begun without it.
TRADABLE = "open_to_close"
