from datetime import date

import polars as pl
import pytest

from eventcast.assets.ingest.mentions import with_targets
from eventcast.assets.ingest.tweets import countable, without_retweets
from eventcast.assets.settings import TweetText

NAMES = {"V": ["Visa"], "WMT": ["Wal-Mart", "Walmart"], "F": ["Ford"], "T": ["AT&T"], "SPY": [], "ALL": ["ALL"]}


def seen_by(text, tickers=(), market=None):
    texts = pl.DataFrame(
        {"text": [text], "tickers": [list(tickers)]}, {"text": pl.String, "tickers": pl.List(pl.String)}
    )
    return with_targets(texts, NAMES, market)["ticker"].to_list()


@pytest.mark.parametrize(
    ("text", "tickers"),
    [
        ("Visa profit rises", ["V"]),
        ("UPDATE 2-Visa's chief quits", ["V"]),
        ("All eyes on the Fed", []),
        ("EU eases visa rules", []),
        ("Visa rules tightened for students", []),
        ("U.K. Tightens Student Visa System", []),
        ("Stanford and Fordham cut fees", []),
        ("WAL-MART SUES FORD", ["F", "WMT"]),
        ("Walmart, Wal-Mart and AT&T", ["T", "WMT"]),
        ("Carmaker (F.N) and $V gain; F grade for $VZ", ["F", "V"]),
    ],
)
def test_a_stock_sees_the_text_that_names_it(text, tickers):
    assert seen_by(text) == tickers


def test_a_files_own_ticker_decides_and_the_market_sees_all():
    assert seen_by("Ford upgraded", ["V", "XOM"], market="SPY") == ["SPY", "V"]


def tweets(*texts):
    return pl.DataFrame({"text": texts}).with_columns(session=date(2017, 5, 1), ticker=pl.lit("F"))


def test_a_retweet_counts_once():
    kept = without_retweets(tweets("$F up https://t.co/a", "RT @some_fund: $F up https://t.co/b", "$F down"))
    assert kept["text"].to_list() == ["$F up https://t.co/a", "$F down"]


def test_settings_leave_out_tweets_of_many_stocks_or_old_events():
    many, old, past, news = "$F $GM $TM list", "$F in 1997", "$F ten years ago", "$F $f beat 2016, unlike 2009"
    assert countable(tweets(many, old, past, news), TweetText()).height == 4
    assert countable(tweets(many, news), TweetText(most_cashtags=1))["text"].to_list() == [news]
    assert countable(tweets(old, past, news), TweetText(skip_old_events=True))["text"].to_list() == [news]
