import gzip
import json
import zipfile
from datetime import date, time
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

from eventcast.assets.ingest.files import streams
from eventcast.assets.ingest.files.options import ReadOptions
from eventcast.assets.ingest.files.reader import read, read_table
from eventcast.errors import EventcastError
from tests.files.reading import read_text, read_whole, utc


@pytest.mark.parametrize("block", [45, 60, 95, 1000])
def test_lines_are_physical_and_every_record_is_accounted_for(tmp_path, monkeypatch, block):
    monkeypatch.setattr(streams, "BLOCK", block)
    batch = read_text(
        tmp_path,
        'My news,\n\nDate,Headline\n2020-01-02,"Two\nlines"\n,\n2020-01-03,One, too many\n'
        '2020-01-06,"Never closed\n2020-01-07,"Quoted, well"\n2020-01-08,"Mad Money" host\n2020-01-09,\n',
    )
    assert batch.rows.select("line", "text").rows() == [
        (4, "Two lines"),
        (8, '"Never closed'),
        (9, "Quoted, well"),
        (10, '"Mad Money" host'),
    ]
    assert batch.rejects.select("line", "reason").rows() == [
        (7, "3 fields where the table has 2"),
        (11, "no text"),
    ]


@pytest.mark.parametrize("block", [100, 137, 10_000])
def test_quotes_read_alike_wherever_a_block_ends(tmp_path, monkeypatch, block):
    monkeypatch.setattr(streams, "BLOCK", block)
    cells = {
        '"A ""long""\n\nstory;\n""told"""': 'A "long" story; "told"',
        ' "After; a space" ': "After; a space",
        'A 5" disk': 'A 5" disk',
        '"He said "no" twice"': 'He said "no" twice',
        '"He said \\"no\\""': 'He said "no"',
        'Blank cells follow;"";;': "Blank cells follow",
    }
    batch = read_text(tmp_path, "date;title\n" + "".join(f"2020-01-02;{cell}\n" for cell in cells) * 5)
    assert batch.rows["text"].to_list() == [*cells.values()] * 5
    assert batch.rows["line"].to_list() == [9 * n + line for n in range(5) for line in (2, 6, 7, 8, 9, 10)]
    assert batch.rejects.is_empty()


def test_articles_of_many_lines_do_not_hide_the_header(tmp_path):
    body = "One, two, three, four, five\n" * 300
    batch = read_text(tmp_path, "date,title,body\n" + f'2020-01-02,News,"{body}"\n' * 2)
    assert batch.rows.select("line", "text").rows() == [(2, "News"), (303, "News")]


def test_a_file_without_a_header_says_how_to_name_its_columns(tmp_path):
    text = "F,Ford,20200102,Sales rise\nF,Ford,20200103,Sales fall\n"
    with pytest.raises(EventcastError, match=r"3 '20200102', 4 'Sales rise'.*columns = \{"):
        read_text(tmp_path, text)
    rows = read_text(tmp_path, text, columns={"ticker": 1, "date": 3, "text": 4}).rows
    assert rows.select("text", "tickers").rows() == [("Sales rise", ["F"]), ("Sales fall", ["F"])]
    with pytest.raises(EventcastError, match="does not find"):
        read_text(tmp_path, text, columns={"date": 3, "text": 9})


@pytest.mark.parametrize(
    "columns", [{"date": "WANN", "text": "was"}, {"date": 1, "text": 3}, {"date": "wann", "text": 3}]
)
def test_named_columns_come_before_usual_names(tmp_path, columns):
    batch = read_text(tmp_path, "Wann,Title,Was\n2020-01-02,Dr,News\n", columns=columns)
    assert batch.rows["text"].to_list() == ["News"]
    assert batch.rejects.is_empty()


