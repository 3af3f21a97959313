"""Which tweets count."""

import polars as pl

from eventcast.assets.settings import TweetText

CASHTAG = r"\$[A-Za-z]{1,5}(?-u:\b)"
THE_PAST = (
    r"(?i)(?-u:\b)(years? ago|months ago|on this day|this day in|"
    r"throwback|flashback|back in (19|20)\d\d)(?-u:\b)|#tbt(?-u:\b)"
)


def countable(tweets: pl.DataFrame, settings: TweetText) -> pl.DataFrame:
    """Leaves out, where the settings ask, the two kinds of tweet that Wu and others blame for their errors."""
    text = pl.col("text")
    if settings.most_cashtags:
        tags = text.str.to_uppercase().str.extract_all(CASHTAG).list.n_unique()
        tweets = tweets.filter(tags <= settings.most_cashtags)
    if settings.skip_old_events:
        years = text.str.extract_all(r"(?-u:\b)(19[5-9]|20\d)\d(?-u:\b)").cast(pl.List(pl.Int32))
        only_old_years = (years.list.max() < pl.col("session").dt.year() - 1).fill_null(False)
        tweets = tweets.filter(~(only_old_years | text.str.contains(THE_PAST)))
    return tweets


def without_retweets(tweets: pl.DataFrame) -> pl.DataFrame:
    """Each text once per session and ticker, as its first row. Links differ between copies, so they are ignored."""
    wording = (
        pl.col("text")
        .str.to_lowercase()
        .str.replace_all(r"^(rt @\w+:?\s*)+|https?://\S+", "")
        .str.replace_all(r"\s+", "")
    )
    return tweets.filter(pl.struct("session", "ticker", wording).is_first_distinct())
