from datetime import date, datetime

import polars as pl
import pyarrow
import pytest
from pyarrow.parquet import write_table
from pydantic import ValidationError

from eventcast.assets.ingest.files import table
from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.errors import EventcastError
from tests.files.reading import read_stamps, read_text, read_whole, utc

NEW_YORK = "America/New_York"
ZONED = [
    "2013-07-16T20:25:00Z",
    "2013-07-16t20:25:00.000z",
    "2013-07-16 16:25:00-04:00",
    "2013-07-16 16:25:00-04",
    "2013-07-17 01:55:00+0530",
    "2013-07-16 20:25:00 UTC",
    "2013-07-16 16:25:00 -0400 EDT",
    "2013-07-16 16:25 America/New_York",
    "2013-07-16T22:25:00+02:00[Europe/Paris]",
    "Tue Jul 16, 2013 4:25pm EDT",
    " 4:25  PM ET Tue, 16 July 2013",
    "July 16th, 2013 at 1:25 p.m. PT",
    "Jul. 16, 2013 4:25\u202fPM (ET)",
    "Jul 16, 2013 · 8:25 PM UTC",
    "Tue Jul 16 20:25:00 +0000 2013",
    "Tue, 16 Jul 2013 20:25:00 GMT",
    "Tue Jul 16 2013 16:25:00 GMT-0400 (Eastern Daylight Time)",
    "16.07.2013 22:25 CEST",
    "16/07/2013 22:25 GMT+2",
    "20130716T202500Z",
    "1374006300",
    "1374006300.0",
    "1374006300000",
    "1374006300000000000",
]
UNZONED = [
    "2013-07-16 16:25",
    "2013/7/16 16:25:00",
    "7/16/2013 4:25 PM",
    "7/16/13 16:25",
    "16-Jul-13 04:25PM",
    "Jul-16-13 04:25PM",
    "16/07/2013 16.25",
    "16/07/2013 16h25",
    "20130716162500",
    "20130716 1625",
    "41471.6840277778",
]
BARE = ["2013-07-16", "20130716", "20130716.0", "Tuesday, July 16, 2013", "16JUL2013", "2013-Jul-16", "41471"]
NOT_DATES = ["", "14 hours ago", "Yesterday 4:25 PM", "18-Jul", "July 2013", "2013", "16:25", "2013-07", "0"]
NOT_DATES += ["2013-02-30", "2013-07-16 25:00Z", "2013-07-16 16:25 XYZ", "Jul 16 2013 16:25 IST", "1.37E+12"]
NOT_DATES += ["2013-07-16 16:25 Mars/Olympus", "2013-07-16 13:25 AM", "2013-07-16 16:61Z", "0001-01-01"]


def misread(batch, stamps, expected):
    right = batch.rows.filter(pl.col("known_at") == utc(expected))["line"]
    return [stamp for line, stamp in enumerate(stamps, 2) if line not in right]


def test_stamps_with_a_zone_need_no_setting_and_ignore_it(tmp_path):
    for timezone in (None, "Asia/Tokyo"):
        assert misread(read_stamps(tmp_path, *ZONED, timezone=timezone), ZONED, "2013-07-16 20:25") == []


@pytest.mark.parametrize("stamp", UNZONED)
def test_a_time_without_a_zone_needs_the_setting(tmp_path, stamp):
    assert read_stamps(tmp_path, stamp, timezone=NEW_YORK).rows["known_at"].item() == utc("2013-07-16 20:25")
    with pytest.raises(EventcastError, match=r"line 2: .* no zone.*timezone ="):
        read_stamps(tmp_path, stamp)


def test_a_bare_date_is_the_end_of_that_day_in_the_sources_zone(tmp_path):
    batch = read_stamps(tmp_path, *BARE)
    assert misread(batch, BARE, "2013-07-17 03:59:59.999999") == []
    assert not batch.rows["timed"].any()
    assert misread(read_stamps(tmp_path, *BARE, timezone="UTC"), BARE, "2013-07-16 23:59:59.999999") == []


def test_what_is_not_a_whole_date_is_rejected_and_never_dated_today(tmp_path):
    batch = read_stamps(tmp_path, *NOT_DATES)
    assert batch.rows.is_empty()
    assert batch.rejects["line"].to_list() == list(range(2, len(NOT_DATES) + 2))
    assert "'14 hours ago' is relative" in batch.rejects["reason"][1]


@pytest.mark.parametrize(
    ("stamp", "zone", "expected"),
    [
        ("2013-01-15 12:05 AM", NEW_YORK, "2013-01-15 05:05"),
        ("2013-01-15 12:05 PM", NEW_YORK, "2013-01-15 17:05"),
        ("Jan 15, 2013 4pm ET", None, "2013-01-15 21:00"),
        ("2013-11-03 01:30", NEW_YORK, "2013-11-03 06:30"),  # the second 01:30 of that night
        ("2013-01-15 12:00 IST", "Asia/Kolkata", "2013-01-15 06:30"),
        ("2013-01-15 12:00 CST", "Asia/Shanghai", "2013-01-15 04:00"),
        ("2013-01-15 12:00 CST", None, "2013-01-15 18:00"),
        ("15-Jan-70 12:00Z", None, "1970-01-15 12:00"),
    ],
)
def test_clocks_and_zones_give_the_right_instant(tmp_path, stamp, zone, expected):
    assert read_stamps(tmp_path, stamp, timezone=zone).rows["known_at"].item() == utc(expected)


