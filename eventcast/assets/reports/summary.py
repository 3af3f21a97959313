"""Each model's verdict in plain words."""

from typing import Any, Literal, NamedTuple

import polars as pl

from eventcast.assets.reports.scoring.moves import MOVES, TRADABLE
from eventcast.assets.reports.wording import counted, listed, money, percent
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
Verdict = dict[str, Any]  # a row of `verdicts`


class Finding(NamedTuple):
    model: str
    headline: str
    detail: str
    tone: Literal["good", "mixed", "plain"]
    net: float


def sentences(warehouse: Warehouse, settings: Settings) -> list[str]:
    return [f"{each.model}: {each.headline}. {each.detail}" for each in findings(warehouse, settings)]


def findings(warehouse: Warehouse, settings: Settings) -> list[Finding]:
    verdicts = warehouse.read("FROM verdicts WHERE n > 0")
    totals = warehouse.read(
        "SELECT model, count(*), sum(profit), sum(profit + cost) FROM trades GROUP BY model"
    ).rows_by_key("model", unique=True)
    leaks = warehouse.read("FROM clock_faults WHERE severity = 'leak'").height > 0
    judged, found = warehouse.read("SELECT model FROM verdicts")["model"], []
    for model in settings.models:
        moves = verdicts.filter(pl.col("model") == model).rows_by_key(
            "label", named=True, unique=True, include_key=True
        )
        trades, net, gross = totals.get(model, (0, 0.0, 0.0))
        if model not in judged:
            found.append(
                Finding(model, "Not run yet", "It has no scored forecasts. Try `eventcast run`.", "plain", net)
            )
        elif leaks:
            found.append(Finding(model, "No edge can be claimed", LEAK, "mixed", net))
        else:
            found.append(_finding(model, moves, trades, net, gross))
    return found


def _finding(model: str, moves: dict[str, Verdict], trades: int, net: float, gross: float) -> Finding:
    if not moves:
        return Finding(model, "Too few days to tell", "No forecast has a known outcome yet.", "plain", net)
    edges = [label for label in MOVES if label in moves and moves[label]["verdict"] == "edge"]
    main = next(moves[label] for label in MOVES if label in moves)
    detail = [_edges([moves[label] for label in edges])] if edges else []
    if main["label"] not in edges:
        detail.append(_no_edge(main))
    if TRADABLE not in moves:
        detail.append("No target has an open that could be traded.")
    detail.append(_trading(trades, net, gross, TRADABLE in edges))
    if TRADABLE in edges:
        detail.append("Before you trust it, look for a leak with `eventcast audit`.")
        if net > 0:
            return Finding(model, "A tradable edge that survived costs", " ".join(detail), "good", net)
        headline = "A tradable edge that did not survive costs" if trades else "A tradable edge, but no trades"
    elif edges:
        headline = "An edge, but not one that could be traded"
    else:
        headline = "Too few days to tell" if main["verdict"] == "too_few_days" else "No edge"
    return Finding(model, headline, " ".join(detail), "mixed" if edges else "plain", net)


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


def _trading(trades: int, net: float, gross: float, has_edge: bool) -> str:
    if not trades:
        return "It made no trades."
    before, after = (f"{'made' if amount > 0 else 'lost'} {money(abs(amount))}" for amount in (gross, net))
    caveat = ", which without a tradable edge may be luck" if net > 0 and not has_edge else ""
    return f"Its {counted(trades, 'trade')} {before} before costs and {after} after{caveat}."
