"""How the tagger's networks state events, and how their scores become spans.

Each word gets a probability that an action starts there, and five pointers to other words: the first and
last of the actor, the last of the action, and the first and last of the object. An event without an object
points both object pointers back at the action's first word. Events may share and nest their words.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from eventcast.assets.events.headline import Spans

Scores = NDArray[np.float32]

POINTERS = 5
THRESHOLD = 0.5
LONGEST = 14  # words in an actor or an object, counting punctuation
LONGEST_ACTION = 7


def encode(events: list[Spans], words: int) -> tuple[Scores, Scores]:
    """The probabilities of a network that is sure of `events`: (words,) and (words, POINTERS, words)."""
    starts = np.zeros(words, np.float32)
    pointers = np.zeros((words, POINTERS, words), np.float32)
    for actor, action, object_ in events:
        object_ = object_ or action[:1]
        starts[action[0]] = 1
        pointers[action[0], range(POINTERS), [actor[0], actor[-1], action[-1], object_[0], object_[-1]]] = 1
    return starts, pointers


def decode(starts: Scores, pointers: Scores) -> Iterator[tuple[int, Spans]]:
    """Each event's row in the batch and its likeliest well-formed spans, from logits."""
    rows, at = np.nonzero(starts > np.log(THRESHOLD / (1 - THRESHOLD)))
    actor_first, actor_last, action_last, object_first, object_last = pointers[rows, at].swapaxes(0, 1)
    offset = np.arange(starts.shape[1]) - at[:, None]  # (events, words)
    ends = np.where((offset >= 0) & (offset < LONGEST_ACTION), action_last, -np.inf).argmax(1)
    before, after = offset < 0, offset > (ends - at)[:, None]
    beside = (before[:, :, None] & before[:, None]) | (after[:, :, None] & after[:, None])
    absent = (offset == 0)[:, :, None] & (offset == 0)[:, None]
    actors = _best_spans(actor_first, actor_last, beside)
    objects = _best_spans(object_first, object_last, beside | absent)
    covered = (-1, -1)  # a start inside the previous action is that event again
    for row, start, end, actor, object_ in zip(rows.tolist(), at.tolist(), ends.tolist(), actors, objects, strict=True):
        if actor and (row, start) > covered:
            covered = row, end
            yield row, (actor, range(start, end + 1), range(0) if start in object_ else object_)


def _best_spans(first: Scores, last: Scores, allowed: NDArray[np.bool_]) -> list[range]:
    """The best-scoring allowed (first, last) pair of each event; empty where none is allowed."""
    events, words = first.shape
    extent = np.arange(words) - np.arange(words)[:, None]
    allowed = allowed & (extent >= 0) & (extent < LONGEST)
    scores = np.where(allowed, first[:, :, None] + last[:, None], -np.inf)
    firsts, lasts = np.divmod(scores.reshape(events, words * words).argmax(1), words)
    stops = np.where(allowed.any((1, 2)), lasts + 1, 0)
    return list(map(range, firsts.tolist(), stops.tolist()))
