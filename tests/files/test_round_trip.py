"""Generated tables, saved in the ways that people save them, come back as they were."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import polars as pl
import pyarrow
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files.reading import read_whole

seeded = settings(derandomize=True, max_examples=80, deadline=None, database=None)


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("table.csv", data)
    return buffer.getvalue()


PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".zip": zipped}
PACKERS[".zst"] = lambda data: pyarrow.compress(data, "zstd", asbytes=True)


def save(draw, folder, header, rows):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    order = draw(st.permutations(range(len(header))))
    header = list(map(pick(str.lower, str.upper, str.title), header))
    header, *rows = ([row[index] for index in order] for row in [header, *rows])
    form = pick("csv", "csv", "csv", "jsonl", "json", "parquet", "xlsx")
    path, text = folder / f"table.{form}", io.StringIO()
    sheet = [*pick([], [["My export"], []], [["Source:", "a vendor"]]), header, *rows, *pick([], [["", ""]])]
    objects = [dict(zip(header, row, strict=True)) for row in rows]
    if form == "parquet":
        pl.DataFrame(objects).write_parquet(path)
        return path
    if form == "xlsx":
        with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
            page = book.add_worksheet()
            for number, row in enumerate(sheet):
                page.write_row(number, 0, row)
        return path
    if form == "csv":
        style = {"delimiter": pick(*",;\t|"), "quoting": pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)}
        csv.writer(text, lineterminator=pick("\n", "\r\n"), **style).writerows(sheet)
    elif form == "json":
        by_column = {name: dict(enumerate(item[name] for item in objects)) for name in header}
        json.dump(pick(objects, {"data": objects}, by_column), text, indent=pick(None, 0, 2))
    else:
        text.writelines(json.dumps(item, ensure_ascii=False) + "\n" for item in objects)
    suffix = pick("", "", *PACKERS)
    path = folder / (path.name + suffix)
    path.write_bytes(PACKERS[suffix](text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))))
    return path


words = st.lists(st.text('abcXY019,;|"$%.-é€“”', min_size=1, max_size=8), min_size=2, max_size=6)
instants = st.datetimes(datetime(2001, 1, 1), datetime(2025, 1, 1), timezones=st.just(UTC))
SPELLINGS = ["%Y-%m-%d %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %H:%M:%S", "%a %d %b %Y, %I:%M:%S%p"]


@seeded
@given(st.data(), st.lists(st.tuples(instants, words), max_size=8), st.sampled_from(["headline", "tweet"]))
def test_texts_come_back(tmp_path_factory, data, records, name):
    zone = data.draw(st.sampled_from(["America/New_York", "Europe/London", "Asia/Kolkata", "UTC"]))
    spelling, offset = data.draw(st.sampled_from(SPELLINGS)), data.draw(st.sampled_from(["", "%z", " %z"]))
    gap = data.draw(st.sampled_from([" ", "\n", "  "]))
    records = [*records, (datetime(2013, 7, 16, 12, tzinfo=UTC), ["Settles", "it"])]
    records = [(instant.replace(second=7, microsecond=0), text) for instant, text in records]
    rows = [[f"{at.astimezone(ZoneInfo(zone)):{spelling}{offset}}", gap.join(text), "f"] for at, text in records]
    path = save(data.draw, tmp_path_factory.mktemp("texts"), ["date", name, "symbol"], rows)
    batch = read_whole(path, timezone=None if offset else zone)
    assert batch.rows.select("known_at", "text", "tickers").rows() == [
        (instant, " ".join(text), ["F"]) for instant, text in records
    ]
    assert batch.rejects.is_empty()


cents = st.integers(1, 500_000_000).map(lambda count: count / 100)
bars = st.dictionaries(st.dates(date(1990, 1, 1), date(2025, 1, 1)), st.tuples(cents, cents), max_size=8)


@seeded
@given(st.data(), bars)
def test_prices_come_back(tmp_path_factory, data, prices):
    spelling = data.draw(st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%y", "%B %d, %Y", "%Y%m%d"]))
    money = data.draw(st.sampled_from(["{:.2f}", "${:,.2f}", "{:,.2f} €"]))
    marks = str.maketrans(",.", data.draw(st.sampled_from([",.", ".,", "\u00a0,", "'."])))
    prices |= {date(2013, 7, 16): (1.5, 2.5)}
    rows = [[f"{day:{spelling}}", *(money.format(p).translate(marks) for p in bar)] for day, bar in prices.items()]
    batch = read_whole(save(data.draw, tmp_path_factory.mktemp("prices"), ["date", "open", "close"], rows))
    assert batch.rows.select("session", "open", "close").rows() == [(day, *bar) for day, bar in prices.items()]
    assert batch.rejects.is_empty()
