"""The first screen: is there an edge?"""

import polars as pl

from eventcast.assets.reports.pages.figures import dots, figure
from eventcast.assets.reports.pages.page import Banner, Block, Card, Cards, Choice, Notice, Row, Section
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.scoring.moves import MOVES, TRADABLE
from eventcast.assets.reports.summary import RIVALS, Finding, Verdict
from eventcast.assets.reports.wording import Tone, between, counted, listed, percent, points

ANSWERS = {"edge": "Edge", "no_edge": "No edge", "too_few_days": "Too few days"}


def verdict_section(findings: list[Finding], verdicts: pl.DataFrame, caveats: list[str]) -> Section:
    by_model = {finding.model: verdicts.filter(model=finding.model) for finding in findings}
    constant = [model for model, moves in by_model.items() if moves.height and moves["constant"].all()]
    if constant:
        caveats = [*caveats, f"Constant, with the same call on every scored day: {listed(constant)}."]
    return Section(
        "Verdict",
        [
            Choice({finding.model: [_banner(finding)] for finding in findings}),
            Notice(caveats),
            Choice({model: _evidence(moves) for model, moves in by_model.items() if moves.height}),
        ],
    )


def _banner(finding: Finding) -> Banner:
    return Banner(finding.model, finding.headline, finding.detail, finding.tone)


def _evidence(moves: pl.DataFrame) -> list[Block]:
    names = moves["label"].replace(MOVES)
    plot = figure(
        "The model and its controls",
        [
            dots("the model", names, moves["accuracy"], moves["accuracy_low"], moves["accuracy_high"]),
            *(dots(name, names, moves[control]) for control, name in RIVALS.items()),
        ],
        "Whiskers are 95% intervals. Chance is what the model's own calls score on days picked at random.",
        y="Right calls",
        categories=True,
        y_from=min(0.45, *(moves.select("accuracy", "accuracy_low", *RIVALS).min_horizontal() - 0.02)),
    )
    leads = tabulate(
        moves,
        [
            Column("Move", pl.col("label").replace(MOVES)),
            Column("Closest control", pl.col("rival").replace(RIVALS)),
            Column("Lead", "lead", points),
            Column("At least", "lead_low", points),
            Column("At most", "lead_high", points),
            Column("Detectable", "detectable", points),
        ],
        "The lead, in points of accuracy",
        "An edge is a lead over every control that is still above zero at its least. The bounds resample "
        f"whole days, and allow for three moves and this study's {counted(moves['trials'][0], 'trial')}. "
        "Detectable is the smallest lead that so many days would show four times in five.",
    )
    return [Cards([_card(move) for move in moves.iter_rows(named=True)]), Row([plot, leads])]


def _card(move: Verdict) -> Card:
    tradable = move["label"] == TRADABLE
    tone: Tone = "plain" if move["verdict"] != "edge" else "good" if tradable else "mixed"
    interval = between(move["accuracy_low"], move["accuracy_high"], percent)
    return Card(
        MOVES[move["label"]].capitalize(),
        "can be traded" if tradable else "cannot be traded",
        ANSWERS[move["verdict"]],
        [
            f"{percent(move['accuracy'])} right ({interval})",
            f"Always-up {percent(move['always_up'])}, MCC {move['mcc']:z.3f}",
            f"{counted(move['n'], 'forecast')} on {counted(move['days'], 'day')}",
        ],
        tone,
    )