def test_row_numbers_missing_from_the_header_do_not_shift_the_columns(tmp_path):
    assert read_text(tmp_path, "title,date\n1,News,2020-01-02\n").rows["text"].item() == "News"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("date,title\n2020-01-02,News,More\n", "2 names in its header and 3 fields"),
        ("date,close,close\n2020-01-02,1,2\n", r"columns = \{close = 2\}"),
        ('[{"date": "2020-01-02",', "not valid JSON"),
        ("PAR1 cut short", "cannot be read"),
        ("PK\x03\x04 cut short", "cannot be read"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused(tmp_path, text, message):
    with pytest.raises(EventcastError, match=message):
        read_text(tmp_path, text)


def test_a_header_alone_gives_no_rows(tmp_path):
    assert read_text(tmp_path, "date,close\n").rows.is_empty()
    pl.DataFrame(schema={"known_at": pl.Datetime("us", "UTC"), "text": pl.String}).write_parquet(tmp_path / "a")
    assert read_whole(tmp_path / "a").rows.is_empty()


def test_one_column_per_headline_gives_a_row_for_each(tmp_path):
    text = 'Date,Label,Top1,Top2\n2020-01-02,1,b\'Ford\\\'s up\',"b""It\'s down"""\n2020-01-03,0,Flat,\n'
    assert read_text(tmp_path, text).rows["text"].to_list() == ["Ford's up", "It's down", "Flat"]


def test_a_python_bytes_literal_is_decoded(tmp_path):
    rows = read_text(tmp_path, f"date,title\n2020-01-02,{'Cafés'.encode() + bytes([10, 92, 110])}\n").rows
    assert rows["text"].item() == "Cafés \\n"


def test_a_german_export_is_read(tmp_path):
    text = 'sep=;\r\nDatum;Symbol;Eröffnung;Schlusskurs\r\n16.07.2013;="007";1.234,50;1.238,20\r\n'
    rows = read_text(tmp_path, text).rows
    assert rows.select("session", "ticker", "open", "close").rows() == [(date(2013, 7, 16), "007", 1234.5, 1238.2)]


def test_text_is_plain(tmp_path):
    cells = ["S&amp;P <b>up</b>", "AT&T &notes P<E", "'=1+1", "Cafe\u0301\u00a0 now\x00", "<script>"]
    rows = read_text(tmp_path, "date,title\n" + "".join(f"2020-01-02,{cell}\n" for cell in cells)).rows
    assert rows["text"].to_list() == ["S&P up", "AT&T &notes P<E", "=1+1", "Café now", "<script>"]


def test_tickers_come_from_the_column_and_then_from_cashtags(tmp_path):
    cells = ["t;F", "['BRK.B' 'F']", "NASDAQ:\uff21APL", "IBM US Equity", "nan"]
    text = "date,tweet,symbols\n" + "".join(f"2020-01-02,$ge $5 US$X $GE $brk.a.,{cell}\n" for cell in cells)
    listed = [["T", "F"], ["BRK.B", "F"], ["AAPL"], ["IBM"]]
    assert read_text(tmp_path, text).rows["tickers"].to_list() == [*listed, ["GE", "BRK.A"]]
    assert read_text(tmp_path, text, "headlines").rows["tickers"].to_list() == [*listed, []]


def test_an_id_that_a_spreadsheet_rounded_is_dropped(tmp_path):
    text = "id,date,tweet\n1.38758E+18,2020-01-02,A\n1387575526159290369,2020-01-02,B\n"
    assert read_text(tmp_path, text).rows["id"].to_list() == [None, "1387575526159290369"]


def test_x_pages_give_their_tweets_in_full(tmp_path):
    tweet = {"id": "1", "created_at": "2021-04-29T01:12:40.000Z", "text": "Cut \ud83d"}
    long = tweet | {"id": "2", "note_tweet": {"text": "Whole"}}
    pages = [{"data": [tweet, long], "includes": {"tweets": [tweet]}}, {"meta": {"result_count": 0}}]
    batch = read_text(tmp_path, "".join(json.dumps(page) + "\n" for page in pages) + '{"data": [', name="x.jsonl")
    assert batch.rows.select("line", "id", "text").rows() == [(1, "1", "Cut"), (1, "2", "Whole")]
    assert batch.rejects.select("line", "reason").rows() == [(3, "not valid JSON")]


def test_stored_tweets_and_their_export_read_as_they_were(tmp_path):
    known_at = [utc("2020-01-02 13:00"), utc("2020-01-03 04:59:59.999999")]
    stored = pl.DataFrame({"id": ["7", "8"], "text": "A", "tickers": [["F", "T"], []], "known_at": known_at})
    stored.write_parquet(tmp_path / "a [1].parquet")
    listed = pl.col("tickers").list.join(" ")
    stored.with_columns(listed, session=date(2020, 1, 3)).write_csv(tmp_path / "export.csv")
    for path in tmp_path.iterdir():
        rows = read_whole(path, "tweets").rows
        assert rows.select(stored.columns).equals(stored)
        assert rows["timed"].to_list() == [True, False]


def test_a_workbook_gives_its_one_table_with_sheet_rows(tmp_path):
    def write(*tables):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "dd/mm/yy hh:mm"}) as book:
            book.add_worksheet("Notes").write("A1", "About this file")
            book.add_worksheet("Empty")
            for name in tables:
                sheet = book.add_worksheet(name)
                sheet.write_row("B3", ["Date", "Time", "Headline"])
                sheet.write_row("B5", [date(2020, 1, 2), time(8, 30), name])
        return tmp_path / "a.xlsx"

    rows = read_whole(write("F"), timezone="UTC").rows
    assert rows.select("line", "known_at").row(0) == (5, utc("2020-01-02 08:30"))
    with pytest.raises(EventcastError, match='sheet = "F"'):
        read_whole(write("F", "T"))
    assert read_whole(write("F", "T"), sheet="T", timezone="UTC").rows["text"].item() == "T"


