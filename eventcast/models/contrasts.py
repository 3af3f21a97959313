"""Model-written events that differ only in which way things went. They teach an encoder good from bad."""

from itertools import product

import polars as pl

# Actors, actions and objects, in every combination. `a/b` is the good and the bad wording.
PATTERNS = (
    (
        "stocks, quarterly profit, copper, the euro",
        "rise/fall, gain/drop, jump/tumble, rally/slump, surge/plunge, advance/decline, grow/shrink, "
        "rebound/retreat, edge up/edge down",
        "",
    ),
    ("Siemens, insurer", "raises/lowers, lifts/slashes, increases/reduces", "outlook, price target"),
    ("Toyota, earnings", "beats/misses, exceeds/falls short of, meets/does not meet", "estimates, target"),
    ("Pfizer, utility", "wins/loses, gets/is denied", "appeal, license"),
    ("court, board", "approves/rejects, accepts/does not accept", "deal, plan"),
    (
        "Nokia, miner",
        "reports",
        "higher demand/lower demand, better results/worse results, strong demand/weak demand, "
        "record results/disappointing results",
    ),
)


def contrasts() -> tuple[pl.DataFrame, pl.DataFrame]:
    """Good events, and row for row their bad twins."""
    rows = [row for pattern in PATTERNS for row in product(*(role.split(", ") for role in pattern))]
    wordings = pl.DataFrame(rows, ["actor", "action", "object"], orient="row").select(pl.all().str.split("/"))
    return wordings.select(pl.all().list.first()), wordings.select(pl.all().list.last())
