from datetime import date, timedelta

import pytest

from eventcast.errors import EventcastError
from tests.files.reading import read_text

DAY = date(2020, 1, 2)


def closes(folder, *cells, **options):
    body = "".join(f"2020-01-{day:02};{cell}\n" for day, cell in enumerate(cells, 2))
    return read_text(folder, "Date;Close\n" + body, **options)


@pytest.mark.parametrize(
    "cells",
    [
        ("1,234", "$12.50"),
        ("1.234", "12,50 €"),
        ("1 234", "USD 12,5"),
        ("1'234.00", "1.25E+01"),
        ("R$ 1.234,00", "\uff11\uff12,5"),
    ],
)
def test_the_decimal_mark_is_settled_for_the_whole_file(tmp_path, cells):
    assert closes(tmp_path, *cells).rows["close"].to_list() == [1234, 12.5]


@pytest.mark.parametrize("cells", [("1,234", "1,240"), ("1.002", "998"), ("1.5", "1,5")])
def test_a_mark_in_doubt_is_refused_with_the_setting(tmp_path, cells):
    with pytest.raises(EventcastError, match=r"line 2: .*decimal_comma"):
        closes(tmp_path, *cells)


def test_the_setting_decides_the_mark(tmp_path):
    assert closes(tmp_path, "1,234", decimal_comma=True).rows["close"].item() == 1.234
    assert closes(tmp_path, "1,234", decimal_comma=False).rows["close"].item() == 1234


def test_unusable_closes_are_rejected(tmp_path):
    batch = closes(tmp_path, "1.5", "2.5", "null", "", "0", "-3", "2,5", "1.2K")
    assert batch.rows["close"].to_list() == [1.5, 2.5]
    assert batch.rejects["reason"].to_list() == [
        *["no close"] * 2,
        *["the close is not positive"] * 2,
        "close '2,5' is not a number",
        "close '1.2K' is not a number",
    ]


def test_rows_that_would_give_a_false_price_are_rejected(tmp_path):
    batch = read_text(
        tmp_path,
        "Date,Open,Close,Adj Close,Volume\n2020-01-02,0,101,50.5,7\n2020-01-03,100,102,,7\n"
        "2020-01-06,103,51.5,7\n2020-01-07,1,004,104,52,7\n2020-01-08,100,102,51,7\n",
    )
    assert batch.rows.select("open", "close", "adj_close").rows() == [(None, 101, 50.5), (100, 102, 51)]
    assert batch.rejects["reason"].to_list() == [
        "no adjusted close",
        "4 fields where the table has 5",
        "6 fields where the table has 5",
    ]


def test_a_raw_open_is_not_set_against_an_adjusted_close(tmp_path):
    rows = read_text(tmp_path, "Date,Open,Adj Close\n2020-01-02,100,50.5\n").rows
    assert rows.select("open", "close").row(0) == (None, 50.5)


@pytest.mark.parametrize(
    "text",
    [
        "Price,Close,Close,Open,Open\nTicker,F,TCS.NS,F,TCS.NS\nDate,,,,\n2020-01-02,2,4,1,3\n",
        "Price,Close,,Open,,\nTicker,F,TCS.NS,F,TCS.NS,\n2020-01-02,2,4,1,3,\n",
        "Ticker,F,F,TCS.NS,TCS.NS\nPrice,Open,Close,Open,Close\n2020-01-02 00:00:00-05:00,1,2,3,4\n",
        ",F.Open,F.Close,TCS.NS.Open,TCS.NS.Close\n2020-01-02,1,2,3,4\n",
        "Date,Close_F,Open_F,Close_TCS.NS,Open_TCS.NS,Close_V\n2020-01-02,2,1,4,3,\n",
        "<TICKER>,<DATE>,<TIME>,<OPEN>,<CLOSE>\nf,20200102,000000,1,2\ntcs.ns,20200102,000000,3,4\n",
        "Date,Symbol,Prev Close,Open,Last,Close\n2-Jan-2020,F,9,1,9,2\n2-Jan-2020,TCS.NS,9,3,9,4\n",
        "Date,Name,Price,\nDate,Name,Open,Close\n2020-01-02,F,1,2\n2020-01-02,TCS.NS,3,4\n",
        '{"results": [{"ticker": "F", "t": 1577941200000, "o": 1, "c": 2},'
        '{"ticker": "TCS.NS", "t": 1578013200000, "o": 3, "c": 4}]}',
    ],
)
def test_tickers_come_from_a_column_or_the_header(tmp_path, text):
    batch = read_text(tmp_path, text)
    expected = [(DAY, "F", 1, 2), (DAY, "TCS.NS", 3, 4)]
    assert batch.rows.select("session", "ticker", "open", "close").rows() == expected
    assert batch.rejects.is_empty()


def test_a_table_of_closes_has_a_column_per_ticker(tmp_path):
    batch = read_text(tmp_path, "Date,^GSPC,V\n2020-01-02,1,\n2020-01-03,,\n2020-01-06,2,3\n")
    assert batch.rows.select("ticker", "close").rows() == [("^GSPC", 1), ("^GSPC", 2), ("V", 3)]
    assert batch.rejects.select("line", "reason").rows() == [(3, "no close")]


def test_otherwise_the_ticker_is_the_setting_or_the_files_name(tmp_path):
    assert closes(tmp_path, "1", name="brk.b.CSV").rows["ticker"].item() == "BRK.B"
    assert closes(tmp_path, "1", name="HistoricalQuotes.csv", ticker="aapl").rows["ticker"].item() == "AAPL"


def test_prices_that_are_not_daily_are_refused(tmp_path):
    hourly = "".join(f"2020-01-02 {hour}:30,{hour}\n" for hour in range(9, 16))
    with pytest.raises(EventcastError, match="several closes a day"):
        read_text(tmp_path, "Datetime,Close\n" + hourly)
    weekly = "".join(f"{DAY + timedelta(weeks=week)},5\n" for week in range(30))
    with pytest.raises(EventcastError, match="weekly or monthly"):
        read_text(tmp_path, "Date,Close\n" + weekly)
