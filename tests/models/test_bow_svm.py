import numpy as np
import polars as pl
import pytest
from scipy.special import logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from eventcast.models.bow_svm import BowSvm
from eventcast.models.settings import Training
from tests.models.ding_markets import DAYS, DEV, TRAIN, examples, fit, moves_after, news

MODEL = BowSvm(Training(), seed=0)


def test_forecasts_are_a_sigmoid_of_scikit_learns_tf_idf_svm():
    panel, tone = news(0.5)
    moves = moves_after(tone, 0.8)
    cells = panel.texts["headlines"].group_by("day", "stock").agg(pl.col("text").str.join(" "))
    texts = {(day, stock): text for day, stock, text in cells.rows()}
    train, test = examples(moves, 0, TRAIN), examples(moves, DEV, DAYS)
    seen, unseen = ([texts.get(cell, "") for cell in zip(r.day, r.stock, strict=True)] for r in (train, test))
    tf_idf = TfidfVectorizer().fit(seen)
    svm = LinearSVC(random_state=0).fit(tf_idf.transform(seen), train.up)

    forecasts = MODEL.predict(fit(MODEL, panel, moves), panel, test)
    assert np.corrcoef(logit(forecasts), svm.decision_function(tf_idf.transform(unseen)))[0, 1] > 0.99999


def test_probabilities_match_the_planted_odds():
    panel, tone = news(0.5)
    test = examples(tone, DEV, DAYS)
    forecasts = MODEL.predict(fit(MODEL, panel, moves_after(tone, 0.8)), panel, test)
    assert [forecasts[test.move == sign].mean() for sign in (-1, 0, 1)] == pytest.approx([0.2, 0.5, 0.8], abs=0.07)


def test_an_svm_that_is_wrong_on_dev_days_is_silenced_and_not_reversed():
    panel, tone = news(0.5)
    moves = moves_after(tone, 0.9)
    moves[TRAIN:] *= -1
    forecasts = MODEL.predict(fit(MODEL, panel, moves), panel, examples(moves, DEV, DAYS))
    assert forecasts == pytest.approx(examples(moves, TRAIN, DEV).up.mean(), abs=0.01)
