"""One training loop for both networks. A lesson is a headline with the probabilities to imitate."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from eventcast.assets.events.headline import Headline
from eventcast.assets.events.tagger.features import batches
from eventcast.assets.events.tagger.networks import Student, Teacher


class Lesson(NamedTuple):
    headline: Headline
    starts: Tensor  # (words,)
    pointers: Tensor  # (words, POINTERS, words)


def fit(
    network: Teacher | Student, optimizer: torch.optim.Optimizer, lessons: Sequence[Lesson], epochs: int, size: int
) -> None:
    steps: list[list[Lesson]] = []
    for _ in range(epochs):
        shuffled = random.sample(lessons, len(lessons))
        epoch = [[shuffled[i] for i in batch] for batch in batches([each.headline for each in shuffled], size)]
        steps += random.sample(epoch, len(epoch))
    # The rate climbs for a tenth of the steps, then falls to zero.
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min(10 * (step + 1) / len(steps), 1 - step / len(steps))
    )
    network.train()
    for step in track(steps, f"Training the {type(network).__name__.lower()}"):
        headlines, starts, pointers = zip(*step, strict=True)
        with torch.autocast("cpu", torch.bfloat16):
            logits = network.read(headlines)
        (_loss(*logits, torch.stack(starts).float(), torch.stack(pointers)) / size).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    network.eval()


@torch.no_grad()
def lessons_from(teacher: Teacher, headlines: Sequence[Headline]) -> list[Lesson]:
    lessons: list[Lesson] = []
    ordered = sorted(headlines, key=lambda each: len(each.text))  # less padding of RoBERTa's pieces
    for batch in track(list(batches(ordered, 32)), "Labelling"):
        chosen = [ordered[i] for i in batch]
        starts, pointers = teacher.read(chosen)
        lessons += map(Lesson, chosen, starts.sigmoid(), pointers.softmax(-1))
    return lessons


def _loss(start_logits: Tensor, pointer_logits: Tensor, starts: Tensor, pointers: Tensor) -> Tensor:
    """Cross-entropy. A word's pointers count as much as an action is likely to start there."""
    pointing = -(pointers * pointer_logits.float().log_softmax(-1)).sum((2, 3))
    starting = binary_cross_entropy_with_logits(start_logits.float(), starts, reduction="none")
    return (2 * starting + starts * pointing).sum()
