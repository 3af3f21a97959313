"""What a text says about a price move, and whose move it is. `attention` learns what each cue is worth."""

import re

import polars as pl

from eventcast.models.word_list import ABOUT_THE_MARKET, FALLING, RISING


def _any_of(stems: str) -> str:
    return rf"(?-u:\b)(?:{'|'.join(stems.split())})(?:e?s|e?d|ing)?(?-u:\b)"


GOOD = f"{RISING} beat firm high leap outperform positive rais(e|ing) strong(er)? tops"
BAD = f"""{FALLING} disappoint div(e|ing) hit hurt low miss negative plummet sag(g)? sell-?off skid(d)?
    soft(er)? underperform warn weak(er|en)?"""
STILL = r"flat little.changed mixed steady unchanged"
DIRECTION = _any_of(f"{GOOD} {BAD} {STILL}")

SMALL = _any_of("dip drift ease edge flat inch modest(ly)? slight(ly)? slip tick")
LARGE = _any_of(
    "add.to dive extend jump plummet plunge rall(y|ie) sharp(ly)? sink slump soar steep surge tumble"
)
FADING = _any_of("cut erase halt off pare recoup reverse snap stem trim") + rf" (\w+ )?{DIRECTION}"
AT_HOME = r"u\.?s\.? stock|stock (index )?futures|wall st"

_text, _hours, _sign = pl.col("text"), pl.col("hours"), pl.col("sign")

# Each cue with its weight before any learning: in log-odds of a rise, and in log-attention.
TONE = [
    (_sign, 2.0),
    (pl.col("second_sign"), 0.0),
    (_sign * _text.str.contains(FADING), -1.0),
    (_sign * _text.str.contains(SMALL), 0.0),
    (_sign * _text.str.contains(LARGE), 0.0),
]
SALIENCE = [
    (_hours.clip(upper_bound=6), -0.5),
    ((_hours + 0.25).log(), -0.5),
    (pl.col("concerns"), 3.0),
    (_sign.is_not_null(), -2.0),
    (pl.col("leads"), 1.0),
]


def stated_moves(texts: pl.DataFrame, names: list[list[str]] | None) -> pl.DataFrame:
    """The texts with a word of direction, and the columns that the cues read.

    `names` holds what each stock is called, or is None when the texts are read for the market.
    """
    stated = texts.with_columns(_text.str.to_lowercase()).filter(_text.str.contains(DIRECTION))
    said = _text.str.extract_all(DIRECTION)
    stated = stated.with_columns(
        first=said.list.first(),
        second=said.list.get(1, null_on_oob=True),
        subject=_text.str.replace(rf"(?s){DIRECTION}.*", ""),
    )
    if names is None:
        concerns, leads = _text.str.contains(ABOUT_THE_MARKET), _text.str.contains(AT_HOME)
    else:
        called = pl.Series(["|".join(rf"\b{re.escape(name.lower())}\b" for name in own) for own in names])
        concerns, leads = pl.lit(True), pl.col("subject").str.contains(pl.lit(called).gather(pl.col("stock")))
    return stated.with_columns(
        sign=_direction(pl.col("first")),
        second_sign=_direction(pl.col("second")),
        concerns=concerns,
        leads=leads,
    )


def _direction(word: pl.Expr) -> pl.Expr:
    good, bad = (word.str.contains(_any_of(stems)).cast(pl.Float64) for stems in (GOOD, BAD))
    return (good - bad).fill_null(0)
