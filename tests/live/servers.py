"""Loopback servers that answer in the shapes of Yahoo, X, a feed and a webhook.

Inside `with FakeYahoo() as yahoo:`, the real client in this process talks to the fake, and waits between
retries are noted in `waits` instead of slept. Every fake follows `calendar.now()`: give it all its data at
the start, and it shows only what has happened so far.
"""

import atexit
import io
import json
import math
import os
import re
import shutil
import tarfile
import tempfile
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from email.utils import format_datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

from eventcast.assets import calendar
from eventcast.assets.ingest.live import web, x_client


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: bytes


class Server:
    """Answers every request with `body`. Serves as it is for a webhook or a download."""

    def __init__(self, body=b""):
        self.body, self.requests, self.waits = body, [], []
        self._released, self._cleanup, self._impatience = threading.Event(), ExitStack(), ExitStack()
        self.mend()

    def fail(self, how, times=math.inf, after=0):
        """`how` is an HTTP status, "hang", "cut" (a body that ends early) or "empty" (200 with no data)."""
        self._failure, self._failing_from = how, len(self.requests) + after
        self._failing_to = self._failing_from + times
        if how == "hang":
            self._impatience.enter_context(mock.patch.object(web, "TIMEOUT_SECONDS", 0.3))

    def mend(self):
        self._impatience.close()
        self.fail(None)

    def answer(self, request, empty):
        """The status and the body, as bytes or as something to write as JSON."""
        return 200, b"" if empty else self.body

    def __enter__(self):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(ConnectionError):  # the client gave up
                    fake._serve(self)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        self.url = f"http://127.0.0.1:{server.server_port}"
        for undo in (server.server_close, server.shutdown, self._released.set, self.mend):
            self._cleanup.callback(undo)
        for module in (web, x_client):
            self._cleanup.enter_context(mock.patch.object(module, "sleep", self.waits.append))
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._cleanup.close()

    def _serve(self, handler):
        url, body = urlsplit(handler.path), handler.rfile.read(int(handler.headers.get("content-length", 0)))
        failure = self._failure if self._failing_from <= len(self.requests) < self._failing_to else None
        request = Request(unquote(url.path), dict(parse_qsl(url.query)), dict(handler.headers), body)
        self.requests.append(request)
        if failure == "hang":
            self._released.wait()
            return
        if isinstance(failure, int):
            status, body = failure, {"title": "Failure", "status": failure}
        else:
            status, body = self.answer(request, failure == "empty")
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        handler.send_response(status)
        handler.send_header("Content-Length", str(len(body)))
        handler.end_headers()
        handler.wfile.write(body[: len(body) // 2] if failure == "cut" else body)

    def _divert(self, session_class, hosts):
        """Sends here what any session of this class asks of the matching hosts."""
        send = session_class.request

        def request(session, method, url, *arguments, **options):
            return send(session, method, re.sub(f"^https://{hosts}", self.url, url), *arguments, **options)

        self._cleanup.enter_context(mock.patch.object(session_class, "request", request))


class FakeYahoo(Server):
    """`bars[ticker][session] = (open, high, low, close, adj_close)`. A bar shows from its session's open."""

    def __init__(self):
        super().__init__()
        self.bars = {}

    def set_bars(self, prices):
        """From a frame of `session, ticker, open, high, low, close` and, if it differs, `adj_close`."""
        for row in prices.iter_rows(named=True):
            bar = (row["open"], row["high"], row["low"], row["close"], row.get("adj_close", row["close"]))
            self.bars.setdefault(row["ticker"], {})[row["session"]] = bar

    def pay_dividend(self, ticker, ex_date: date, amount):
        """Adjusts all earlier bars, as Yahoo does."""
        bars = self.bars[ticker]
        earlier = [session for session in bars if session < ex_date]
        factor = 1 - amount / bars[max(earlier)][3]
        bars.update({session: (*bars[session][:4], bars[session][4] * factor) for session in earlier})

    def __enter__(self):
        import yfinance

        super().__enter__()
        self._divert(yfinance._http.requests.Session, "[^/]+")  # cookies and crumbs come from other hosts
        _move_yahoo_cache()
        return self

    def answer(self, request, empty):
        if not request.path.startswith("/v8/finance/chart/"):
            return 200, b"crumb"
        ticker = request.path.rpartition("/")[2]
        if ticker not in self.bars:
            error = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
            return 404, {"chart": {"result": None, "error": error}}
        zone, since = ZoneInfo("America/New_York"), int(request.query.get("period1", 0))
        shown = {
            int(opens.timestamp()): bar
            for session, bar in sorted(self.bars[ticker].items())
            if (opens := datetime.combine(session, time(9, 30), zone)) <= calendar.now() and opens.timestamp() >= since
        }
        meta = {"currency": "USD", "instrumentType": "EQUITY", "exchangeTimezoneName": zone.key}
        chart = {"meta": meta, "indicators": {"quote": [{}], "adjclose": [{}]}}
        if shown and not empty:
            *prices, adjusted = zip(*shown.values(), strict=True)
            quote = dict(zip(("open", "high", "low", "close"), prices, strict=True), volume=[1] * len(shown))
            chart |= {
                "timestamp": list(shown),
                "indicators": {"quote": [quote], "adjclose": [{"adjclose": adjusted}]},
            }
        return 200, {"chart": {"result": [chart], "error": None}}


@cache
def _move_yahoo_cache():
    """Keeps the fake's time zones out of the user's own cache. yfinance allows one move in a process."""
    import yfinance

    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    yfinance.set_tz_cache_location(folder)


class FakeX(Server):
    """`post(text, created_at)` adds a post. `billed` lists the id of every post served."""

    TOKEN = "token-for-tests"

    def __init__(self):
        super().__init__()
        self.posts, self.billed = [], []

    def post(self, text, created_at):
        self.posts.append((created_at.astimezone(UTC).replace(microsecond=0), len(self.posts) + 1, text))

    def __enter__(self):
        import requests

        super().__enter__()
        self._divert(requests.Session, "api.twitter.com")
        self._cleanup.enter_context(mock.patch.dict(os.environ, X_BEARER_TOKEN=self.TOKEN))
        return self

    def answer(self, request, empty):
        if request.headers.get("Authorization") != f"Bearer {self.TOKEN}":
            return 401, {"title": "Unauthorized", "status": 401, "detail": "Unauthorized"}
        asked, now = request.query, calendar.now()
        start, end = (datetime.fromisoformat(asked[key]) for key in ("start_time", "end_time"))
        size, token = int(asked.get("max_results", 10)), asked.get("next_token", "first")
        if (
            not start < end <= now - timedelta(seconds=10)
            or (request.path.endswith("recent") and start < now - timedelta(7))
            or not 10 <= size <= 100
            or len(asked["query"]) > 512
        ):
            return 400, {"title": "Invalid Request", "errors": [{"message": "A parameter is not valid"}]}
        if empty:
            return 200, {"meta": {"result_count": 0, "next_token": token}}
        wanted, unwanted = (set(re.findall(rf"{sign}\$([\w.]+)", asked["query"])) for sign in ("(?<!-)", "-"))
        found = [
            post
            for post in sorted(self.posts, reverse=True)
            if start <= post[0] < end and _cashtags(post[2]) & wanted and not _cashtags(post[2]) & unwanted
        ]
        if "/counts/" in request.path:
            return 200, {"data": [], "meta": {"total_tweet_count": len(found)}}
        if token != "first":
            found = [post for post in found if post <= self.posts[int(token) - 1]]
        page, rest = found[:size], found[size:]
        self.billed += [number for _, number, _ in page]
        meta = {"result_count": len(page)} | ({"next_token": str(rest[0][1])} if rest else {})
        return 200, {"meta": meta} | ({"data": [_tweet(*post) for post in page]} if page else {})


def _cashtags(text):
    return {tag.upper() for tag in re.findall(r"\$([A-Za-z]{1,6}(?:\.[A-Za-z]{1,2})?)\b", text)}


def _tweet(created_at, number, text):
    def content(text):
        return {"text": escape(text), "entities": {"cashtags": [{"tag": tag} for tag in _cashtags(text)]}}

    tweet = {"id": str(number), "created_at": f"{created_at:%Y-%m-%dT%H:%M:%S}.000Z", **content(text[:280])}
    return tweet | ({"note_tweet": content(text)} if len(text) > 280 else {})


class FakeFeed(Server):
    """An RSS feed at `url` that holds the latest `size` items published so far, or `body` if that is set."""

    def __init__(self, size=100):
        super().__init__()
        self.size, self.items = size, {}

    def publish(self, title, stamp, guid=None, appears=None):
        """The item shows from `appears`, by default its stamp. A known `guid` replaces that item."""
        self.items[guid or f"item-{len(self.items)}"] = (appears or stamp or calendar.now(), title, stamp)

    def answer(self, request, empty):
        if self.body:
            return super().answer(request, empty)
        shown = sorted((item[0], guid) for guid, item in self.items.items() if item[0] <= calendar.now())
        latest = [] if empty else [self._item(guid) for _, guid in reversed(shown[-self.size :])]
        return (
            200,
            f'<rss version="2.0"><channel><title>News</title>{"".join(latest)}</channel></rss>'.encode(),
        )

    def _item(self, guid):
        _, title, stamp = self.items[guid]
        dated = f"<pubDate>{format_datetime(stamp)}</pubDate>" if stamp else ""
        return f'<item><title>{escape(title)}</title><guid isPermaLink="false">{guid}</guid>{dated}</item>'


def github_archive(files):
    """The bytes of a repository's archive, from `{path: text}`."""
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
        for path, text in files.items():
            member = tarfile.TarInfo(f"repository-commit/{path}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return archive.getvalue()
