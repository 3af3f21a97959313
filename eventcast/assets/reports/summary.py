"""Each model's verdict in plain words."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from eventcast.assets.reports.scoring.moves import MOVES, TRADABLE
from eventcast.assets.reports.trading.hindsight import may_be_hindsight
from eventcast.assets.reports.wording import Tone, counted, listed, money, percent
from eventcast.assets.settings import Settings
from eventcast.assets.warehouse import Warehouse

RIVALS = {
    "always_up": "always-up",
    "price_only": "prices alone",
    "shuffled": "shuffled text",
    "chance": "chance",
}
LEAK = (
    "The text seems to arrive before it was written, so its scores and profits may come from the future. "
    "Run `eventcast audit`, and mend the time stamps that it names."
)
HINDSIGHT = (
    "This study has tried several thresholds or exits on its test days, and allowing for that, "
    "the profit is not clearly above zero."
)
AUDIT = "Before you trust it, look for a leak with `eventcast audit`."
Verdict = dict[str, Any]  # a row of `verdicts`


class Traded(NamedTuple):
    trades: int
    net: float
    gross: float


class Finding(NamedTuple):
    model: str
    headline: str
    detail: str
    tone: Tone
    net: float


def sentences(warehouse: Warehouse, settings: Settings) -> list[str]:
    return [f"{each.model}: {each.headline}. {each.detail}" for each in findings(warehouse, settings)]


def findings(warehouse: Warehouse, settings: Settings) -> list[Finding]:
    verdicts = warehouse.read("FROM verdicts")
    totals = warehouse.read("SELECT model, count(*), sum(profit), sum(profit + cost) FROM trades GROUP BY model")
    traded = {model: Traded(*figures) for model, *figures in totals.rows()}
    leaks = warehouse.read("FROM clock_faults WHERE severity = 'leak'").height > 0
    return [
        _finding(
            model,
            verdicts.filter(model=model),
            traded.get(model, Traded(0, 0.0, 0.0)),
            leaks,
            partial(may_be_hindsight, warehouse, model, settings.seed),
        )
        for model in settings.models
    ]


def _finding(model: str, verdicts: pl.DataFrame, traded: Traded, leaks: bool, hindsight: Callable[[], bool]) -> Finding:
    """`hindsight` can load the bootstrap, so it is asked only about a profit that would otherwise be claimed."""

    def found(headline: str, detail: list[str], tone: Tone = "plain") -> Finding:
        return Finding(model, headline, " ".join(detail), tone, traded.net)

    if verdicts.is_empty():
        return found("Not run yet", ["It has no scored forecasts. Try `eventcast run`."])
    if leaks:
        return found("No edge can be claimed", [LEAK], "mixed")
    by_label = {row["label"]: row for row in verdicts.filter(pl.col("n") > 0).to_dicts()}
    moves = [by_label[label] for label in MOVES if label in by_label]
    if not moves:
        return found("Too few days to tell", ["No forecast has a known outcome yet."])

    main, edges = moves[0], [move for move in moves if move["verdict"] == "edge"]
    tradable_edge = main["label"] == TRADABLE and main in edges
    detail = [_edges(edges)] if edges else []
    if main not in edges:
        detail.append(_no_edge(main))
    if main["label"] != TRADABLE:
        detail.append("No target has an open that could be traded.")
    detail.append(_trading(traded, tradable_edge))

    if not edges:
        return found("Too few days to tell" if main["verdict"] == "too_few_days" else "No edge", detail)
    if not tradable_edge:
        return found("An edge, but not one that could be traded", detail, "mixed")
    if not traded.trades:
        return found("A tradable edge, but no trades", [*detail, AUDIT], "mixed")
    if traded.net <= 0:
        return found("A tradable edge that did not survive costs", [*detail, AUDIT], "mixed")
    if hindsight():
        return found("A tradable edge whose profit may be hindsight", [*detail, HINDSIGHT, AUDIT], "mixed")
    return found("A tradable edge that survived costs", [*detail, AUDIT], "good")


def _edges(edges: list[Verdict]) -> str:
    moves = listed([f"the {MOVES[edge['label']]} move ({_score(edge)})" for edge in edges])
    sentence = f"It beats every control on {moves}"
    if edges[0]["label"] == TRADABLE:
        return f"{sentence}. Open to close can be traded."
    return f"{sentence}, but {'those begin' if edges[1:] else 'that begins'} before the forecast is made."


def _no_edge(row: Verdict) -> str:
    score = f"From {MOVES[row['label']]} it was {_score(row)} over {counted(row['days'], 'day')}"
    if row["verdict"] == "too_few_days":
        reasons = [f"{score}, which is too few to tell skill from luck."]
    elif row["constant"] or not row["reads_text"]:
        reasons = [f"{score}."]
    else:
        reasons = [
            f"{score}, which is no edge: it does not clearly beat {RIVALS[row['rival']]}.",
            f"A lead under {100 * row['detectable']:.1f} points could have been missed.",
        ]
    if row["constant"]:
        reasons.append("The model is constant: it made the same call every time.")
    if not row["reads_text"]:
        reasons.append("It reads no text, so it can have no text edge.")
    return " ".join(reasons)


def _score(row: Verdict) -> str:
    return f"{percent(row['accuracy'])} right against always-up's {percent(row['always_up'])}"


def _trading(traded: Traded, has_edge: bool) -> str:
    trades, net, gross = traded
    if not trades:
        return "It made no trades."
    before, after = (f"{'made' if amount > 0 else 'lost'} {money(abs(amount))}" for amount in (gross, net))
    caveat = ", which without a tradable edge may be luck" if net > 0 and not has_edge else ""
    return f"Its {counted(trades, 'trade')} {before} before costs and {after} after{caveat}."
