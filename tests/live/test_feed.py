import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest import mock

import httpx
import pytest
from filelock import FileLock
from pydantic import ValidationError

from eventcast.assets.ingest.live import interface, web
from eventcast.assets.ingest.live.folders import folder_of, status
from eventcast.assets.ingest.settings import HeadlineSource
from eventcast.errors import EventcastError
from tests.live.servers import FakeFeed
from tests.live.study import files_of, new_york, rows_of, source_in


@pytest.fixture
def feed(clock):
    with FakeFeed() as fake:
        fake.publish("Old news", new_york("06-30 10:00"), guid="old")
        yield fake


@pytest.fixture
def source(feed, tmp_path):
    return source_in(tmp_path, headlines=[{"feed": f"{feed.url}/rss?key=hush"}])


def test_an_item_is_stored_once_in_the_file_of_its_month(feed, source, clock):
    feed.publish("No stamp", None)
    assert source.collect() == 2
    stored = files_of(source)
    clock("07-02 12:05")
    assert (source.collect(), files_of(source)) == (0, stored)
    assert rows_of(source).rows() == [
        ("Old news", new_york("06-30 10:00")),
        ("No stamp", new_york("07-02 12:00")),
    ]
    assert sorted(path.name for path in stored) == ["2015-06.parquet", "2015-07.parquet"]


def test_an_item_is_known_between_the_poll_that_missed_it_and_the_one_that_found_it(feed, source, clock):
    source.collect()
    clock("07-02 12:20")
    feed.fail("empty", times=1)  # a failed poll proves nothing
    with pytest.raises(EventcastError):
        source.collect()
    clock("07-02 12:30")
    feed.publish("Honest", new_york("07-02 12:10"))
    feed.publish("Backdated", new_york("07-02 08:00"))
    feed.publish("Postdated", new_york("07-02 18:00"), appears=new_york("07-02 12:25"))
    feed.publish("Old news, retitled with hindsight", new_york("06-30 10:00"), guid="old")
    feed.publish("Old news", new_york("07-02 12:15"))
    assert source.collect() == 5
    just_after_noon = new_york("07-02 12:00") + timedelta(microseconds=1)
    assert rows_of(source).rows() == [
        ("Old news", new_york("06-30 10:00")),
        ("Backdated", just_after_noon),
        ("Old news, retitled with hindsight", just_after_noon),
        ("Honest", new_york("07-02 12:10")),
        ("Old news", new_york("07-02 12:15")),
        ("Postdated", new_york("07-02 12:30")),
    ]


def test_an_item_that_leaves_the_feed_and_returns_is_not_new(feed, source, clock):
    source.collect()
    feed.publish("Fresh", new_york("07-02 12:01"))
    for now, feed.size, added in [("07-02 12:05", 1, 1), ("07-06 12:00", 2, 0)]:
        clock(now)
        assert source.collect() == added


def test_atom_gives_plain_titles_and_the_latest_time_they_can_date_from(feed, source):
    feed.body = """<?xml version="1.0" encoding="ISO-8859-1"?><feed xmlns="http://www.w3.org/2005/Atom">
        <entry><id>1</id><title type="html">&lt;b&gt;AT&amp;amp;T&lt;/b&gt;  buys Nestlé</title>
            <published>2015-07-01T08:00:00-04:00</published><updated>2015-07-01T11:00:00-04:00</updated></entry>
        <entry><id>2</id><title>=1 &lt;script&gt; '; --</title><updated>2015-07-01</updated></entry>
        <entry><id>3</id><title> </title></entry></feed>""".encode("latin-1")
    source.collect()
    assert rows_of(source).rows() == [
        ("AT&T buys Nestlé", new_york("07-01 11:00")),
        ("=1 <script> '; --", new_york("07-01 23:59:59.999999")),
    ]


@pytest.mark.parametrize(
    ("stamp", "timezone", "known_at"),
    [
        ("Wed, 01 Jul 2015 11:00:00 EDT", None, "07-01 11:00"),
        ("Wed, 01 Jul 2015 11:00:00", None, "07-02 12:00"),
        ("Wed, 01 Jul 2015 11:00:00 AKDT", None, "07-02 12:00"),
        ("2015-07-01 11:00:00", None, "07-02 12:00"),
        ("2015-07-01 11:00:00", "America/Chicago", "07-01 12:00"),
        ("Wed, 01 Jul 2015 00:00:00 -0400", None, "07-01 23:59:59.999999"),
        ("yesterday", None, "07-02 12:00"),
    ],
)
def test_a_stamp_in_doubt_never_makes_an_item_known_early(feed, tmp_path, stamp, timezone, known_at):
    feed.body = f"<rss><channel><item><title>News</title><pubDate>{stamp}</pubDate></item></channel></rss>".encode()
    source = source_in(tmp_path, headlines=[{"feed": feed.url, "timezone": timezone}])
    source.collect()
    assert rows_of(source).rows() == [("News", new_york(known_at))]


