"""Rewrites a headline, word for word, as sentences that a parser trained on prose can read.

Every reading keeps one word for each of the headline's, so a span of one is a span of the other.
"""

from collections.abc import Container, Iterator
from itertools import pairwise

from eventcast.assets.events.headline import Headline

Words = list[str]

BREAKS = {";", ":", "--", "\N{EN DASH}", "\N{EM DASH}"}
# Words that stand for a dropped "is": "profit up 5 percent", "bank under pressure".
STATES = {"up", "down", "flat", "higher", "lower", "steady", "near", "under"}
THIRD_PERSON = [("s", ""), ("es", ""), ("ies", "y")]


def clauses(headline: Headline) -> Iterator[tuple[int, Words]]:
    """Each clause's first index in the headline, and its words in sentence case."""
    words = [_affirmed(word) for word in _sentence_case(headline.words)]
    breaks = [index for index in range(len(words)) if _is_break(headline, index)]
    for before, after in pairwise([-1, *breaks, len(words)]):
        if after - before > 2:
            yield before + 1, words[before + 1 : after]


def readings(words: Words, verbs: Container[str]) -> Iterator[Words]:
    """Ways to put a plain verb in a clause where the parser found none, the likeliest first."""
    inner = [(index, word.lower()) for index, word in enumerate(words) if index]
    guesses = [
        *((i, "will") for i, word in inner[:-1] if word == "to" and words[i + 1].lower() in verbs),
        *((i, "takes") for i, word in inner if any(stem in verbs for stem in _stems(word))),
        *((i, "take") for i, word in inner if word in verbs and words[i - 1].endswith("s")),
        *((i, "is") for i, word in inner[:-1] if word in STATES),
    ]
    for index, verb in guesses[:4] if len(words) > 2 else []:
        yield [*words[:index], verb, *words[index + 1 :]]


def _affirmed(word: str) -> str:
    """The parser knows "did" but not "didn't" as one word. The event keeps the headline's negation."""
    return {"won't": "will", "can't": "can"}.get(word.lower()) or word.removesuffix("n't") or word


def _stems(word: str) -> list[str]:
    """What the verb would be, were this word its third person: "cuts", "misses", "denies"."""
    return [word.removesuffix(ending) + stem for ending, stem in THIRD_PERSON if word.endswith(ending)]


def _is_break(headline: Headline, index: int) -> bool:
    """A hyphen ends a clause after a space, or after a label in capitals such as "US STOCKS-"."""
    if headline.words[index] != "-":
        return headline.words[index] in BREAKS
    before = headline.text[: headline.starts[index]]
    return before.endswith(" ") or (before.isupper() and len(before) > 4)


def _sentence_case(words: Words) -> Words:
    long = [word for word in words if len(word) > 3 and word.isalpha()]
    if sum(word[0].islower() for word in long) > len(long) // 5:
        return words
    shouted = all(word.isupper() for word in long)
    return words[:1] + [word.lower() if word.istitle() or shouted else word for word in words[1:]]
