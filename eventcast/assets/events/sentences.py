"""Rewrites a headline, word for word, as sentences that a parser trained on prose can read."""

from collections.abc import Iterator

from eventcast.assets.events.headline import Headline


def as_sentences(headline: Headline) -> Iterator[tuple[int, list[str], list[bool]]]:
    """Each clause's first index in the headline, its words, and whether a space follows each."""
    words = [word[0] for word in headline.words]
    spaces = [headline.is_spaced(index) for index in range(len(words))]
    long = [word for word in words if len(word) > 3 and word.isalpha()]
    if sum(word[0].islower() for word in long) <= len(long) // 5:
        words = words[:1] + [word.lower() if word.istitle() else word for word in words[1:]]
    breaks = [
        i for i, word in enumerate(words) if word in (";", ":", "--") or (word == "-" and spaces[i - 1])
    ]
    for start, stop in zip([0, *(i + 1 for i in breaks)], [*breaks, len(words)], strict=True):
        if start < stop:
            yield start, [*words[start:stop], "."], [*spaces[start : stop - 1], False, False]
