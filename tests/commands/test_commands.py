import csv
import io
import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

import eventcast
from eventcast.assets import demo
from eventcast.assets.study import Study
from tests.studies import END, START, cli

HOSTILE = ["=HYPERLINK(1) Norvane", "<script>alert(1)</script> Norvane", "Norvane'; -- café"]


def test_help_loads_no_heavy_library():
    code = "import sys, eventcast.cli; print({'torch', 'dagster', 'polars', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    assert "reproduce" in cli("--help").stdout


def test_events_answers_each_line_without_a_study(tmp_path):
    lines = cli("events", stdin="UPDATE 2-Kestrel Air sues Tolland Steel\r\n\n", cwd=tmp_path).stdout.splitlines()
    event = {"actor": "Kestrel Air", "action": "sues", "object": "Tolland Steel"}
    assert list(map(json.loads, lines)) == [{"events": [event]}, {"events": []}]


def test_embed_gives_the_vector_that_the_study_stored(finished):
    stored = finished.sql(
        "SELECT actor, action, object, vector FROM events JOIN event_embeddings ON id = event_id LIMIT 2"
    )
    done = cli("embed", "--study", finished.folder, stdin=stored.drop("vector").write_ndjson())
    np.testing.assert_allclose(list(map(json.loads, done.stdout.splitlines())), stored["vector"].to_list(), atol=1e-5)
    assert "Line 1 is not" in cli("embed", "--study", finished.folder, stdin="[1]").stderr


@pytest.mark.parametrize(
    "query", ["DROP TABLE ledger", "SELECT 1; DELETE FROM events", "COPY events TO 'x'", "FROM nope"]
)
def test_sql_refuses_what_is_not_a_reading_in_one_line(finished, query):
    done = cli("sql", query, "--study", finished.folder)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_sql_pivots_forecasts_to_a_column_a_target_but_copies_no_pivot_to_a_file(finished, tmp_path):
    pivot = "PIVOT forecasts ON ticker USING first(p_up) GROUP BY session"
    assert finished.sql(f"{pivot};").columns == ["session", "BRXL", "KSTR", "NRVN", "TLND"]
    with pytest.raises(eventcast.EventcastError):
        finished.sql(f"COPY ({pivot}) TO '{tmp_path / 'wide.csv'}'")
    assert list(tmp_path.iterdir()) == []


def test_hostile_headlines_stay_text_in_queries_and_spreadsheets(quick):
    pl.DataFrame({"published": "2012-11-30T12:00:00Z", "title": HOSTILE}).write_csv(quick.folder / "headlines-x.csv")
    quick.run()
    query = "SELECT text, -1 AS number FROM headlines WHERE source = 'headlines-x.csv' ORDER BY text"
    safe = [HOSTILE[1], f"'{HOSTILE[0]}", HOSTILE[2]]
    assert quick.sql(query)["text"].to_list() == sorted(HOSTILE)
    assert list(csv.reader(io.StringIO(cli("sql", query, "--study", quick.folder).stdout)))[1:] == [
        [text, "-1"] for text in safe
    ]
    [sheet] = eventcast.export(format="csv", tables=["headlines"], study=quick.folder)
    assert set(safe) <= set(pl.read_csv(sheet)["text"])


def test_export_writes_every_table_as_it_is(finished, tmp_path):
    assert cli("export", "--out", tmp_path, "--study", finished.folder).returncode == 0
    assert pl.read_parquet(tmp_path / "forecasts.parquet").equals(eventcast.table("forecasts", finished.folder))
    assert len(list(tmp_path.glob("*.parquet"))) == 16


def test_export_takes_a_lone_table_and_a_folder_in_the_home(finished, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert eventcast.export("~/out", tables="trades", study=finished.folder) == [tmp_path / "out/trades.parquet"]
    assert (tmp_path / "out/trades.parquet").is_file()


def test_inspect_prints_rows_and_says_what_it_took_and_rejected(tmp_path):
    (tmp_path / "news.csv").write_text("Zeit;Headline\n13.01.2020 08:00;Früh\nsoon;Spät\n", encoding="cp1252")
    done = cli("inspect", "news.csv", "--timezone", "Europe/Berlin", "--column", "date=1", cwd=tmp_path)
    [row] = csv.DictReader(io.StringIO(done.stdout))
    assert (row["text"], row["known_at"]) == ("Früh", "2020-01-13T07:00:00+00:00")
    assert "text from 'Headline'" in done.stderr
    assert "news.csv line 3" in done.stderr


def test_init_given_files_writes_a_study_that_runs(tmp_path):
    demo.generate(START, END).write(tmp_path / "my data")
    eventcast.init(tmp_path / "study", sorted((tmp_path / "my data").iterdir()))
    settings = Study.open(tmp_path / "study").settings
    assert (settings.start, settings.end, set(settings.targets)) == (START, END, set(demo.COMPANIES))
    assert eventcast.run(study=tmp_path / "study").report.exists()
    with pytest.raises(eventcast.EventcastError, match="exists already"):
        eventcast.init(tmp_path / "study")


def test_the_demo_leaves_a_folder_of_other_files_alone(quick):
    with pytest.raises(eventcast.EventcastError, match="holds other files"):
        eventcast.demo(study=quick.folder)