@pytest.mark.parametrize(("preset", "host"), [("reuters", "news.google.com"), ("bloomberg", "feeds.bloomberg.com")])
def test_a_preset_names_its_feed_and_titles_lose_the_publisher(feed, tmp_path, monkeypatch, preset, host):
    send = httpx.HTTPTransport.handle_request

    def to_the_fake(transport, request):
        request.url = httpx.URL(feed.url)
        return send(transport, request)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", to_the_fake)
    monkeypatch.setenv("no_proxy", "*")
    feed.body = b"""<rss version="2.0"><channel><item><title>S&amp;P 500 falls - again - Reuters</title>
        <source url="https://example.com">Reuters</source></item></channel></rss>"""
    source = source_in(tmp_path, headlines=[{"feed": preset}])
    source.collect()
    assert (source.label, feed.requests[0].headers["Host"]) == (preset, host)
    assert rows_of(source)["text"].to_list() == ["S&P 500 falls - again"]


@pytest.mark.parametrize(
    ("how", "reason", "requests"),
    [
        ("empty", "no headlines", 1),
        (b"<html><body>Are you a robot?</body></html>", "no headlines", 1),
        (b" " * 10_000_001, "over 10,000,000 bytes", 1),
        (404, "answered 404", 1),
        (503, "answered 503", 3),
        ("cut", "no answer", 3),
        ("hang", "ReadTimeout", 3),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_failure_is_recorded_and_leaves_the_data_alone(feed, source, clock, caplog, how, reason, requests):
    caplog.set_level(logging.DEBUG)
    source.collect()
    stored = files_of(source)
    clock("07-02 12:05")
    if isinstance(how, bytes):
        feed.body = how
    else:
        feed.fail(how)
    with pytest.raises(EventcastError, match=reason) as failure:
        source.collect()
    failed = status(source.folder)
    assert reason in failed.error
    assert (failed.collected_at, files_of(source)) == (new_york("07-02 12:00"), stored)
    assert len(feed.requests) == 1 + requests
    assert "hush" not in f"{failure.value} {failed} {source.label} {source.folder.name} {caplog.text}"


def test_an_answer_that_trickles_in_is_given_up(source):
    with (
        mock.patch.object(web, "monotonic", side_effect=range(0, 600, 100)),
        pytest.raises(EventcastError, match="too slowly"),
    ):
        source.collect()


def test_a_full_disk_leaves_the_files_whole_and_the_next_poll_catches_up(feed, source, clock):
    source.collect()
    clock("07-02 12:05")
    feed.publish("Fresh", new_york("07-02 12:01"))
    with (
        mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")),
        pytest.raises(EventcastError, match="No space"),
    ):
        source.collect()
    assert rows_of(source).height == 1
    assert source.collect() == 1


def test_collectors_take_turns_and_do_not_wait_for_ever(source, monkeypatch):
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(lambda _: source.collect(), range(3))) == [0, 0, 1]
    monkeypatch.setattr(interface, "LOCK_WAIT_SECONDS", 0)
    with FileLock(source.folder / ".lock"), pytest.raises(EventcastError, match="another process"):
        source.collect()


def test_feeds_on_one_host_have_their_own_folders(tmp_path):
    urls = ["https://me:hush@example.com/markets", "https://me:hush@example.com/tech"]
    markets, tech = (folder_of(tmp_path, "headlines", HeadlineSource(feed=url)) for url in urls)
    assert markets != tech
    assert markets.parent == tmp_path / "collected/headlines"
    assert markets.name.startswith("example.com-")
    assert status(markets).collected_at is None


def test_a_feed_is_a_preset_or_a_web_address():
    with pytest.raises(ValidationError, match="bloomberg, reuters"):
        HeadlineSource(feed="bloomburg")


def test_listing_the_sources_loads_no_client():
    code = "import sys, eventcast.assets.ingest.live.sources; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"dagster", "yfinance", "tweepy", "httpx"} & set(loaded.split())
