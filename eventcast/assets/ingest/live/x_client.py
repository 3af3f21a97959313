"""Requests to X through tweepy, each charged against the spend cap before it is sent."""

import os
import re
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from time import sleep
from typing import Any

from eventcast.assets.ingest.live import web
from eventcast.assets.ingest.live.x_plan import Progress, Search
from eventcast.errors import EventcastError

POST_PRICE = 0.005  # US dollars
COUNT_CHARGE = 2  # the dearer of X's two count requests costs as much as two posts
SMALLEST_PAGE, LARGEST_PAGE = 10, 100


@dataclass
class MeteredClient:
    folder: Path
    progress: Progress
    spend_cap: float
    archive: bool

    @property
    def affordable(self) -> int:
        """How many more posts the cap allows."""
        return max(0, int(round(self.spend_cap / POST_PRICE, 6)) - self.progress.charged)

    def page(self, search: Search) -> dict[str, Any]:
        """The search's next posts, newest first. The caller saves the progress once it has stored them."""
        size = max(SMALLEST_PAGE, min(LARGEST_PAGE, self.affordable))
        page = self._send(
            "search_all_tweets" if self.archive else "search_recent_tweets",
            size,
            search,
            next_token=search.next_token,
            max_results=size,
            tweet_fields=["created_at", "entities", "note_tweet"],
        )
        self.progress.charged -= size - len(page.get("data", []))
        return page

    def count(self, search: Search) -> int:
        answer = self._send(
            "get_all_tweets_count" if self.archive else "get_recent_tweets_count",
            COUNT_CHARGE,
            search,
            granularity="day",
        )
        return answer["meta"]["total_tweet_count"]

    def _send(self, endpoint: str, charge: int, search: Search, **parameters: Any) -> dict[str, Any]:
        import requests
        import tweepy
        from urllib3.exceptions import MaxRetryError

        if charge > self.affordable:
            raise EventcastError(f"the spend_cap of ${self.spend_cap:.2f} is used up. Raise it to go on.")
        call = partial(getattr(self._tweepy, endpoint), search.query, start_time=search.start, end_time=search.end)

        def attempt() -> dict[str, Any]:
            self._charge(charge)
            try:
                return call(**parameters)
            except tweepy.HTTPException as error:
                if isinstance(error, tweepy.BadRequest):  # perhaps a stale token: the next search starts anew
                    self.progress.unfinished = None
                self._charge(-charge)
                advice = "Check X_BEARER_TOKEN, and the account's credit and access."
                raise web.refusal(error.response.status_code, advice) from None
            except requests.RequestException as error:
                if error.args and isinstance(error.args[0], MaxRetryError):  # it never connected
                    self._charge(-charge)
                    raise web.Unavailable("no connection. Check the network.") from None
                # X may have billed for this request, so the charge stands and it is not sent again now.
                raise EventcastError(f"no answer ({type(error).__name__}). Try again later.") from None

        if self.archive:
            sleep(1)  # the archive allows one request a second
        answer = web.patiently(attempt)
        if "meta" not in answer:
            raise EventcastError("the answer holds no results. Try again later.")
        return answer

    def _charge(self, posts: int) -> None:
        self.progress.charged += posts
        self.progress.save(self.folder)

    @cached_property
    def _tweepy(self) -> Any:
        import tweepy

        token = os.environ.get("X_BEARER_TOKEN", "").strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise EventcastError("set the environment variable X_BEARER_TOKEN to your app's bearer token.")

        def sign(request: Any) -> Any:
            request.headers["Authorization"] = f"Bearer {token}"
            return request

        # tweepy logs a token that it is given, and sets no timeout.
        client = tweepy.Client(return_type=dict)
        client.session.auth = sign
        client.session.request = partial(client.session.request, timeout=web.TIMEOUT_SECONDS)
        return client
