"""The models side by side."""

import polars as pl

from eventcast.assets.reports.pages.page import Section
from eventcast.assets.reports.pages.tables import Column, tabulate
from eventcast.assets.reports.scoring.moves import MOVES
from eventcast.assets.reports.summary import Finding
from eventcast.assets.reports.wording import listed, money, percent


def models_section(findings: list[Finding], verdicts: pl.DataFrame) -> Section:
    if len(findings) == 1:
        return Section("All models", [])
    overview = pl.DataFrame(findings, orient="row")
    columns = [Column("Model", "model"), Column("Verdict", "headline")]
    always_up = []
    for (label,), move in verdicts.group_by("label", maintain_order=True):
        scores = move.select("model", pl.struct("accuracy", "mcc").alias(label))
        overview = overview.join(scores, on="model", how="left", maintain_order="left")
        columns += [
            Column(MOVES[label].capitalize(), pl.col(label).struct["accuracy"], percent),
            Column("MCC", pl.col(label).struct["mcc"]),
        ]
        always_up.append(f"{percent(move['always_up'][0])} {MOVES[label]}")
    caption = f"The share of right calls on each move. Always-up gets {listed(always_up)}."
    return Section("All models", [tabulate(overview, [*columns, Column("Net profit", "net", money)], caption=caption)])
