from datetime import UTC, date, datetime, time, timedelta

import polars as pl
import pytest
import time_machine
from hypothesis import given, settings
from hypothesis import strategies as st

from eventcast import EventcastError
from eventcast.assets import demo, graph
from eventcast.assets.calendar import exchange_calendar, now
from eventcast.assets.ingest.importer import import_files
from eventcast.assets.study import Study
from tests.studies import TinyStudy

SESSIONS = {
    "evening before a holiday weekend": ("2015-07-02T18:00:00-04:00", date(2015, 7, 6)),
    "13:45 UTC in winter": ("2013-01-15T13:45:00Z", date(2013, 1, 15)),
    "13:45 UTC in summer": ("2013-07-16T13:45:00Z", date(2013, 7, 17)),
    "exactly at the cutoff": ("2013-03-05T09:00:00-05:00", date(2013, 3, 5)),
    "a second after the cutoff": ("2013-03-05T09:00:01-05:00", date(2013, 3, 6)),
    "closed for a storm": ("2012-10-29T08:00:00-04:00", date(2012, 10, 31)),
    "a date without a time": ("2013-03-05", date(2013, 3, 6)),
}


def imported(folder, lines):
    study = TinyStudy.make(folder, demo.generate(date(2012, 1, 3), date(2012, 1, 9)), end=date(2015, 12, 31))
    study.set(headlines=[{"path": "headlines.csv", "timezone": "America/New_York"}], tweets=None)
    (folder / "headlines.csv").write_text("\n".join(["published,title", *lines]))
    import_files(Study.open(folder))
    graph.build(Study.open(folder), "raw_headlines")
    return study


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    repeats = [f"2014-05-0{day}T0{hour}:00:00-04:00,Same title" for day, hour in ((6, 8), (6, 7), (7, 8))]
    undated = [",No stamp", "14 hours ago,Relative stamp"]
    lines = [f"{stamp},{case}" for case, (stamp, _) in SESSIONS.items()]
    return imported(tmp_path_factory.mktemp("time"), lines + repeats + undated)


@pytest.mark.parametrize("case", SESSIONS)
def test_a_headline_belongs_to_the_first_cutoff_that_knew_it(study, case):
    assert study.sql(f"SELECT session FROM headlines WHERE text = '{case}'").item() == SESSIONS[case][1]


def test_a_title_counts_once_a_session_at_its_first_time(study):
    known = study.sql("SELECT known_at FROM headlines WHERE text = 'Same title' ORDER BY 1")["known_at"]
    assert known.to_list() == [datetime(2014, 5, 6, 11, tzinfo=UTC), datetime(2014, 5, 7, 12, tzinfo=UTC)]


def test_blank_and_relative_stamps_are_rejected_and_never_dated(study):
    assert study.sql("SELECT line FROM rejected_rows WHERE reason != '' ORDER BY 1")["line"].to_list() == [12, 13]
    assert study.sql("FROM source_texts WHERE text LIKE '% stamp'").is_empty()


def test_a_file_of_midnights_holds_dates_without_times(tmp_path):
    study = imported(tmp_path, [f"2013-03-0{day} 00:00:00,Title {day}" for day in (4, 5, 6)])
    assert study.sql("SELECT day(session) FROM headlines ORDER BY 1").to_series().to_list() == [5, 6, 7]


def test_many_rejected_rows_fail_the_run_until_they_are_mended(tmp_path):
    lines = ["2013-03-05T08:00:00Z,Fine"] * 20 + ["yesterday,Undated"] * 11
    with pytest.raises(EventcastError, match=r"headlines.csv: 11 of 31 rows .*line 22"):
        imported(tmp_path, lines)
    with pytest.raises(EventcastError, match="11 of 31"):
        import_files(Study.open(tmp_path))


@pytest.mark.parametrize(("exchange", "cutoff"), [("XNYS", time(9, 30)), ("XNYS", time(16)), ("XLON", time(9))])
def test_a_cutoff_at_or_after_the_open_is_refused(exchange, cutoff):
    with pytest.raises(EventcastError, match=r"not before .* open"):
        exchange_calendar(exchange, cutoff, date(2026, 1, 5))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.datetimes(datetime(2012, 1, 4), datetime(2020, 1, 1), timezones=st.just(UTC)))
def test_any_instant_falls_between_its_sessions_cutoff_and_the_one_before(instant):
    calendar = exchange_calendar("XNYS", time(9), date(2012, 1, 3))
    session = pl.DataFrame({"at": [instant]}).select(calendar.session_of(pl.col("at"))).item()
    assert calendar.times(calendar.before(session))["cutoff"] < instant <= calendar.times(session)["cutoff"]
    assert session - instant.date() < timedelta(6)


def test_a_long_lived_process_gets_a_calendar_that_reaches_its_day():
    for year in (2026, 2031):
        with time_machine.travel(datetime(year, 6, 3, tzinfo=UTC)):
            assert exchange_calendar("XNYS", time(9), date(2026, 1, 5)).current(now()) == date(year, 6, 3)
