"""The first screen: is there an edge?"""

import polars as pl

from eventcast.assets.reports.figures import dots, figure
from eventcast.assets.reports.moves import MOVES, TRADABLE
from eventcast.assets.reports.page import Banner, Block, Card, Cards, Choice, Notice, Row, Section, Text, Tone
from eventcast.assets.reports.summary import RIVALS, Finding, Verdict
from eventcast.assets.reports.tables import table
from eventcast.assets.reports.wording import between, counted, listed, percent, points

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
    )
    leads = moves.select(
        Move=names,
        **{
            "Closest control": pl.col("rival").replace(RIVALS),
            "Lead": "lead",
            "At least": "lead_low",
            "Detectable": "detectable",
        },
    )
    formats = dict.fromkeys(["Lead", "At least", "Detectable"], points)
    rule = (
        "An edge is a lead over every control that is still above zero at its lowest. That bound resamples "
        f"whole days, and allows for three moves and the {counted(moves['trials'][0], 'trial')} of this study. "
        "Detectable is the smallest lead that these days would show four times in five."
    )
    return [
        Cards([_card(move) for move in moves.iter_rows(named=True)]),
        Row([plot, table(leads, formats, "The lead, in points of accuracy", rule)]),
    ]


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


def models_section(findings: list[Finding], verdicts: pl.DataFrame) -> Section:
    overview = pl.DataFrame(
        {"Model": [each.model for each in findings], "Verdict": [each.headline for each in findings]}
    )
    for label, name in MOVES.items():
        move = verdicts.filter(label=label).select(
            pl.col("accuracy").alias(name.capitalize()), pl.col("mcc").alias(f"MCC, {name}"), Model="model"
        )
        overview = overview.join(move, on="Model", how="left", maintain_order="left")
    always_up = [
        f"{percent(share)} {MOVES[label]}"
        for label, share in verdicts.unique("label", keep="first", maintain_order=True)[
            "label", "always_up"
        ].rows()
    ]
    baseline = f" Always-up was right {listed(always_up)}." if always_up else ""
    return Section(
        "All models",
        [
            Text(f"The share of right calls on each move. Only open to close can be traded.{baseline}"),
            table(overview, {name.capitalize(): percent for name in MOVES.values()}),
        ],
    )
