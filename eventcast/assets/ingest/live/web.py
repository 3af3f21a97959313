"""Requests with bounded time, size and retries. A URL can hold a secret, so no error or log shows one."""

import logging
from collections.abc import Callable
from http import HTTPStatus
from time import monotonic, sleep
from typing import Any, TypeVar

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from eventcast.errors import EventcastError

TIMEOUT_SECONDS = 20.0
MOST_BYTES = 10_000_000

Result = TypeVar("Result")


class Unavailable(EventcastError):
    """A failure that may pass."""


def patiently(attempt: Callable[[], Result]) -> Result:
    """Three tries, two and four seconds apart."""
    return Retrying(
        retry=retry_if_exception_type(Unavailable),
        stop=stop_after_attempt(3),
        wait=wait_exponential(2),
        sleep=sleep,
        reraise=True,
    )(attempt)


def refusal(status: int, advice: str) -> EventcastError:
    if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Unavailable(f"the server answered {status}. Try again later.")
    return EventcastError(f"the server answered {status}. {advice}")


def request(method: str, url: str, json: Any = None) -> bytes:
    import httpx

    logging.getLogger("httpx").setLevel(logging.WARNING)  # below that, it logs each URL

    def attempt() -> bytes:
        deadline, body = monotonic() + 3 * TIMEOUT_SECONDS, bytearray()
        try:
            # A redirected POST arrives as a GET, without its body.
            with httpx.stream(
                method, url, json=json, timeout=TIMEOUT_SECONDS, follow_redirects=method == "GET"
            ) as response:
                if not response.is_success:
                    raise refusal(response.status_code, "Check the URL.")
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MOST_BYTES:
                        raise EventcastError(f"the answer is over {MOST_BYTES:,} bytes. Check the URL.")
                    if monotonic() > deadline:
                        raise Unavailable("the answer came too slowly. Try again later.")
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
            raise EventcastError("the URL is not a valid http or https one.") from None
        except httpx.HTTPError as error:
            raise Unavailable(f"no answer ({type(error).__name__}). Check the URL and the network.") from None
        return bytes(body)

    return patiently(attempt)
