import logging
import socket
import traceback
from datetime import timedelta
from unittest import mock

import pytest

from eventcast.errors import EventcastError
from tests.live.servers import FakeX
from tests.live.study import files_of, new_york, rows_of, source_in


@pytest.fixture
def x(clock):
    with FakeX() as fake:
        yield fake


def tweets_in(root, archive=False, spend_cap=5, **settings):
    return source_in(root, tweets=[{"source": "x", "archive": archive, "spend_cap": spend_cap}], **settings)


def chatter(x, count, since="07-01 10:00", apart=timedelta(seconds=1 / 3)):
    for number in range(count):
        x.post(f"$AAPL {number}", new_york(since) + number * apart)


def test_posts_are_stored_whole_with_all_their_tickers(x, tmp_path):
    long = "so " * 100 + "buy $AAPL"
    x.post("$brk.b & $IBM <3", new_york("06-30 10:00"))
    x.post(long, new_york("07-01 10:00"))
    x.post("$IBM alone", new_york("07-01 11:00"))
    x.post("$AAPL before the study", new_york("06-26 08:59"))
    source = tweets_in(tmp_path, targets=["AAPL", "BRK-B", "^GSPC"])
    assert source.collect() == 2
    assert rows_of(source).to_dicts() == [
        {
            "id": "1",
            "text": "$brk.b & $IBM <3",
            "known_at": new_york("06-30 10:00"),
            "tickers": ["BRK-B", "IBM"],
        },
        {"id": "2", "text": long, "known_at": new_york("07-01 10:00"), "tickers": ["AAPL"]},
    ]
    assert sorted(path.name for path in files_of(source)) == ["2015-06.parquet", "2015-07.parquet"]


def test_each_collection_buys_only_what_is_new(x, clock, tmp_path):
    chatter(x, 250)
    x.post("$AAPL too fresh to be searched", new_york("07-02 11:59:55"))
    source = tweets_in(tmp_path)
    assert source.collect() == 250
    clock("07-02 12:05")
    assert source.collect() == 1
    stored = files_of(source)
    clock("07-02 12:10")
    assert (source.collect(), files_of(source)) == (0, stored)
    assert sorted(x.billed) == list(range(1, 252))


@pytest.mark.parametrize("how", [429, 503, "hang"])
def test_paging_resumes_after_a_lasting_failure_and_buys_nothing_twice(x, clock, tmp_path, how):
    chatter(x, 250)
    source = tweets_in(tmp_path)
    x.fail(how, after=1)
    with pytest.raises(EventcastError, match=r"^x: .*Try again later"):
        source.collect()
    assert len(x.requests) <= 4
    assert sum(x.waits) <= 6
    x.mend()
    clock("07-03 12:00")  # the search's start is now too old for X
    assert source.collect() == 150
    assert sorted(x.billed) == list(range(1, 251))


def test_a_search_that_x_no_longer_resumes_starts_anew(x, tmp_path):
    chatter(x, 150, apart=timedelta(minutes=1))
    x.fail(400, after=1, times=1)
    with pytest.raises(EventcastError, match="400"):
        tweets_in(tmp_path).collect()
    assert tweets_in(tmp_path).collect() == 50
    assert "next_token" not in x.requests[-1].query
    assert len(x.billed) == 150


@pytest.mark.parametrize("how", ["empty", 429])
def test_paging_goes_on_past_empty_pages_and_brief_refusals(x, tmp_path, how):
    chatter(x, 150)
    x.fail(how, after=1, times=2)
    assert tweets_in(tmp_path).collect() == 150


def test_empty_pages_without_end_are_a_failure(x, tmp_path):
    x.fail("empty")
    with pytest.raises(EventcastError, match="50 pages in a row"):
        tweets_in(tmp_path).collect()


def test_the_cap_holds_across_runs_until_it_is_raised(x, clock, tmp_path):
    chatter(x, 300)
    for now in ("07-02 12:00", "07-02 13:00"):
        clock(now)
        with pytest.raises(EventcastError, match=r"spend_cap of \$0.58"):
            tweets_in(tmp_path, spend_cap=0.58).collect()
        assert len(x.billed) == 116
    assert tweets_in(tmp_path, spend_cap=2).collect() == 184
    assert len(x.billed) == 300


