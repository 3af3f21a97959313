import numpy as np
import polars as pl
import pytest
from safetensors.numpy import load, save

from eventcast.models.words import WordVectors, headline_words, train_word_vectors, tweet_words


def tokens(tokenizer, text):
    return pl.select(tokenizer(pl.lit(text, pl.String))).item().to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AT&T's U.S. profit didn\u2019t top $1,250.5 mln", "at&t u.s profit did not top 0 mln"),
        ("3M won't sell Nestlé unit-source", "3m will not sell nestlé unit source"),
        ("?!", ""),
        (None, ""),
    ],
)
def test_headlines_are_cut_into_words(text, expected):
    assert tokens(headline_words, text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @some_one: $AAPL &amp; $BRK.B #Bullish https://t.co/a1?b=2", "rt <user> $aapl $brk.b bullish <url>"),
        ("$TSLA🚀🚀 to $420 &gt; S&amp;P", "$tsla 🚀 🚀 to 0 s&p"),
        ("AT_USER likes $f.Then sells", "<user> likes $f then sells"),
    ],
)
def test_tweets_keep_cashtags_and_emoji(text, expected):
    assert tokens(tweet_words, text) == expected.split()


def test_sums_and_means_count_repeats_and_skip_unknown_words():
    words = WordVectors(["up", "down"], np.array([[1.0, 2.0], [10.0, 20.0]]))
    texts = pl.Series([[], ["up", "what", "up", "down"], ["what"], None, ["down"]])
    assert words.sum(texts).tolist() == [[0, 0], [12, 24], [0, 0], [0, 0], [10, 20]]
    assert words.mean(texts).tolist() == [[0, 0], [4, 8], [0, 0], [0, 0], [10, 20]]
    assert words.sum(texts).dtype == words.mean(texts).dtype == np.float32


def test_many_repeats_of_a_word_do_not_overflow():
    assert WordVectors(["up"], np.ones((1, 1))).sum(pl.Series([["up"] * 300])).item() == 300


def test_vectors_survive_a_checkpoint():
    words = WordVectors(["🚀", 'a "b"\n'], np.eye(2))
    restored = WordVectors.restore(load(save(words.weights())))
    assert restored.words == words.words
    assert restored.vectors.tolist() == [[1, 0], [0, 1]]


def test_words_of_one_topic_end_up_together_and_a_seed_repeats():
    rng = np.random.default_rng(0)
    corpus = pl.Series([[f"{topic}{i}" for i in rng.integers(40, size=6)] for topic in "abcd" * 300])
    words, again, other = (train_word_vectors(lambda: [corpus[:500], corpus[500:]], 4, seed) for seed in (0, 0, 1))
    topics = np.array([word[0] for word in words.words])
    cosines, same_topic = words.vectors @ words.vectors.T, topics[:, None] == topics
    assert cosines[same_topic].mean() > cosines[~same_topic].mean() + 0.5
    assert np.array_equal(words.vectors, again.vectors)
    assert not np.allclose(words.vectors, other.vectors)


@pytest.mark.parametrize(("corpus", "length"), [([], 0), ([[]], 0), ([["up"]], 1), ([["up", "down"], None], 1)])
def test_a_tiny_corpus_is_enough(corpus, length):
    words = train_word_vectors(lambda: [pl.Series(corpus, dtype=pl.List(pl.String))], 50, seed=0)
    vector = words.mean(pl.Series([["up"]]))
    assert vector.shape == (1, 50)
    assert np.linalg.norm(vector) == pytest.approx(length)