def test_a_time_that_the_clocks_skipped_is_rejected(tmp_path):
    assert "clocks skip" in read_stamps(tmp_path, "2013-03-10 02:30", timezone=NEW_YORK).rejects["reason"][0]


@pytest.mark.parametrize("midnight", ["00:00:00", "00:00:00 UTC", "05:00:00Z"])
def test_many_midnights_are_bare_dates(tmp_path, midnight):
    rows = read_stamps(tmp_path, *[f"2013-03-05 {midnight}"] * 3, *["2013-03-05 08:00Z"] * 7).rows
    assert rows["timed"].to_list() == [False] * 3 + [True] * 7
    assert rows["known_at"][0] == utc("2013-03-06 04:59:59.999999")


def test_a_rare_midnight_is_a_time(tmp_path):
    rows = read_stamps(tmp_path, *["2013-03-05 00:00Z"] * 2, *["2013-03-05 08:00Z"] * 98).rows
    assert rows.select("known_at", "timed").row(0) == (utc("2013-03-05 00:00"), True)


def test_the_last_row_settles_the_order_of_the_first_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "BATCH", 2)
    for last, month in (("13/02/2010", 2), ("02/13/2010", 1)):
        rows = read_stamps(tmp_path, *["01/02/2010"] * 3, last, timezone="UTC").rows
        assert rows["known_at"].dt.month().to_list() == [month] * 3 + [2]


@pytest.mark.parametrize(
    ("stamps", "options", "message"),
    [
        (["2010-01-20", "01/02/2010"], {}, r"line 3: '01/02/2010' could be .* day_first"),
        (["13/02/2010", "02/14/2010"], {}, r"line 2: .* is day first, but line 3"),
        (["01/02/2010", "01/13/2010"], {"day_first": True}, "line 3: .* contradicts day_first = true"),
        (["13-01-15", "13-01-16"], {}, "year_first"),
        ([*(f"2010-{day:02}-01" for day in range(4, 13)), "13/01/2010"], {}, "swapped their day and month"),
    ],
)
def test_an_order_in_doubt_is_refused_with_the_setting(tmp_path, stamps, options, message):
    with pytest.raises(EventcastError, match=message):
        read_stamps(tmp_path, *stamps, **options)


@pytest.mark.parametrize(
    ("options", "day"),
    [
        ({"day_first": True}, date(2012, 11, 10)),
        ({"day_first": False}, date(2012, 10, 11)),
        ({"year_first": True}, date(2010, 11, 12)),
    ],
)
def test_the_setting_decides_the_order(tmp_path, options, day):
    assert read_stamps(tmp_path, "10/11/12", timezone="UTC", **options).rows["known_at"][0].date() == day


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Date,Time", "2013-07-16,4:25 PM ET"),
        ("Date,Time (UTC)", "2013-07-16 00:00:00,20:25"),
        ("date,time,timezone", "2013-07-16,22:25:00,+0200"),
        ("date,published_utc", "2013-07-16,2013-07-16 20:25"),
        ("date,time", "2013-07-16 20:25Z,3 min read"),
    ],
)
def test_a_stamp_may_be_spread_over_columns_and_the_header(tmp_path, header, cells):
    assert read_text(tmp_path, f"{header},title\n{cells},News\n").rows["known_at"][0] == utc("2013-07-16 20:25")


def test_typed_stamps_follow_the_same_rules(tmp_path):
    naive = pl.DataFrame({"published": [datetime(2013, 7, 16, 16, 25), None, datetime(9999, 1, 1)], "title": "News"})
    naive.write_parquet(tmp_path / "naive.parquet")
    with pytest.raises(EventcastError, match="no zone"):
        read_whole(tmp_path / "naive.parquet")
    naive.with_columns(pl.col("published").dt.replace_time_zone(NEW_YORK)).write_parquet(tmp_path / "z.parquet")
    batch = read_whole(tmp_path / "z.parquet", timezone="UTC")
    assert batch.rows["known_at"].to_list() == [utc("2013-07-16 20:25")]
    assert batch.rejects["line"].to_list() == [2, 3]


def test_a_typed_stamp_may_have_a_fixed_offset(tmp_path):
    stamps = pyarrow.array([datetime.fromisoformat("2013-07-17 01:55+05:30")])
    write_table(pyarrow.table({"published": stamps, "title": ["News"]}), tmp_path / "a.parquet")
    assert read_whole(tmp_path / "a.parquet").rows["known_at"].item() == utc("2013-07-16 20:25")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"timezone": "america/new york"}, "America/New_York"),
        ({"timezone": "EST"}, "no summer time"),
        ({"columns": {"headline": 1}}, "not one of date"),
        ({"encoding": "ansi-ish"}, "not an encoding"),
    ],
)
def test_a_wrong_option_is_refused_with_a_right_one(options, message):
    with pytest.raises(ValidationError, match=message):
        ReadOptions(**options)