def test_the_cap_holds_when_answers_are_lost_or_the_process_dies(x, tmp_path):
    chatter(x, 300)
    source = tweets_in(tmp_path, spend_cap=1.2)
    x.fail("cut", times=1)
    with pytest.raises(EventcastError, match="no answer"):
        source.collect()
    with mock.patch("os.fsync", side_effect=[None, SystemExit]), pytest.raises(SystemExit):
        source.collect()  # dies while storing the page that it has paid for
    with pytest.raises(EventcastError, match="spend_cap"):
        source.collect()
    assert (len(x.billed), rows_of(source).height) == (240, 40)


def test_being_refused_or_offline_costs_nothing(x, tmp_path):
    chatter(x, 95)
    source = tweets_in(tmp_path, spend_cap=0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with (
            mock.patch.object(x, "url", f"http://127.0.0.1:{deaf.getsockname()[1]}"),
            pytest.raises(EventcastError, match="no connection"),
        ):
            source.collect()
    x.fail(429, times=2)
    assert source.collect() == 95


def test_the_archive_fills_what_the_recent_search_could_not_reach(x, tmp_path):
    chatter(x, 30, since="06-02 13:00", apart=timedelta(1))
    assert tweets_in(tmp_path, start="2015-06-01").collect() == 7
    assert tweets_in(tmp_path, start="2015-06-01", archive=True).collect() == 23
    assert (len(x.billed), x.requests[-1].path, x.waits) == (30, "/2/tweets/search/all", [1])


def test_a_finished_study_needs_the_archive_and_is_searched_once(x, clock, tmp_path):
    x.post("$AAPL at the last cutoff", new_york("07-01 09:00:00"))
    x.post("$AAPL after it", new_york("07-01 09:00:01"))
    clock("08-03 12:00")
    with pytest.raises(EventcastError, match="archive = true"):
        tweets_in(tmp_path, end="2015-07-01").collect()
    source = tweets_in(tmp_path, end="2015-07-01", archive=True)
    assert source.collect() == 1
    clock("08-04 12:00")
    assert (source.collect(), source.estimate(), len(x.requests)) == (0, None, 1)


def test_a_new_target_does_not_buy_shared_posts_again(x, tmp_path):
    x.post("$AAPL and $IBM", new_york("07-01 10:00"))
    x.post("$IBM alone", new_york("07-01 11:00"))
    tweets_in(tmp_path).collect()
    assert tweets_in(tmp_path, targets=["AAPL", "IBM"]).collect() == 1
    assert x.billed == [1, 2]


def test_many_targets_are_split_over_queries_that_fit(x, tmp_path):
    targets = [f"T{first}{second}" for first in "ABCDEFGHIJ" for second in "ABCDEFGHIJKLMNO"]
    for target in targets:
        x.post(f"${target}", new_york("07-01 10:00"))
    assert tweets_in(tmp_path, targets=targets).collect() == 150
    assert len(x.requests) == 3


def test_the_estimate_scales_one_count_to_the_whole_backfill(x, clock, tmp_path):
    chatter(x, 600, since="05-03 10:00", apart=timedelta(hours=2.4))  # ten a day
    clock("07-02 09:00:30")
    source = tweets_in(tmp_path, start="2015-05-05", archive=True)  # 59 days from the cutoff of 4 May
    assert source.estimate() == "X has about 590 posts, or $2.95, to collect; $4.99 of spend_cap is left."
    assert ([request.path for request in x.requests], x.billed) == (["/2/tweets/counts/all"], [])


@pytest.mark.parametrize("token", ["hush-hush", "hush\nhush", ""])
def test_a_bad_token_is_named_but_never_shown(x, tmp_path, monkeypatch, caplog, token):
    caplog.set_level(logging.DEBUG)
    source = tweets_in(tmp_path)
    with monkeypatch.context() as patch:
        patch.setenv("X_BEARER_TOKEN", token)
        assert "unknown number" in source.estimate()
        with pytest.raises(EventcastError, match="X_BEARER_TOKEN") as refusal:
            source.collect()
    files = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
    assert "hush" not in "".join([caplog.text, repr(source), *files, *traceback.format_exception(refusal.value)])
