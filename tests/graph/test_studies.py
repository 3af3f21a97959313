"""Studies of other shapes."""

from datetime import date

import numpy as np
import polars as pl
import pytest

import eventcast
from eventcast.assets import demo
from eventcast.assets.study import Study
from eventcast.assets.training.explanation import Forecast, Group, Month
from eventcast.models.registry import MODELS
from tests.studies import END, START, TinyStudy

OWN_MODEL = """
import numpy as np
from eventcast.models.model import Model

class BaseRate(Model):
    def fit(self, panel, train, dev):
        return {"rate": np.array(train.up.mean())}

    def predict(self, weights, panel, rows):
        return np.full(len(rows), weights["rate"])
"""


def verdict(study, model):
    return study.sql(f"SELECT verdict FROM verdicts WHERE model = '{model}' AND label = 'open_to_close'").item()


def test_a_planted_effect_is_found_and_shuffled_text_has_none(finished, tmp_path):
    assert verdict(finished, "eventcast") == "edge"
    shuffled = TinyStudy.make(tmp_path, demo.generate(START, END, effect=0.85, shuffled=True), models=["eventcast"])
    shuffled.run()
    assert shuffled.sql("SELECT DISTINCT verdict FROM verdicts").item() == "no_edge"


def test_every_model_forecasts_through_the_graph(copied):
    copied.set(models=list(MODELS), refit_every=100, training={"epochs": 1, "hidden": 4}).run()
    assert dict(copied.sql("SELECT model, count(p_up) FROM forecasts GROUP BY 1").rows()) == dict.fromkeys(MODELS, 336)


def test_tweets_alone_work_with_the_users_word_vectors(quick):
    (quick.folder / "glove.txt").write_text("bullish 1 0\nbearish -1 2\n")
    (quick.folder / "tweets.csv").write_text(
        "created_at,text\n2012-02-01T12:00:00Z,$NRVN bullish\n2012-02-01T12:01:00Z,$NRVN bearish\n"
    )
    done = quick.set(headlines=None, models=["clstm"], tweet_text={"vectors": "glove.txt"}).run()
    assert quick.sql("SELECT vector FROM daily_tensors WHERE texts > 0").item().to_list() == [1, 2, 0, 1, -1, 0]
    assert "glove.txt may have read text from after" in done.caveats[0]


def test_a_days_tensor_is_the_mean_of_its_events(finished):
    by_hand = finished.sql("""
        SELECT session, ticker, avg(vector[3]) AS third FROM mentions JOIN events USING (session, headline_id)
        JOIN (SELECT event_id AS id, vector FROM event_embeddings) USING (id) GROUP BY ALL ORDER BY ALL
    """)
    stored = finished.sql(
        "SELECT vector[3] FROM daily_tensors WHERE kind = 'event' AND texts > 0 ORDER BY session, ticker"
    )
    assert by_hand.height > 800
    np.testing.assert_allclose(stored.to_series(), by_hand["third"], atol=1e-6)


def test_a_model_of_ones_own_needs_no_edit_to_the_package(quick):
    (quick.folder / "mine.py").write_text(OWN_MODEL)
    quick.set(models=["mine"], custom_models={"mine": {"path": "mine.py:BaseRate"}}).run()
    assert quick.sql("SELECT count(DISTINCT p_up) FROM forecasts").item() == 2
    (quick.folder / "mine.py").write_text(OWN_MODEL.replace('weights["rate"])', "2.0)"))
    with pytest.raises(eventcast.EventcastError, match="probability from 0 to 1"):
        quick.run()


def test_london_has_its_own_holidays_and_clock(quick):
    (quick.folder / "headlines-uk.csv").write_text(
        "published,title\n2012-08-24T06:30:00Z,Norvane on time\n2012-08-24T06:30:01Z,Norvane too late\n"
    )
    quick.set(exchange="XLON", cutoff="07:30").run()
    sessions = quick.sql("SELECT session FROM headlines WHERE source = 'headlines-uk.csv' ORDER BY known_at")
    assert sessions["session"].to_list() == [date(2012, 8, 24), date(2012, 8, 28)]
    assert quick.sql("FROM forecasts WHERE session = '2012-11-22'").height == 4
    assert "2012-08-27 is not a trading day on XLON" in quick.sql("FROM rejected_rows")["reason"]


@pytest.mark.parametrize("model", ["eb_cnn", "ch_rnn", "eventcast"])
def test_removing_the_top_text_moves_a_forecast_more_than_removing_a_random_one(finished, model):
    forecast, rng = Forecast(Month(Study.open(finished.folder), model, END), "KSTR"), np.random.default_rng(0)
    top = eventcast.explain(END, "KSTR", model, finished.folder).row(0, named=True)
    texts = [Group(day, [text]) for day, ids in forecast.days() for text in ids]
    at_random = [abs(forecast.effect(texts[index])) for index in rng.choice(len(texts), 8, replace=False)]
    assert abs(top["effect"]) > 2 * np.mean(at_random)


@pytest.mark.parametrize(("model", "file"), [("eb_cnn", "headlines.csv"), ("ch_rnn", "tweets.csv")])
def test_a_texts_effect_is_what_deleting_it_does_to_the_forecast(copied, model, file):
    query = f"SELECT p_up FROM forecasts WHERE session = '{END}' AND ticker = 'KSTR' AND model = '{model}'"
    before, top = copied.sql(query).item(), eventcast.explain(END, "KSTR", model, copied.folder).row(0, named=True)
    is_top = (pl.first() == top["known_at"]) & (pl.last() == top["text"])
    copied.edit(file, lambda rows: rows.remove(is_top))
    copied.run()
    assert before - copied.sql(query).item() == pytest.approx(top["effect"], abs=1e-5)


def test_the_forecast_stays_out_of_a_target_whose_open_cannot_be_traded(quick):
    previous = pl.when(ticker="KSTR").then(pl.col("close").shift().over("ticker"))
    quick.edit("prices.csv", lambda prices: prices.with_columns(open=pl.coalesce(previous, "open")))
    quick.run()
    morning = eventcast.forecast(study=quick.folder)
    assert morning.forecasts.filter(action="stay out")["ticker"].to_list() == ["KSTR"]
    assert "cannot be traded" in morning.warnings[0]
