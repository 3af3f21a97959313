"""The semantic stock network of Si and others (2014): stocks joined by the tweets that name them together.

A stock's tweet carries the label of each edge to a neighbour that it tags, or else the stock's own label.
Labelled LDA (Ramage and others 2009) then learns one topic for each label.
"""

import numpy as np
import polars as pl
import tomotopy

from eventcast.models.word_list import tone
from eventcast.models.words import tweet_words

NEIGHBOURS = 4
# A longer row of cashtags is a watch list or spam, and says nothing of how its stocks relate.
MOST_CASHTAGS = 5
# Gibbs sampling reads a seeded sample with an equal share for each stock, which bounds its time and memory.
SAMPLED_TWEETS = 100_000
SWEEPS = 20
WORD_PRIOR = 0.01
LABEL_PRIOR = 1.0  # flat: a tweet that tags two neighbours may well speak of both


def tokenised(tweets: pl.DataFrame, tickers: list[str]) -> pl.DataFrame:
    """Tweets as `day`, `stock`, `words`, and `others`: the other stocks of `tickers` that they tag."""
    word = pl.element()
    tagged = word.str.starts_with("$")
    stocks = {f"${ticker.lower().replace('-', '.')}": stock for stock, ticker in enumerate(tickers)}
    stock_of_tag = word.str.replace("-", ".").replace_strict(stocks, default=None, return_dtype=pl.Int64)
    return (
        tweets.lazy()
        .select("day", pl.col("stock").cast(pl.Int64), words=tweet_words(pl.col("text")))
        .with_columns(tags=pl.col("words").list.filter(tagged).list.unique())
        .filter(pl.col("tags").list.len() <= MOST_CASHTAGS)
        .select(
            "day",
            "stock",
            pl.col("words").list.filter(~tagged),
            others=pl.col("tags").list.eval(stock_of_tag.drop_nulls()).list.set_difference(pl.concat_list("stock")),
        )
        .collect(engine="streaming")
    )


def closest(tweets: pl.DataFrame, stocks: int) -> np.ndarray:
    """(stocks, 1 + NEIGHBOURS): each stock, then those most often tagged with it, then -1."""
    pairs = tweets.select("stock", "others").explode("others").drop_nulls().to_numpy()
    together = np.zeros((stocks, max(stocks, NEIGHBOURS)), int)
    np.add.at(together, tuple(pairs.T), 1)
    order = np.argsort(-together, axis=1, kind="stable")[:, :NEIGHBOURS]
    return np.column_stack([np.arange(stocks), np.where(np.take_along_axis(together, order, 1), order, -1)])


def labelled(tweets: pl.DataFrame, network: np.ndarray) -> pl.DataFrame:
    """Tweets as `day`, `stock`, `words` and `labels`. A label is a position in the flattened `network`."""
    stock, rank = np.nonzero(network >= 0)
    links = pl.DataFrame({"stock": stock, "others": network[stock, rank], "labels": stock * network.shape[1] + rank})
    labels = (
        tweets.with_row_index()
        .select("index", "stock", "others")
        .explode("others")
        .join(links, ["stock", "others"])
        .group_by("index")
        .agg(pl.col("labels").sort())
    )
    own = pl.concat_list(pl.col("stock") * network.shape[1])
    return (
        tweets.with_row_index()
        .join(labels, "index", "left", maintain_order="left")
        .select("day", "stock", "words", pl.col("labels").fill_null(own))
    )


def opinion_topics(tweets: pl.DataFrame, network: np.ndarray, seed: int) -> tuple[list[str], np.ndarray]:
    """The rising and falling words in use, and their probability in each label's topic, (labels, words)."""
    sample = tweets.filter(pl.col("words").list.len() > 0).filter(
        pl.int_range(pl.len()).shuffle(seed).over("stock") < SAMPLED_TWEETS / len(network)
    )
    if sample.is_empty():
        return [], np.zeros((network.size, 0))
    # With no latent topics and one topic a label, tomotopy's partially labelled LDA is labelled LDA.
    model = tomotopy.PLDAModel(latent_topics=0, topics_per_label=1, alpha=LABEL_PRIOR, eta=WORD_PRIOR, seed=seed)
    for words, labels in labelled(sample, network).select("words", "labels").iter_rows():
        model.add_doc(words, map(str, labels))
    model.optim_interval = 0
    model.train(SWEEPS, workers=1)  # more workers would not repeat exactly
    vocabulary = pl.DataFrame({"word": list(model.used_vocabs)}).with_row_index()
    opinions = vocabulary.filter(tone(pl.col("word")) != 0)
    topics = np.full((network.size, len(opinions)), 1 / len(vocabulary))
    for topic, label in enumerate(model.topic_label_dict):
        topics[int(label)] = model.get_topic_word_dist(topic)[opinions["index"].to_numpy()]
    return opinions["word"].to_list(), topics
