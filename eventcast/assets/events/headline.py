"""A headline as the words that both extractors read."""

import re
from dataclasses import dataclass
from itertools import islice

from eventcast.assets.events.event import Event

Spans = tuple[range, range, range]  # the words of an actor, an action and an object

# The desk's routing labels, which can be stacked: "RPT-UPDATE 2-".
WIRE_PREFIXES = re.compile(
    r"""^(?:
        (?!(?-i:\w[a-z]+-\w))  # "Feature-phone sales" has no label
        (?:UPDATE|WRAPUP|RPT|REFILE|CORRECTED|CORRECTION|OFFICIAL|EXCLUSIVE|BRIEF|TEXT|TABLE|PREVIEW|ANALYSIS
          |INTERVIEW|FEATURE|INSIGHT|COLUMN|POLL|FACTBOX|TIMELINE|DEALTALK|HIGHLIGHTS|REG)
        \s?\d*\s?(?:-+|:)\s?
    )+""",
    re.VERBOSE | re.IGNORECASE,
)
WORD = re.compile(
    r"""<[\w.=^]+>                                  # an instrument code: <AAPL.O>
      | (?:[a-z]\.){2,}                             # U.S.
      | (?:inc|corp|co|ltd|st|jr|mr|dr|no|vs)\.(?!\.)
      | (?<=[\w.])'(?:s|re|ll|ve|d|m)\b
      | [$£€]?\w+(?:(?:[&.]|(?<=\d)[,:/](?=\d)|'(?!(?:s|re|ll|ve|d|m)\b))\w+)*
      | \.{2,} | -{2,} | \S""",
    re.VERBOSE | re.IGNORECASE,
)
APOSTROPHES = str.maketrans("\N{RIGHT SINGLE QUOTATION MARK}`", "''")
MOST_WORDS = 100  # a longer line is no headline; its tail is not read


@dataclass(frozen=True)
class Headline:
    text: str
    words: list[str]
    starts: list[int]  # where each word is in the text

    @classmethod
    def read(cls, text: str) -> "Headline":
        text = WIRE_PREFIXES.sub("", " ".join(text.split()))
        found = list(islice(WORD.finditer(text.translate(APOSTROPHES)), MOST_WORDS))
        return cls(text, [word[0] for word in found], [word.start() for word in found])

    @property
    def spaces(self) -> list[bool]:
        """Whether a space comes before each word, which tells a dash from a hyphen."""
        return [self.text[start - 1] == " " for start in self.starts]

    def event(self, spans: Spans) -> Event:
        return Event(*map(self.phrase, spans))

    def phrase(self, span: range) -> str:
        if not span:
            return ""
        last = span[-1]
        return self.text[self.starts[span.start] : self.starts[last] + len(self.words[last])]
