import numpy as np
import pytest

from eventcast.models.ssn import sentiment
from eventcast.models.stock_network import closest, tokenised
from eventcast.models.words import pack, unpack
from tests.models.wu_markets import model, noise, panel_of, split, texts


def fitted(tweets):
    train, dev, _ = split(noise(0, 14, 3))
    return model("ssn").fit(panel_of(noise(1, 14, 3), tweets=tweets), train, dev)


def test_neighbours_are_ranked_by_shared_tweets_and_watch_lists_do_not_count():
    said = ["$aaa $BRK.B", "$AAA $brk-b $brk-b", "$AAA $CCC $ZZZ", *["$AAA $CCC $D $E $F $G"] * 5]
    tweets = tokenised(texts((0, 0, 1.0, text) for text in said), ["AAA", "CCC", "BRK-B"])
    assert closest(tweets, 3).tolist() == [[0, 2, 1, -1, -1], [1, -1, -1, -1, -1], [2, -1, -1, -1, -1]]


def test_network_and_topics_ignore_the_dev_days():
    weights = fitted([(3, 0, 1.0, "$AAA $BBB gain"), (10, 0, 1.0, "$AAA $CCC tumble")])
    assert weights["network"][0].tolist() == [0, 1, -1, -1, -1]
    assert unpack(weights["opinions"]) == ["gain"]


def test_topics_credit_each_word_of_a_shared_tweet_to_its_own_edge():
    said = ["$AAA $BBB rally"] * 30 + ["$AAA $CCC slump"] * 20 + ["$AAA $BBB $CCC rally slump"] * 50
    weights = fitted([(1, 0, 1.0, text) for text in said])
    opinions = unpack(weights["opinions"])
    # Crediting a shared tweet's words to both edges would give 80/130 and 70/120.
    assert weights["topics"][1, opinions.index("rally")] > 0.75
    assert weights["topics"][2, opinions.index("slump")] > 0.75


def test_a_word_is_shared_among_its_tweets_labels_by_their_topics():
    weights = {
        "network": np.array([[0, 1, 2], [1, -1, -1], [2, -1, -1]]),
        "opinions": pack(["up", "down"]),
        "topics": np.array([[0.1, 0.1], [0.3, 0.1], [0.1, 0.1], *[[0.1, 0.1]] * 6]),
    }
    tweets = [(1, 0, 1.0, "$AAA $BBB $CCC up"), (1, 0, 1.0, "$AAA down down")]
    found = sentiment(weights, panel_of(np.zeros((2, 3)), tweets=tweets))
    assert found[1, 0] == pytest.approx([-2 / 3, 0.75 / 1.75, 0.25 / 1.25])
    assert np.count_nonzero(found) == 3
