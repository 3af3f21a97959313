import numpy as np
import polars as pl
import pytest

from eventcast.models.panel import Rows
from eventcast.models.word_list import tone
from tests.models.wu_markets import model, panel_of

MARKET, STOCK = 0, 1


def p_up(stock, headlines=(), tweets=()):
    """The forecast after texts given as (hours, text)."""
    headlines, tweets = ([(0, stock, *text) for text in kind] for kind in (headlines, tweets))
    panel = panel_of(np.zeros((1, 2)), tweets=tweets, headlines=headlines, market="AAA")
    return model("word_list").predict({}, panel, Rows(np.array([0]), np.array([stock])))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Stocks RALLIED", 1),
        ("Shares are rising", 1),
        ("Futures slipped", -1),
        ("Oil eases", -1),
        ("Banks rise, miners fall", 0),
        ("UPDATE 2-Diplomat visits law firm downtown", 0),
    ],
)
def test_tone_reads_whole_words_with_their_endings(text, expected):
    assert pl.select(tone(pl.lit(text))).item() == expected


def test_a_silent_night_leans_up():
    assert 0.5 < p_up(STOCK) < 0.51


def test_a_fresh_text_outweighs_two_old_ones():
    assert p_up(STOCK, [(6, "Acme gains"), (5, "Acme rises"), (1, "Acme falls")]) < 0.5


def test_texts_with_only_a_date_still_vote_after_a_weekend():
    assert p_up(STOCK, tweets=[(57, "$BBB plunges")]) < 0.4


def test_more_votes_give_a_surer_forecast():
    assert np.diff([p_up(STOCK, tweets=[(1, "up")] * count) for count in (0, 1, 2, 50, 500)]).min() > 0


def test_the_market_hears_only_headlines_about_the_market():
    assert p_up(MARKET, [(1, "Acme falls")], [(1, "Wall Street falls")]) == p_up(MARKET)
    assert p_up(MARKET, [(1, "Acme gains"), (1, "U.S. stock futures fall")]) < 0.5
