"""What a clause says about a price move, and whose move it is."""

import re

import polars as pl

from eventcast.models.word_list import ABOUT_THE_MARKET, FALLING, RISING


def _any_of(stems: str) -> str:
    return rf"(?-u:\b)(?:{'|'.join(stems.split())})(?:e?s|e?d|ing)?(?-u:\b)"


GOOD = f"{RISING} beat firm high leap outperform positive rais(e|ing) strong(er)? tops"
BAD = f"""{FALLING} disappoint div(e|ing) hit hurt low miss negative plummet sag(g)? sell-?off skid(d)?
    soft(er)? underperform warn weak(er|en)?"""
STILL = "flat little.changed mixed steady unchanged"
DIRECTION = _any_of(f"{GOOD} {BAD} {STILL}")

SMALL = _any_of("dip drift ease edge flat inch modest(ly)? slight(ly)? slip tick")
LARGE = _any_of(
    "add.to dive extend jump plummet plunge rall(y|ie) sharp(ly)? sink slump soar steep surge tumble"
)
FADING = _any_of("cut erase halt off pare recoup reverse snap stem trim") + rf" (\w+ )?{DIRECTION}"
CLAUSE_END = r"[;\n]|, | (after|ahead of|as|before|but|despite|on|while|with) "

_text, _sign, _hours = pl.col("text"), pl.col("sign"), pl.col("hours")

# Each cue with its weight before any learning. Tone is in log-odds of a rise, salience in log-attention.
TONE = [
    (_sign, 2.0),
    (_sign * _text.str.contains(FADING), -1.0),  # "pares losses" is no plain fall
    (_sign * _text.str.contains(SMALL), 0.0),
    (_sign * _text.str.contains(LARGE), 0.0),
]
SALIENCE = [
    (pl.lit(1), -2.0),
    (_hours.clip(upper_bound=6), -0.5),
    (_hours > 17, -1.0),
    (pl.col("about_target"), 3.0),
    (pl.col("aside"), -1.0),
]


def stated_moves(texts: pl.DataFrame, names: list[list[str]] | None) -> pl.DataFrame:
    """A row per clause that has a word of direction, with the columns that the cues read.

    `subject` is what precedes that word. `names` holds what each stock is called; None reads for the market.
    """
    if names is None:
        about_target = _text.str.contains(ABOUT_THE_MARKET)
    else:
        called = pl.Series(["|".join(rf"\b{re.escape(name.lower())}\b" for name in own) for own in names])
        about_target = pl.col("subject").str.contains(pl.lit(called).gather(pl.col("stock")))
    good, bad = (_text.str.extract(DIRECTION, 0).str.contains(_any_of(stems)) for stems in (GOOD, BAD))
    return (
        texts.select("cell", "stock", "hours", _text.str.to_lowercase())
        .filter(_text.str.contains(DIRECTION))
        .with_columns(_text.str.replace_all(CLAUSE_END, ";").str.split(";"))
        .with_columns(aside=pl.int_ranges(_text.list.len()))
        .explode("text", "aside")
        .filter(_text.str.contains(DIRECTION))
        .with_columns(subject=_text.str.replace(f"{DIRECTION}.*", ""), aside=pl.col("aside") > 0)
        .with_columns(sign=good.cast(pl.Float64) - bad, about_target=about_target)
    )