def test_an_xls_workbook_gives_its_dates_times_and_whole_numbers():
    path = Path(__file__).with_name("news.xls")  # a title, then in row 4: 02/01/20, 08:30, Nestlé rises, 1,234.57
    rows = read_whole(path, timezone="UTC").rows
    assert rows.select("line", "known_at", "text").rows() == [(4, utc("2020-01-02 08:30"), "Nestlé rises")]
    assert read_whole(path, "prices").rows["close"].item() == 1234.567


def test_an_ods_workbook_gives_its_dates_and_times(tmp_path):
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    typed = '<table:table-cell office:value-type="{0}" office:{0}-value="{1}"/>'
    rows = [
        "".join(map(text.format, ["Date", "Time", "Headline"])),
        typed.format("date", "2020-01-02") + typed.format("time", "PT08H30M00S") + text.format("Nestlé rises"),
    ]
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<table:table table:name="News">{table}</table:table>')
    read = read_whole(tmp_path / "a.ods", timezone="UTC").rows
    assert read.select("line", "known_at", "text").rows() == [(2, utc("2020-01-02 08:30"), "Nestlé rises")]


@pytest.mark.parametrize(
    "text",
    [
        "DATE,STORY\n2020-01-02,Ford sales rise 5%\n",
        "DATE,ID,SCORE,URL\n2020-01-02,1,0.5,https://example.com/1\n",
        "date,first,last\n2020-01-02,Sales rise,Sales fall\n",
    ],
)
def test_headlines_under_an_unknown_name_are_not_taken_for_prices(tmp_path, text):
    with pytest.raises(EventcastError, match="no header names a date and a text"):
        read_text(tmp_path, text)


def test_the_reading_names_its_kind_and_columns(tmp_path):
    (tmp_path / "a.csv").write_text("Date, Close/Last, Volume\n2020-01-02, $1, 5\n")
    reading = read(tmp_path / "a.csv", None, ReadOptions())
    assert (reading.kind, reading.columns) == ("prices", {"date": "Date", "close": "Close/Last"})


def test_a_small_table_is_read_as_text(tmp_path):
    (tmp_path / "a.csv").write_bytes("Companies;\r\nTicker; Names\r\nT;AT&T|Bell\r\n007;Nestlé\r\n".encode("cp1252"))
    assert read_table(tmp_path / "a.csv").to_dict(as_series=False) == {
        "ticker": ["T", "007"],
        "names": ["AT&T|Bell", "Nestlé"],
    }


def test_a_change_of_encoding_deep_in_a_file_is_refused_with_the_setting(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "MB", 10)
    (tmp_path / "a.csv").write_bytes(b"date,title\n" + b"2020-01-02,News\n" * 20 + b"2020-01-02,Caf\xe9\n")
    with pytest.raises(EventcastError, match=r'after line 21\..*encoding = "cp1252"'):
        read_whole(tmp_path / "a.csv")
    assert read_whole(tmp_path / "a.csv", encoding="cp1252").rows["text"][-1] == "Café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("damaged", [b"Caf\xc3", b"C\xfff\xc3\xa9"])
def test_one_bad_byte_in_a_file_set_to_utf8_is_refused_with_its_line(tmp_path, encoding, damaged):
    (tmp_path / "a.csv").write_bytes("date,title\n2020-01-02,Nestlé\n2020-01-02,".encode(encoding) + damaged + b"\n")
    with pytest.raises(EventcastError, match="is not utf-8 after line 2"):
        read_whole(tmp_path / "a.csv", encoding="utf-8")


def test_an_encoding_that_is_only_presumed_is_said_aloud(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("date,title\n2020-01-02,Škoda má čistý zisk\n", encoding="cp1250")
    assert read_whole(tmp_path / "a.csv", encoding="cp1250").rows["text"].item() == "Škoda má čistý zisk"
    assert not capsys.readouterr().err
    read_whole(tmp_path / "a.csv")
    assert "read as cp1252" in capsys.readouterr().err


def test_sizes_past_the_limits_are_refused(tmp_path, monkeypatch):
    long = read_text(tmp_path, f"date,title\n2020-01-02,{'x' * 2000}\n2020-01-02,{'x' * 2001}\n")
    assert long.rejects.select("line", "reason").rows() == [(3, "text over 2,000 characters")]
    with pytest.raises(EventcastError, match="line 2 is over the limit of 16 MB"):
        read_text(tmp_path, "date,title\n" + "x" * (17 << 20))
    monkeypatch.setattr(streams, "ALWAYS_UNPACKED", 1 << 20)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"\n" * (2 << 20)))
    with pytest.raises(EventcastError, match="unpacks to over 1 MB"):
        read_whole(tmp_path / "a.csv.gz")


def test_a_broken_or_crowded_archive_is_refused(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"date,title\n2020-01-02,News\n")[:-9])
    with pytest.raises(EventcastError, match=r"a\.csv\.gz cannot be read"):
        read_whole(tmp_path / "a.csv.gz")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "")
        archive.writestr("b.csv", "")
    with pytest.raises(EventcastError, match="Unpack it first"):
        read_whole(tmp_path / "a.zip")
