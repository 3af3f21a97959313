"""When predictors are refitted, on which days, and what each fit and forecast depends on."""

from datetime import date
from itertools import accumulate

import numpy as np

from eventcast.assets.asset import Piece, fingerprint
from eventcast.assets.plan import Plan
from eventcast.assets.study import Study
from eventcast.errors import EventcastError
from eventcast.models.panel import LOOKBACK, Examples

CONTROL = "price_only"
FEWEST_DAYS = 20
ASSET_OF_INPUT = {
    "headlines": "raw_headlines",
    "events": "events",
    "event": "daily_event_tensors",
    "word": "daily_event_tensors",
    "tweets": "raw_tweets",
    "tweet": "daily_tweet_tensors",
}


def text_assets(study: Study, model: str) -> list[str]:
    """The assets whose text the model reads in this study."""
    inputs, settings = study.inputs(model), study.settings
    kinds = {kind: "tweets" if kind.startswith("tweet") else "headlines" for kind in inputs}
    present = [kind for kind, text in kinds.items() if getattr(settings, text)]
    if missing := [text for kind, text in kinds.items() if kind not in present and (kind != text or not present)]:
        raise EventcastError(f"The model {model} reads {missing[0]}, and the study has no [[{missing[0]}]].")
    return sorted({name for kind in present for name in (ASSET_OF_INPUT[kind], f"raw_{kinds[kind]}")})


def folds(plan: Plan) -> list[list[date]]:
    """The test sessions, in runs that share a fit. Counted from `test_from`, so that new days move no boundary."""
    tested = [session for session in plan.sessions if session >= plan.settings.test_from]
    if not tested or plan.study.calendar.after(max(plan.return_days, default=tested[0])) < tested[0]:
        raise EventcastError(f"The data ends before test_from ({plan.settings.test_from}). Set an earlier date.")
    size = plan.settings.refit_every
    return [tested[start : start + size] for start in range(0, len(tested), size)]


def split(study: Study, examples: Examples, before: int) -> tuple[Examples, Examples]:
    """The examples of the days before day `before`, as training days and the dev days after them."""
    known = examples[examples.day < before]
    days = np.unique(known.day)
    if len(days) < FEWEST_DAYS:
        advice = "Set a later test_from." if len(days) else 'Prices without opens need label = "close_to_close".'
        raise EventcastError(
            f"Only {len(days)} sessions between start and test_from have a known {study.settings.label} move, "
            f"and a fit needs {FEWEST_DAYS}. {advice}"
        )
    first_dev = days[-np.clip(round(len(days) * study.settings.dev_share), 1, len(days) - 1)]
    return known[known.day < first_dev], known[known.day >= first_dev]


def donors(sessions: list[date], past: list[date], seed: int) -> list[date]:
    """For the shuffled-text control: a session of the last year before the fit, drawn for each of `sessions`."""
    year = past[-252:]
    return [year[int(fingerprint(session, seed), 16) % len(year)] for session in sessions]


class History:
    """Fingerprints of a model's inputs over any span of sessions, from running sums."""

    def __init__(self, plan: Plan, model: str) -> None:
        self.day_of = {session: day for day, session in enumerate(plan.sessions)}
        texts = [plan.wanted(name) for name in text_assets(plan.study, model)]
        daily = (sum(int(text[Piece(session)], 16) for text in texts) for session in plan.sessions)
        self._texts = [0, *accumulate(daily)]
        self._returns = [0, *accumulate(plan.return_days.get(session, 0) for session in plan.sessions)]
        self._opening = plan.return_days.get(plan.study.calendar.before(plan.sessions[0]))

    def before(self, session: date) -> tuple:
        """What a fit for this session reads."""
        day = self.day_of[session]
        return day, self._texts[day], self._returns[day], self._opening

    def window(self, session: date) -> tuple:
        """What a forecast reads: a month of text to this cutoff, and of returns to the previous close."""
        day = self.day_of[session]
        texts = self._texts[day + 1] - self._texts[max(0, day + 1 - LOOKBACK)]
        return texts, self._returns[day] - self._returns[max(0, day - LOOKBACK)]
