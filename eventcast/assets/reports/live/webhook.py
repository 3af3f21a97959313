"""Sends forecasts and failures to a URL of the user's."""

from typing import Any

from pydantic_core import to_jsonable_python

from eventcast.assets.ingest.live import web
from eventcast.errors import EventcastError


def post(url: str, payload: dict[str, Any]) -> None:
    """Dates go as ISO text and NaN as null. The URL is a secret: no error shows it."""
    try:
        web.request("POST", url, json=to_jsonable_python(payload, inf_nan_mode="null"))
    except EventcastError as error:
        raise EventcastError(f"webhook: {error}") from None
