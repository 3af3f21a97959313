"""Splits stamps, however they are spelled, into a day, a clock and a zone, and guesses none of them.

Without their clocks, a million stamps have only a few thousand spellings, so only those reach Python.
"""

import re
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

import polars as pl

ORDERS = ("month_first", "day_first", "year_first")
PARTS = pl.Schema(dict.fromkeys(ORDERS, pl.Date) | {"clock": pl.Int64, "offset": pl.Int64, "zone": pl.String})
Readings = tuple[date | None, date | None, date | None]  # a day in each of ORDERS

YEARS = range(1800, 2200)  # others, such as 1 and 9999, stand for no date
SECOND = 1_000_000  # clocks and offsets are in microseconds
HOUR = 3600 * SECOND
HOURS_FROM_UTC = {"Z": 0, "UTC": 0, "GMT": 0, "UT": 0, "BST": 1, "CET": 1, "CEST": 2, "HKT": 8, "JST": 9}
HOURS_FROM_UTC |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
PLACES = {"ET": "America/New_York", "EASTERN": "America/New_York", "CT": "America/Chicago"}
PLACES |= {"MT": "America/Denver", "PT": "America/Los_Angeles"}
_OFFSET = r"(?:GMT|UTC)? ?[+-][0-9]{1,2}(?::?[0-9]{2})?"
_RESPELLINGS = {
    r"\s+(AT )?": " ",
    r"([+-][0-9]{2}:?[0-9]{2}) ?(\(.*\)|\[.*\]|[A-Z]{2,3}T$|UTC$)": "$1",  # a name that repeats the offset
    r"^([0-9]{8})[T ]?([0-9]{2})([0-9]{2})([0-9]{2})?(Z|[+-][0-9:]+)?$": "$1 $2:$3:0$4$5",
    r"(^| )([0-9]{1,2}) ?([AP]\.?M\b)": "$1$2:00$3",
    r"([0-9]{4} [0-9]{1,2})[.H]([0-9]{2})\b(?:\.([0-9]{2}))?": "$1:$2:0$3",
}
_CLOCK = r"[0-9]{1,2}:[0-5][0-9](?::0?[0-5]?[0-9](?:[.,][0-9]+)?)?"
_HOLE = "hhmm"  # stands where the clock was; the rest of a stamp is in capitals
_ISO = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?(Z|[+-][0-9]{2}:?[0-9]{2})?)?$"


