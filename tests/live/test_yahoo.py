from datetime import date, timedelta

import pytest

from eventcast.assets.ingest.live.folders import status
from eventcast.errors import EventcastError
from tests.live.servers import FakeYahoo
from tests.live.study import files_of, new_york, rows_of, source_in

DAYS = [date(2015, 5, 26) + timedelta(n) for n in range(46)]
SESSIONS = [day for day in DAYS if day.weekday() < 5 and day != date(2015, 7, 3)]
BAR = (100.0, 103.0, 99.0, 101.0, 101.0)


@pytest.fixture
def yahoo(clock):
    with FakeYahoo() as fake:
        fake.bars = {ticker: dict.fromkeys(SESSIONS, BAR) for ticker in ("AAPL", "^GSPC")}
        yield fake


def prices_in(root, **settings):
    return source_in(root, prices=[{"source": "yahoo"}], **settings)


def test_history_runs_from_a_month_before_start_and_lacks_the_unfinished_bar(yahoo, tmp_path):
    source = prices_in(tmp_path, targets=["^GSPC"])
    assert source.collect() == 23  # June's 22 sessions and 1 July
    rows = rows_of(source)
    assert rows.columns == ["session", "ticker", "open", "high", "low", "close", "adj_close"]
    assert (rows.row(0), rows["session"][-1]) == ((date(2015, 6, 1), "^GSPC", *BAR), date(2015, 7, 1))
    assert source.estimate() is None


def test_nothing_is_asked_until_another_session_has_closed_and_settled(yahoo, clock, tmp_path):
    source = prices_in(tmp_path)
    for now, added in [("07-02 12:00", 23), ("07-02 16:05", 0), ("07-02 17:00", 1), ("07-06 09:01", 0)]:
        clock(now)
        yahoo.requests.clear()
        assert (source.collect(), bool(yahoo.requests)) == (added, added > 0)
        assert status(source.folder).collected_at == new_york(now)


def test_a_finished_study_is_fetched_once(yahoo, clock, tmp_path):
    source = prices_in(tmp_path, end="2015-07-04")
    clock("07-08 09:00")
    assert source.collect() == 24
    clock("12-01 09:00")
    yahoo.requests.clear()
    assert (source.collect(), yahoo.requests) == (0, [])


def test_an_earlier_start_fetches_the_earlier_days(yahoo, tmp_path):
    prices_in(tmp_path).collect()
    assert prices_in(tmp_path, start="2015-06-01").collect() == 4


def test_a_dividend_between_two_fetches_adjusts_the_whole_history(yahoo, clock, tmp_path):
    source = prices_in(tmp_path)
    source.collect()
    clock("07-06 09:01")
    yahoo.pay_dividend("AAPL", date(2015, 7, 2), 1.01)
    assert source.collect() == 1
    assert rows_of(source)["adj_close"].to_list() == pytest.approx([99.99] * 23 + [101])


@pytest.mark.parametrize("how", ["empty", "cut", 429, 500, "hang", "truncated"])
def test_a_failure_is_recorded_loses_nothing_and_passes(yahoo, clock, tmp_path, how):
    source = prices_in(tmp_path)
    source.collect()
    stored, whole = files_of(source), yahoo.bars["AAPL"]
    clock("07-06 09:01")
    if how == "truncated":
        yahoo.bars["AAPL"] = dict.fromkeys(SESSIONS[10:], BAR)
    else:
        yahoo.fail(how)
    with pytest.raises(EventcastError, match=r"^yahoo: "):
        source.collect()
    assert files_of(source) == stored
    assert sum(yahoo.waits) <= 6
    failed = status(source.folder)
    assert failed.error
    assert failed.collected_at == new_york("07-02 12:00")

    yahoo.mend()
    yahoo.bars["AAPL"] = whole
    assert source.collect() == 1
    assert status(source.folder).error is None


def test_a_failed_first_fetch_is_not_remembered(yahoo, tmp_path):
    yahoo.bars["NEW"] = yahoo.bars["AAPL"]  # no other test has made yfinance note its time zone
    source = prices_in(tmp_path, targets=["NEW"])
    yahoo.fail(500)
    with pytest.raises(EventcastError):
        source.collect()
    yahoo.mend()
    assert source.collect() == 23


def test_the_page_that_yahoo_shows_when_it_is_down_blames_no_ticker(yahoo, clock, tmp_path, monkeypatch):
    source = prices_in(tmp_path, targets=["AAPL", "^GSPC"])
    source.collect()
    clock("07-06 09:01")
    monkeypatch.setattr(yahoo, "answer", lambda request, empty: (200, b"Will be right back..."))
    yahoo.requests.clear()
    with pytest.raises(EventcastError, match=r"^yahoo: no answer"):
        source.collect()
    assert [request.path[-4:] for request in yahoo.requests if "/chart/" in request.path] == ["AAPL"] * 3


def test_a_bad_ticker_does_not_stop_the_others(yahoo, tmp_path):
    source = prices_in(tmp_path, targets=["APPL", "AAPL"])
    with pytest.raises(EventcastError, match=r"^yahoo: APPL: no prices"):
        source.collect()
    assert rows_of(source)["ticker"].to_list() == ["AAPL"] * 23


def test_a_last_bar_without_prices_is_a_failure_until_they_come(yahoo, tmp_path):
    source = prices_in(tmp_path)
    yahoo.bars["AAPL"][date(2015, 7, 1)] = (100.0, 103.0, 99.0, None, None)
    with pytest.raises(EventcastError, match="no price for 2015-07-01"):
        source.collect()
    assert rows_of(source)["session"][-1] == date(2015, 6, 30)
    yahoo.bars["AAPL"][date(2015, 7, 1)] = BAR
    assert source.collect() == 1
