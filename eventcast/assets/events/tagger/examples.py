"""Labelled headlines: one a line, then a tab and `actor | action | object` for each event."""

from pathlib import Path

from eventcast.assets.events.headline import Headline, Spans
from eventcast.errors import EventcastError

INVENTED = Path(__file__).with_name("examples.tsv")


def read_examples(path: Path) -> list[tuple[Headline, list[Spans]]]:
    examples = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        text, *events = line.split("\t")
        headline = Headline.read(text)
        try:
            examples.append((headline, [_locate(headline, event) for event in events]))
        except ValueError as error:
            raise EventcastError(
                f"{path}, line {number}: write each event as `actor | action | object`, in the headline's words."
            ) from error
    return examples


def _locate(headline: Headline, event: str) -> Spans:
    """Where a phrase occurs twice, the occurrence that makes the most compact event is meant."""
    actors, actions, objects = (_occurrences(headline, phrase) for phrase in event.split("|"))
    return min(
        ((actor, action, object_) for actor in actors for action in actions for object_ in objects if actor and action),
        key=lambda spans: abs(spans[1].start - spans[0].stop) + abs(spans[2].start - spans[1].stop),
    )


def _occurrences(headline: Headline, phrase: str) -> list[range]:
    phrase = phrase.strip()
    spans = (range(start, stop) for stop in range(len(headline.words) + 1) for start in range(stop))
    return [span for span in spans if headline.phrase(span) == phrase] if phrase else [range(0)]
