import socket
from datetime import date

import pytest

import eventcast
from eventcast import EventcastError
from eventcast.assets.study import Study
from eventcast.dagster_project.ui import serve
from tests.studies import cli

MISTAKES = [
    ({"modles": ["eb_cnn"]}, "unknown key `modles`. Did you mean 'models'"),
    ({"training": {"epoch": 1}}, "unknown key `training.epoch`. Did you mean 'epochs'"),
    ({"prices": [{"pth": "x"}]}, r"unknown key `prices\[1\].pth`. Did you mean 'path'"),
    ({"prices": [{"path": "prices.csv", "seed": 1}]}, "Move `seed` above"),
    ({"threshold": 0.6}, "Move `threshold` to the table `trading`"),
    ({"timezone": "UTC"}, "Move `timezone` to the table `headlines` or `tweets` or `prices`"),
    ({"custom_models": {"mine": {"pth": "x"}}}, "unknown key `custom_models.mine.pth`. Did you mean 'path'"),
    ({"custom_models": {"mine": {"path": "mine.py"}}}, "the file and the class"),
    ({"start": "01/02/2012"}, "`start`: Write a date like"),
    ({"cutoff": "9am"}, "`cutoff`: Write a time like"),
    ({"cutoff": 9}, "write cutoff like"),
    ({"headlines": {"path": "headlines.csv"}}, r"heading like \[\[headlines"),
    ({"start": date.min}, "calendar cannot start on 0001-01-01"),
    ({"models": ["ebcnn"]}, "no model 'ebcnn'. Did you mean 'eb_cnn'"),
    ({"label": "open"}, "`label`: .*open_to_close"),
    ({"test_from": None}, "`test_from` is missing"),
    ({"test_from": date(2011, 1, 3)}, "test_from must come after start"),
    ({"test_from": date(2012, 1, 10)}, "Only 5 sessions"),
    ({"test_from": date(2013, 6, 3), "end": None}, "data ends before test_from"),
    ({"start": date(2031, 1, 2), "test_from": date(2032, 1, 2), "end": None}, "2031"),
    ({"cutoff": "09:30"}, "not before XNYS's open"),
    ({"exchange": "Narnia"}, "exchange 'Narnia'"),
    ({"targets": ["NRVM"]}, "No prices for the target NRVM.*'NRVN'"),
    ({"prices": [{"path": "price.csv"}]}, "price.csv"),
    ({"companies": "firms.csv"}, "no file .*firms.csv"),
    ({"models": ["ch_rnn"], "tweets": None}, r"ch_rnn reads tweets, and the study has no \[\[tweets\]\]"),
    ({"start": date(2014, 1, 2), "test_from": date(2014, 6, 2), "end": date(2014, 12, 1)}, "No prices"),
]


@pytest.mark.parametrize(("change", "message"), MISTAKES)
def test_a_wrong_setting_is_named_in_one_line(quick, change, message):
    with pytest.raises(EventcastError, match=message) as caught:
        quick.set(**change).run()
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("span", "message"),
    [
        (("March",), "not a date"),
        (("2012-05-02", "2012-05-01"), "runs backwards"),
        (("2020-01-01",), "run from 2012-01-03 to 2012-11-30"),
    ],
)
def test_a_wrong_range_is_refused(quick, span, message):
    with pytest.raises(EventcastError, match=message):
        quick.run(*span)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"format": "xlsx"}, "no format 'xlsx'"),
        ({"tables": ["forecasts", "trade"]}, "no table 'trade'"),
        ({"out": __file__}, "is a file"),
    ],
)
def test_a_wrong_export_writes_nothing(finished, tmp_path, arguments, message):
    with pytest.raises(EventcastError, match=message):
        eventcast.export(**{"out": tmp_path} | arguments, study=finished.folder)
    assert list(tmp_path.iterdir()) == []


def test_the_ui_refuses_a_port_that_is_taken(quick):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(EventcastError, match="in use"):
        serve(Study.open(quick.folder), taken.getsockname()[1])


def test_the_command_line_shows_no_traceback(tmp_path):
    done = cli("run", "--study", tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "eventcast init" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_settings_read_the_same_however_an_editor_saves_them(tmp_path, encoding):
    path = eventcast.init(tmp_path)
    path.write_text('title = "Actualités"\n' + path.read_text(), encoding=encoding, newline="\r\n")
    assert Study.open(tmp_path).settings.title == "Actualités"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("class Mine(", "mine.py:Mine: SyntaxError"),
        ("import numpy\n1 / 0", "mine.py:Mine line 2: ZeroDivisionError"),
        ("class Mine:\n __init__ = fit = lambda *_: None", "must return a dict of numeric arrays"),
    ],
)
def test_a_broken_model_of_ones_own_is_named_in_one_line(quick, code, message):
    (quick.folder / "mine.py").write_text(code)
    with pytest.raises(EventcastError, match=message):
        quick.set(models=["mine"], custom_models={"mine": {"path": "mine.py:Mine"}}).run()


def test_a_study_without_text_to_learn_from_is_refused(quick):
    quick.edit("headlines.csv", lambda rows: rows.tail(50))
    with pytest.raises(EventcastError, match="no headlines or tweets between start"):
        quick.set(tweets=None).run()


def test_changed_settings_ask_for_a_run_before_explaining(copied):
    copied.set(targets=["NRVN"], models=["eb_cnn", "word_list"])
    with pytest.raises(EventcastError, match="settings have changed"):
        eventcast.forecast("2012-10-15", copied.folder)
    assert "Not run yet" in eventcast.verdict(copied.folder)[1]
