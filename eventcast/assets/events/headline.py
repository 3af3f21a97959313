"""A headline as the words that both extractors read."""

import re
from dataclasses import dataclass

# The desk's routing labels, which can be stacked: "RPT-UPDATE 2-".
WIRE_PREFIXES = re.compile(
    r"""^(?:\s*(?:
        (?:UPDATE|WRAPUP|RPT|REFILE|CORRECTED|CORRECTION|OFFICIAL|EXCLUSIVE|BRIEF|TEXT|TABLE|PREVIEW|ANALYSIS
          |INTERVIEW|FEATURE|INSIGHT|COLUMN|POLL|FACTBOX|TIMELINE|DEALTALK|HIGHLIGHTS|REG)
        \s*\d*\s*(?:-+|:)
    ))+""",
    re.VERBOSE | re.IGNORECASE,
)
WORD = re.compile(
    r"""<[\w.=^]+>                                  # an instrument code: <AAPL.O>
      | (?:[a-z]\.){2,}                             # U.S.
      | (?:inc|corp|co|ltd|st|jr|mr|dr|no|vs)\.(?!\.)
      | \w+(?=n['’`]t\b) | n['’`]t\b
      | (?<=[\w.])['’`](?:s|re|ll|ve|d|m)\b
      | [$£€]?\w+(?:(?:[&.]|(?<=\d)[,:/](?=\d)|['’](?!(?:s|re|ll|ve|d|m)\b))\w+)*
      | \.{2,} | -{2,} | \S""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Headline:
    text: str
    words: list[re.Match[str]]

    @classmethod
    def read(cls, text: str) -> "Headline":
        text = " ".join(WIRE_PREFIXES.sub("", text).split())
        return cls(text, list(WORD.finditer(text)))

    def phrase(self, span: range) -> str:
        """The words in `span`, spelled and spaced as they were written."""
        return self.text[self.words[span[0]].start() : self.words[span[-1]].end()] if span else ""

    def is_spaced(self, index: int) -> bool:
        """Whether a space follows the word, which tells a dash from a hyphen."""
        return self.text.startswith(" ", self.words[index].end())
