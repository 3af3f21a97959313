"""What a clause says about a price move, and whose move it is."""

import re

import polars as pl

from eventcast.models.word_list import ABOUT_THE_MARKET, FALLING, RISING, says
from eventcast.models.words import tweet_words

GOOD = f"{RISING} beat firm high leap outperform positive rais(e|ing) strong(er)? tops"
BAD = f"""{FALLING} disappoint div(e|ing) hit hurt low miss negative plummet sag(g)? selloff skid(d)?
    soft(er)? underperform warn weak(er|en)?"""
DIRECTION = f"{GOOD} {BAD} flat mixed steady (un)?changed"

SMALL = "dip drift ease edge inch modest(ly)? slight(ly)? slip tick"
LARGE = r"add\sto dive extend jump plummet plunge rall(y|ie) sharp(ly)? sink slump soar steep surge tumble"
FADING = "cut erase halt off pare recoup reverse snap stem trim"  # "pares losses" is no plain fall
CLAUSE_END = r"\n|, | (after|ahead of|as|before|but|despite|on|while|with) "

_text, _subject, _sign, _hours = (pl.col(name) for name in ("text", "subject", "sign", "hours"))

# Each cue with its weight before any learning. Tone is in log-odds of a rise, salience in log-attention.
TONE = [
    (_sign, 2.0),
    (_sign * says(_subject.list.tail(2).list.join(" "), FADING), -1.0),
    (_sign * says(_text, SMALL), 0.0),
    (_sign * says(_text, LARGE), 0.0),
]
SALIENCE = [
    (pl.lit(1), -2.0),
    (_hours.clip(upper_bound=6), -0.5),
    (_hours > 17, -1.0),  # from about the last close back, so already in the price
    (pl.col("about_target"), 3.0),
    (pl.col("position") > 0, -1.0),
]


def stated_moves(texts: pl.DataFrame, names: list[list[str]] | None) -> pl.DataFrame:
    """A row per clause with a word of direction. The first such word gives `sign`; `subject` precedes it.

    `names` holds what each stock is called, and is None when the texts are read for the market.
    """
    if names is None:
        about_target = _text.str.contains(ABOUT_THE_MARKET)
    else:
        # Tokens keep little of a name's punctuation, so any will do between its words.
        spelled = ("|".join(re.sub(r"\W+", " ", name).strip() for name in own) for own in names)
        called = pl.Series([rf"(?i)\b({any_name})\b".replace(" ", r"\W") for any_name in spelled])
        about_target = _subject.list.join(" ").str.contains(pl.lit(called).gather(pl.col("stock")))
    words, first = pl.col("words"), pl.col("first")
    verb = words.list.get(first, null_on_oob=True).fill_null("")
    return (
        texts.select("cell", "stock", "hours", "text")
        .filter(says(_text, DIRECTION))
        .with_columns(_text.str.to_lowercase().str.replace_all(CLAUSE_END, ";").str.split(";"))
        .with_columns(position=pl.int_ranges(_text.list.len()))
        .explode("text", "position")
        .filter(says(_text, DIRECTION))
        .with_columns(words=tweet_words(_text))
        .with_columns(first=words.list.eval(says(pl.element(), DIRECTION)).list.arg_max().fill_null(0))
        .with_columns(subject=words.list.head(first), sign=says(verb, GOOD).cast(pl.Int8) - says(verb, BAD))
        .with_columns(about_target=about_target)
    )
