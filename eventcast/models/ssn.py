"""SSN, the topic-model baseline of Wu and others (2018), after Si and others (2014)."""

import numpy as np
import polars as pl

from eventcast.models.logistic import LogisticModel
from eventcast.models.model import Weights
from eventcast.models.panel import Examples, Panel, Rows
from eventcast.models.stock_network import closest, labelled, opinion_topics, tokenised
from eventcast.models.windows import trailing, trend_windows
from eventcast.models.word_list import FALLING, RISING, says, tone
from eventcast.models.words import pack, unpack


class Ssn(LogisticModel):
    """A regression on a stock's trends and on the sentiment of its topic, its edges and its neighbours."""

    def prepare(self, panel: Panel, train: Examples) -> Weights:
        seen = panel.texts["tweets"].filter(pl.col("day").is_between(train.day.min(), train.day.max()))
        tweets = tokenised(seen, panel.tickers)
        network = closest(tweets, len(panel.tickers))
        opinions, topics = opinion_topics(tweets, network, self.seed)
        return {"network": network, "opinions": pack(opinions), "topics": topics}

    def features(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        network, window = weights["network"], self.settings.window
        own = sentiment(weights, panel)
        neighbours = own[:, network[:, 1:], 0] * (network[:, 1:] >= 0)
        recent = trailing(np.dstack([own, neighbours]), window)[rows.day, rows.stock]
        return np.hstack([trend_windows(panel, window)[rows.day, rows.stock], recent.reshape(len(rows), -1)])


def sentiment(weights: Weights, panel: Panel) -> np.ndarray:
    """(days, *network.shape): the polarity of each label's words on each day, between -1 and 1.

    A tweet's word is shared among the tweet's labels, in proportion to its probability in their topics.
    """
    network, opinions = weights["network"], unpack(weights["opinions"])
    lexicon = (
        pl.DataFrame({"words": opinions}, {"words": pl.String})
        .with_row_index("opinion")
        .with_columns(tone=tone(pl.col("words")))
    )
    # Most tweets voice no opinion, and tokenising them would take most of the time.
    tweets = tokenised(panel.texts["tweets"].filter(says(pl.col("text"), f"{RISING} {FALLING}")), panel.tickers)
    uses = (
        labelled(tweets, network)
        .explode("words")
        .join(lexicon, "words", maintain_order="left")
        .with_row_index("use")
        .explode("labels")
    )
    use, day, label, opinion, polarity = uses.select("use", "day", "labels", "opinion", "tone").to_numpy().T
    likelihood = weights["topics"][label, opinion]
    share = likelihood / np.bincount(use, likelihood)[use]
    net, total = (
        np.bincount(day * network.size + label, amount, panel.days * network.size)
        for amount in (share * polarity, share)
    )
    return (net / (total + 1)).reshape(panel.days, *network.shape)
