"""A run does what is missing or stale, and nothing else."""

from datetime import date

import dagster as dg
import pytest

from eventcast import EventcastError
from eventcast.assets import graph
from eventcast.assets.study import Study
from eventcast.dagster_project.instance import open_instance
from eventcast.dagster_project.update import update
from tests.studies import END, START, TinyStudy

SCORING = ["explanations", "trades", "verdicts", "report"]


def stamps(study):
    return {row[:3]: row[3] for row in study.sql("FROM stamps").rows()}


def rebuilt(study):
    """The sessions of each asset that a run makes anew."""
    before, sessions = stamps(study), {}
    study.run()
    for asset, _, session in (key for key, stamp in stamps(study).items() if before.get(key) != stamp):
        sessions.setdefault(asset, set()).add(session)
    return sessions


def test_the_backfill_is_one_dagster_run_that_fills_every_partition(finished):
    study = Study.open(finished.folder)
    days = {str(day) for day in study.calendar.sessions(START, END)}
    with open_instance(study.dagster_home, None) as instance:
        assert [run.status for run in instance.get_runs()] == [dg.DagsterRunStatus.SUCCESS]
        for name in ("raw_headlines", "events", "event_embeddings", "daily_event_tensors", "daily_tweet_tensors"):
            assert instance.get_materialized_partitions(dg.AssetKey(name)) == days
    assert len(days) == 230


def test_every_test_session_target_and_model_has_an_out_of_sample_forecast(finished):
    forecasts = finished.sql("FROM forecasts")
    assert forecasts.height == forecasts.n_unique(["session", "ticker", "model"]) == 84 * 4 * 3
    assert sorted(forecasts["fitted_through"].unique()) == [date(2012, 7, 31), date(2012, 10, 10)]
    assert (forecasts["fitted_through"] < forecasts["session"]).all()


def test_a_second_run_does_no_work(copied):
    assert copied.run().updated == []


def test_a_days_new_headlines_recompute_that_day_and_the_month_that_reads_it(copied):
    day = date(2012, 10, 15)
    (copied.folder / "headlines-more.csv").write_text("published,title\n2012-10-15T12:00:00Z,Norvane buys a new mill\n")
    sessions = rebuilt(copied)
    assert [sessions.pop(name) for name in ("raw_headlines", "events", "event_embeddings", "daily_event_tensors")] == [
        {day}
    ] * 4
    assert (min(sessions["forecasts"]), len(sessions.pop("forecasts"))) == (day, 21)
    assert set(sessions) <= set(SCORING)
    assert copied.sql("SELECT session FROM events WHERE object LIKE '%mill'").item() == day


def test_a_model_setting_parses_nothing_again_and_counts_as_a_trial(copied):
    copied.set(models=["eb_cnn"], training={"epochs": 2})
    assert copied.run().updated == ["checkpoints", "forecasts", *SCORING]
    assert copied.sql("SELECT DISTINCT model FROM forecasts").item() == "eb_cnn"
    assert copied.sql("SELECT DISTINCT trials FROM verdicts").item() == 4
    assert len(list(copied.folder.glob("checkpoints/checkpoints/*"))) == 4


def test_a_cost_only_trades_again_and_a_threshold_is_another_trial(copied):
    assert copied.set(trading={"spread_bps": 9}).run().updated == ["trades", "report"]
    assert copied.set(trading={"threshold": 0.6}).run().updated == ["trades", "verdicts", "report"]
    assert copied.sql("SELECT DISTINCT trials FROM verdicts").item() == 2 * 3


def test_vectors_of_an_old_encoder_never_stand_beside_new_ones(copied):
    copied.set(ntn={"dimensions": 8, "passes": 1}).run("2012-11-01", "2012-11-02")
    assert copied.sql("SELECT DISTINCT len(vector) FROM event_embeddings").item() == 8
    assert copied.sql("SELECT DISTINCT len(vector) FROM daily_tensors WHERE kind = 'event'").item() == 8
    assert copied.sql("FROM forecasts WHERE model = 'eb_cnn'").is_empty()


def test_deleted_files_are_made_again(copied):
    next(copied.folder.glob("checkpoints/checkpoints/eventcast-*")).unlink()
    (copied.folder / "reports/report.html").unlink()
    done = copied.run()
    assert "checkpoints" in done.updated
    assert done.report.exists()


def test_a_study_run_in_parts_equals_one_run_whole(quick, tmp_path):
    whole = TinyStudy.make(tmp_path / "whole")
    whole.run()
    assert quick.run("2012-09-04", "2012-09-04").verdicts == []
    quick.run(None, "2012-09-28")
    assert quick.sql("SELECT max(session) FROM forecasts").item() == date(2012, 9, 28)
    assert quick.run(None, "2012-09-28").updated == []
    quick.run()
    for name, table in whole.results().items():
        assert quick.results()[name].equals(table), name


def test_a_bad_file_changes_nothing(copied):
    before = copied.results()
    (copied.folder / "headlines-bad.csv").write_text("published,title\n2012-10-15 12:00,No zone\n")
    with pytest.raises(EventcastError, match="timezone"):
        copied.run()
    assert all(table.equals(before[name]) for name, table in copied.results().items())


def test_a_failed_check_stops_the_run_and_the_next_one_mends_it(copied):
    study = Study.open(copied.folder)
    with study.warehouse.transaction() as connection:
        connection.execute("DELETE FROM stamps WHERE asset = 'raw_headlines' AND session = '2012-11-30'")
        connection.execute("UPDATE headlines SET known_at = known_at + INTERVAL 1 DAY WHERE session = '2012-11-30'")
    with pytest.raises(Exception, match="known_before_cutoff"):
        update(study)
    update(study)
    assert graph.ASSETS["raw_headlines"].checks[0].find(study, START, END) == []


def test_moving_test_from_by_a_whole_fold_leaves_no_dev_day_in_the_test_span(quick):
    for test_from, last_dev_day in ((date(2012, 10, 11), date(2012, 10, 10)), (date(2012, 8, 1), date(2012, 7, 31))):
        quick.set(test_from=test_from).run()
        assert quick.sql("SELECT max(session) FROM dev_forecasts").item() == last_dev_day


def test_other_text_is_another_trial_and_a_longer_run_is_not(quick):
    quick.run(None, "2012-09-28")
    quick.run()
    assert quick.sql("SELECT n FROM trials").item() == 84 * 4
    quick.edit("headlines.csv", lambda rows: rows.head(-20))
    quick.run()
    assert quick.sql("FROM trials").height == 2
