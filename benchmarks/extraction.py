"""Both extractors against stock spaCy: python -m benchmarks.extraction [HEADLINES.txt]"""

import random
import sys
from functools import partial
from pathlib import Path

from benchmarks.timing import seconds, show_ratio
from eventcast.assets.events.extraction import extract
from eventcast.assets.events.reverb import parser
from eventcast.assets.events.tagger.examples import INVENTED, read_examples

COUNT = 5_000


def invented_headlines() -> list[str]:
    """Pairs of the invented examples, since a single one is shorter than a real headline."""
    texts = [headline.text for headline, _ in read_examples(INVENTED)]
    chance = random.Random(0)
    return ["; ".join(chance.sample(texts, 2)) for _ in range(COUNT)]


def main() -> None:
    texts = Path(sys.argv[1]).read_text("utf-8").splitlines()[:COUNT] if sys.argv[1:] else invented_headlines()
    stock = parser()  # en_core_web_sm without NER and lemmatizer; it only parses, and finds no events
    baseline = seconds(lambda: list(stock.pipe(texts)), repeats=2)
    for extractor in ("tagger", "reverb"):
        ours = seconds(partial(extract, texts, extractor), repeats=2)
        show_ratio(f"extraction: {len(texts):,} headlines, {extractor} vs en_core_web_sm", baseline, ours)


if __name__ == "__main__":
    main()