def split(stamps: pl.Series, timezone: str | None) -> pl.DataFrame:
    """PARTS for each stamp. All are null for one that is not understood, and `clock` for a bare date."""
    if stamps.dtype == pl.Date:
        return _parts(stamps, pl.col("stamp"))
    if isinstance(stamps.dtype, pl.Datetime):
        wall = pl.col("stamp").dt.replace_time_zone(None)
        utc = pl.col("stamp").dt.convert_time_zone("UTC").dt.replace_time_zone(None)
        offset = (wall - utc).dt.total_microseconds() if stamps.dtype.time_zone else pl.lit(None)
        return _parts(stamps, wall, clock=wall.dt.time().cast(pl.Int64) // 1000, offset=offset)
    text = stamps.cast(pl.String).str.strip_chars()
    if not text.str.contains(_ISO).all():
        text = _respelled(text)
    return _split_text(text, timezone)


def _parts(stamps: pl.Series, day: pl.Expr, **known: pl.Expr) -> pl.DataFrame:
    day = pl.when(day.dt.year().is_between(YEARS[0], YEARS[-1])).then(day)
    columns = {name: pl.lit(None) for name in PARTS} | dict.fromkeys(ORDERS, day) | known
    return stamps.to_frame("stamp").with_columns(**columns).drop("stamp").cast(PARTS)


def _respelled(text: pl.Series) -> pl.Series:
    """Counts of days or seconds as ISO stamps, and every clock with colons."""
    stamp = pl.first().str.to_uppercase().str.strip_prefix("'").str.replace(r"^([0-9]{8})\.0$", "$1")
    compact = stamp.str.contains(r"^(19|20)[0-9]{2}[01][0-9][0-3][0-9]([0-9]{4}|[0-9]{6})?$")
    digits = pl.when(~compact & stamp.str.contains(r"^[0-9]+([.,][0-9]+)?$")).then(stamp)
    number = digits.str.replace(",", ".").cast(pl.Float64)
    unix = pl.coalesce(  # from 1980 to 2100, in seconds or a thousandth, millionth or billionth of one
        pl.when((number / unit).is_between(3.2e8, 4.1e9)).then(number * (SECOND / unit)) for unit in (1, 1e3, 1e6, 1e9)
    )
    serial = pl.when(number.is_between(20_000, 70_000)).then(((number - 25_569) * 86_400).round() * SECOND)
    unix, excel = (count.round().cast(pl.Int64).cast(pl.Datetime("us")) for count in (unix, serial))
    for spelling, usual in _RESPELLINGS.items():
        stamp = stamp.str.replace_all(spelling, re.sub(r"\$(\d)", r"${\1}", usual))
    counted = pl.coalesce(unix.dt.to_string("%F %T%.fZ"), excel.dt.to_string("%F %T"), stamp)
    return text.to_frame().lazy().select(counted).collect().to_series()


def _split_text(text: pl.Series, timezone: str | None) -> pl.DataFrame:
    found = pl.DataFrame({"digits": text.str.extract(_CLOCK, 0), "rest": text.str.replace(_CLOCK, _HOLE)})
    rests = found["rest"].drop_nulls().unique().to_list()
    schema = {"rest": pl.String, "half": pl.String} | {name: PARTS[name] for name in PARTS if name != "clock"}
    meanings = [(rest, *meaning) for rest in rests if (meaning := _around_clock(rest, timezone))]
    hour, minute, second, half = map(pl.col, ("field_0", "field_1", "field_2", "half"))
    twelve_hour = pl.when(hour <= 12).then(hour % 12 + 12 * (half == "P"))
    hour_of_day = pl.when(half.is_null() | (hour > 12) & (half == "P")).then(hour).otherwise(twelve_hour)
    clock = ((hour_of_day * 3600 + minute * 60 + second.fill_null(0)) * SECOND).round().cast(pl.Int64)
    digits = pl.col("digits").str.replace(",", ".", literal=True).str.splitn(":", 3).struct.unnest()
    return (
        found.lazy()
        .select("rest", digits)
        .cast({pl.selectors.starts_with("field"): pl.Float64})
        .join(pl.LazyFrame(meanings, schema, orient="row"), "rest", "left", maintain_order="left")
        .with_columns(clock=clock)
        .select(pl.when(hour.is_null() | (pl.col("clock") <= 24 * HOUR)).then(pl.col(PARTS.names())))
        .collect()
    )


@lru_cache(100_000)
def _around_clock(text: str, timezone: str | None) -> tuple[str | date | int | None, ...] | None:
    """The half of the day, the day in each of ORDERS, the offset and the place. None for an unknown zone."""
    found = _stamp_pattern(timezone).fullmatch(text)
    if not found:
        return None, *_readings(text), None, None
    zone = _zone(found["zone"], timezone) if found["zone"] else (None, None)
    if found["zone"] and zone == (None, None):
        return None
    return found["half"], *_readings(f"{found['before']} {found['after']}"), *zone


@cache
def _stamp_pattern(timezone: str | None) -> re.Pattern[str]:
    labels = "|".join(sorted([*HOURS_FROM_UTC, *_places(timezone)], key=len, reverse=True))
    return re.compile(
        rf"(?P<before>[^:]*?)[T :_]?{_HOLE} ?(?:(?P<half>[AP])\.? ?M\b\.?)?"
        rf" ?[(\[]?(?P<zone>{_OFFSET}|[A-Z]+/[A-Z_/]+|{labels})?\b[)\]]?(?P<after>.*)"
    )


def _readings(text: str) -> Readings:
    text = re.sub("[·|@•]", " ", text).strip(" ,-")
    numbers = re.fullmatch(r"(?:[A-Z]+\.?,? )?(\d{1,4})([-/. 年]+)(\d\d?)[-/. 月]+(\d{1,4})[.日]?", text)
    if numbers and (text[0].isdigit() or numbers[2] != " "):
        first, second, third = numbers.group(1, 3, 4)
        if len(first) == 4:
            return (_day(first, second, third),) * 3
        return _day(third, first, second), _day(third, second, first), _day(first, second, third)
    if re.fullmatch(r"\d{8}", text):
        return (_day(text[:4], text[4:6], text[6:]),) * 3
    return (_day_in_words(text),) * 3


def _day(year: str, month: str, day: str) -> date | None:
    full = int(year)
    if len(year) == 2:  # the latest such year that is not far in the future
        full += 2000 if 2000 + full <= date.today().year + 1 else 1900
    try:
        return date(full, int(month), int(day)) if full in YEARS and len(day) < 3 else None
    except ValueError:
        return None


def _day_in_words(text: str) -> date | None:
    from dateutil import parser

    if len(text) > 60 or not re.search("JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC", text):
        return None
    try:  # dateutil fills in whatever is missing, so a whole date is one that two defaults agree on
        one, other = (parser.parse(text, default=datetime(n, n, n), ignoretz=True) for n in (4, 8))
    except (ValueError, OverflowError):
        return None
    numbers = re.findall(r"\d+", text)
    if one != other or len(numbers) != 2 or one.hour:
        return None
    return _day(str(one.year) if str(one.year) in numbers else f"{one:%y}", str(one.month), str(one.day))


def _zone(label: str, timezone: str | None) -> tuple[int | None, str | None]:
    """The fixed offset that `label` means, or else the place."""
    if offset := re.search(r"([+-])(\d\d?):?(\d\d)?$", label):
        minutes = int(offset[2]) * 60 + int(offset[3] or 0)
        return (int(f"{offset[1]}{minutes}") * 60 * SECOND if minutes <= 14 * 60 else None), None
    if label in _places(timezone):
        return None, _places(timezone)[label]
    if label in HOURS_FROM_UTC:
        return HOURS_FROM_UTC[label] * HOUR, None
    return None, next((name for name in available_timezones() if name.upper() == label), None)


@cache
def _places(timezone: str | None) -> dict[str, str]:
    """Labels that mean a place. The source's own zone settles IST, and makes CST China's."""
    places = dict(PLACES)
    if timezone:
        for month in (1, 7):
            moment = datetime(2020, month, 1, tzinfo=ZoneInfo(timezone))
            label = moment.strftime("%Z")
            if label.isalpha() and moment.utcoffset() != timedelta(hours=HOURS_FROM_UTC.get(label, 99)):
                places[label] = timezone
    return places
