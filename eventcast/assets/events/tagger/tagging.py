"""Runs the shipped network. It needs neither torch nor spaCy, so a worker starts at once."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import onnxruntime

from eventcast.assets.events.event import Event
from eventcast.assets.events.headline import Headline
from eventcast.assets.events.tagger.features import batches, word_features
from eventcast.assets.events.tagger.pointers import decode


class Tagger:
    def __init__(self, weights: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the cores are shared out by process
        self.network = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        features = json.loads(self.network.get_modelmeta().custom_metadata_map["features"])
        rows = {feature: row for row, feature in enumerate(features)}

        @lru_cache(maxsize=100_000)
        def word_rows(word: str, after_space: bool) -> list[int]:
            return [rows.get(feature, 0) for feature in word_features(word, after_space)]

        self.word_rows = word_rows

    def find_events(self, headlines: Sequence[Headline]) -> list[list[Event]]:
        events: list[list[Event]] = [[] for _ in headlines]
        for batch in batches(headlines, 64):
            chosen = [headlines[index] for index in batch]
            rows = np.array([list(map(self.word_rows, each.words, each.spaces)) for each in chosen], np.int64)
            for row, spans in decode(*self.network.run(None, {"rows": rows})):
                events[batch[row]].append(chosen[row].event(spans))
        return events


@cache
def tagger_of(weights: Path) -> Tagger:
    return Tagger(weights)
