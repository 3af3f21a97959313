import json
from pathlib import Path

import pytest

from eventcast.assets.ingest.files.reader import find
from eventcast.errors import EventcastError
from tests.files.reading import read_whole, utc

FORMATS = Path(__file__).parents[3] / "shared/data/formats"
EXPECTED = json.loads((FORMATS / "expected.json").read_text()) if FORMATS.exists() else {}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_folders_and_globs_give_data_files_only(tmp_path, monkeypatch):
    clutter = ["README.txt", ".hidden.csv", "~$b.xlsx", "plot.png", ".ipynb_checkpoints/a.csv"]
    write(tmp_path / "in [1]", dict.fromkeys(["b.xlsx", "a.CSV", "old/c.csv.gz", *clutter], ""))
    root = tmp_path / "in [1]"
    monkeypatch.setenv("HOME", str(root))
    everything = [root / "a.CSV", root / "b.xlsx", root / "old/c.csv.gz"]
    assert find("in [1]", tmp_path, None) == everything
    assert find("*", root, None) == find("**/*", root, None) == everything
    assert find("*.xlsx", root, None) == [root / "b.xlsx"]
    assert find("~/a.CSV", Path("elsewhere"), None) == [root / "a.CSV"]
    with pytest.raises(EventcastError, match=r"No data file matches .*\*\.tsv"):
        find("*.tsv", root, None)


def test_a_folder_of_articles_is_one_unit_dated_by_its_own_stamps(tmp_path):
    articles = {
        "20130120/a": "",
        "20130120/b": "-- Yen falls\n-- \n-- Sat Jan 19, 2013 11:24pm EST\n-- http://example.com\n\nBody",
        "20130121/c": "--\nSales rise -- a lot\n\n-- B y\n--\n2013-01-21T03:16:07Z\n\n-- http://example.com",
        ".DS_Store": "",
    }
    write(tmp_path / "news", articles)
    assert find(".", tmp_path, "headlines") == [tmp_path / "news"]
    batch = read_whole(tmp_path / "news")
    assert batch.rows.select("text", "known_at").rows() == [
        ("Yen falls", utc("2013-01-20 04:24")),
        ("Sales rise -- a lot", utc("2013-01-21 03:16:07")),
    ]
    assert batch.rejects.rows() == [(str(tmp_path / "news/20130120/a"), 1, "the file is empty")]


def test_an_article_in_another_encoding_is_rejected_until_the_setting_names_it(tmp_path):
    (tmp_path / "a").write_text("-- Nestlé rises\n-- \n-- 2013-01-21T03:16:07Z\n", encoding="cp1252")
    assert "the title is not utf-8" in read_whole(tmp_path).rejects["reason"].item()
    assert read_whole(tmp_path, encoding="cp1252").rows["text"].item() == "Nestlé rises"


def test_stocknet_gives_its_tweets_by_folder_or_its_prices(tmp_path):
    tweet = json.dumps({"created_at": "Thu Jan 02 15:45:02 +0000 2014", "id_str": "9", "text": "$AAPL $T"})
    files = ["tweet/raw/AAPL/2014-01-02", "tweet/raw/T/2014-01-02", "tweet/preprocessed/T/2014-01-02"]
    write(tmp_path, dict.fromkeys([*files, "price/raw/T.csv", "price/preprocessed/T.txt"], tweet))
    assert find(".", tmp_path, "prices") == [tmp_path / "price/raw/T.csv"]
    assert find(".", tmp_path, "tweets") == [tmp_path / "tweet/raw"]
    rows = read_whole(tmp_path / "tweet/raw").rows
    assert rows.select("id", "tickers").rows() == [("9", ["AAPL"]), ("9", ["T"])]


@pytest.mark.parametrize("name", EXPECTED)
def test_real_samples_read_as_expected(name):
    expected = EXPECTED[name]
    columns = {"date": 3, "text": 4} if name == "news_reuters.csv" else {}
    batch = read_whole(FORMATS / name, expected["kind"], timezone=expected["timezone"], columns=columns)
    assert (batch.rows.height, batch.rejects.height) == (expected["rows"], expected["rejected"])
    first = batch.rows.row(0, named=True)
    if expected["kind"] == "prices":
        first["date"] = str(first["session"])
    elif first["timed"]:
        first["time"] = f"{first['known_at']:%Y-%m-%dT%H:%M:%SZ}"
    else:
        first["date"] = str(batch.rows["known_at"].dt.convert_time_zone("America/New_York")[0].date())
    assert {key: first[key] for key in expected["first"]} == expected["first"]
