"""What the small network sees of a headline."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from eventcast.assets.events.headline import Headline

DIGIT = re.compile(r"\d")


def word_features(word: str, after_space: bool) -> tuple[str, str, str, str]:
    """The word itself, then three cues that still say something when it is unknown."""
    plain = DIGIT.sub("0", word.lower())
    case = "upper" if word.isupper() else "lower" if word.islower() else "title" if word[0].isupper() else "other"
    return plain, f"starts {plain[:2]}", f"ends {plain[-3:]}", f"{case} {'spaced' if after_space else 'joined'}"


def batches(headlines: Sequence[Headline], size: int) -> Iterator[list[int]]:
    """Indexes of headlines with equally many words: with no padding, no headline can sway another."""
    by_length = defaultdict(list)
    for index, headline in enumerate(headlines):
        if headline.words:
            by_length[len(headline.words)].append(index)
    for indexes in by_length.values():
        for start in range(0, len(indexes), size):
            yield indexes[start : start + size]
