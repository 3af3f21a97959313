"""A whole 2006-2013 study, beside the sum of its three heaviest parts done the usual way.

Ours also imports, trains word vectors and predictors, and writes the report. The baseline does none of that.
"""

from pathlib import Path
from unittest.mock import patch

import spacy

import eventcast
from benchmarks import bookkeeping
from benchmarks import ntn as plain
from benchmarks.stages import first_run, fresh_study
from benchmarks.timing import seconds, show_ratio
from eventcast.assets import graph
from eventcast.assets.checkpoint import load
from eventcast.assets.events.parser_model import parser_folder
from eventcast.assets.study import Study
from eventcast.models import ntn
from eventcast.models.words import WordVectors


def usual_way(folder: Path) -> dict[str, float]:
    study, events = Study.open(folder), eventcast.table("events", folder)
    texts, stock = eventcast.table("headlines", folder)["text"].to_list(), spacy.load(parser_folder())
    past, words = events.filter(events["session"] < study.settings.test_from), load(study, "word_vectors")
    taken = {"stock spaCy": seconds(lambda: sum(map(len, stock.pipe(texts))))}
    with patch.object(ntn.TensorNetwork, "margin_losses", plain.plain_losses):
        fit = seconds(lambda: ntn.fit_ntn(lambda: [past], WordVectors.restore(words), study.settings.ntn, 0))
    taken["einsum"] = fit + seconds(lambda: plain.plain_embed(load(study, "event_encoder"), events))
    daily = sum(asset.daily for asset in graph.assets_of(study))
    taken["stock instance"] = bookkeeping.stock_backfill(daily, len(graph.plan_for(study).sessions))
    return taken


if __name__ == "__main__":
    with fresh_study(__doc__) as folder:
        ours, parts = first_run(folder), usual_way(folder)
    print("  baseline:", ", ".join(f"{name} {taken:.0f} s" for name, taken in parts.items()))
    show_ratio("The whole study", sum(parts.values()), ours)
