"""Which searches on X are still to do. Posts cost money, so no ticker's hour is searched twice."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field

from eventcast.assets.ingest.live.folders import State

Span = tuple[datetime, datetime]  # the start is in it and the end is not

QUERY_LENGTH = 512
CASHTAG = re.compile(r"[A-Z]{1,6}([._][A-Z]{1,2})?")


class Search(BaseModel):
    cashtags: list[str]
    query: str
    start: datetime
    end: datetime
    next_token: str | None = None

    @classmethod
    def of(cls, cashtags: list[str], span: Span, without: Sequence[str] = ()) -> Self:
        """For as many of `cashtags` as a query holds. What room is left excludes posts that carry one of `without`."""
        wanted = list(cashtags)
        while len(query := f"(${' OR $'.join(wanted)}) -is:retweet") > QUERY_LENGTH:
            wanted.pop()
        for tag in without:
            if len(narrower := f"{query} -${tag}") <= QUERY_LENGTH:
                query = narrower
        return cls(cashtags=wanted, query=query, start=span[0], end=span[1])


class Progress(State):
    charged: int = 0  # in posts: those received, and all that an unanswered request could have held
    searched: dict[str, list[Span]] = Field(default_factory=dict)  # by cashtag, in order, with no two touching
    unfinished: Search | None = None

    def mark_searched(self, cashtags: list[str], span: Span) -> None:
        for tag in cashtags:
            merged: list[Span] = []
            for start, end in sorted([*self.searched.get(tag, []), span]):
                if merged and start <= merged[-1][1]:
                    merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
                else:
                    merged.append((start, end))
            self.searched[tag] = merged

    def gaps(self, cashtag: str, span: Span) -> Iterator[Span]:
        start, end = span
        for searched_from, searched_to in [*self.searched.get(cashtag, []), (end, end)]:
            if start < min(searched_from, end):
                yield start, min(searched_from, end)
            start = max(start, searched_to)

    def next_search(self, cashtags: list[str], span: Span) -> Search | None:
        """The search that was cut short, or else one of the latest gap."""
        cut = self.unfinished
        if cut and cut.end > span[0] and set(cut.cashtags) <= set(cashtags):
            return cut.model_copy(update={"start": max(cut.start, span[0])})
        lacking = defaultdict(list)
        for tag in cashtags:
            for gap in self.gaps(tag, span):
                lacking[gap].append(tag)
        if not lacking:
            return None
        latest = max(lacking)
        stored_already = [tag for tag in self.searched if not any(self.gaps(tag, latest))]
        return Search.of(lacking[latest], latest, without=stored_already)


def cashtags_of(targets: list[str]) -> dict[str, str]:
    """Each target by its cashtag. Yahoo's BRK-B is $BRK.B, and an index such as ^GSPC has none."""
    spelled = {target.upper().replace("-", "."): target for target in targets}
    return {tag: target for tag, target in spelled.items() if CASHTAG.fullmatch(tag)}
