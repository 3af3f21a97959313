"""The assets that fit predictors and forecast with them."""

from collections.abc import Iterator
from itertools import groupby

import polars as pl

from eventcast.assets.asset import ALL_ROWS, BY_MODEL, WHOLE, Asset, Built, Check, Piece, Reach, fingerprint
from eventcast.assets.checkpoint import Fitted
from eventcast.assets.plan import Plan
from eventcast.assets.progress import bar
from eventcast.assets.study import Study
from eventcast.assets.training.explanation import explain
from eventcast.assets.training.forecasting import forecast
from eventcast.assets.training.panels import load_examples, load_panel, rows_frame
from eventcast.assets.training.recipe import Recipe, fit_settings
from eventcast.assets.training.walk_forward import CONTROL, History, folds, split, text_assets
from eventcast.assets.workers import Workers
from eventcast.models.panel import Examples

MOST_EXPLAINED = 20


def _texts_read(study: Study, reach: Reach) -> dict[str, Reach]:
    return {name: reach for model in study.settings.models for name in text_assets(study, model)}


class Checkpoints(Fitted):
    """One fit per model and refit, on all earlier sessions, stopped early on the latest of them."""

    name = "checkpoints"
    shown = "SELECT model, fitted_through, file FROM checkpoints WHERE asset = 'checkpoints'"
    tables = {
        "checkpoints": f"asset = 'checkpoints' AND {BY_MODEL}",
        # These rows go with the model's first fit.
        "dev_forecasts": "model = piece_model AND piece_session = "
        "(SELECT min(session) FROM stamps WHERE asset = 'checkpoints')",
    }

    def needs(self, study: Study) -> dict[str, Reach]:
        return {"returns": Reach.ALL} | _texts_read(study, Reach.EARLIER_DAYS)

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        wanted: dict[Piece, str] = {}
        for model in {*plan.settings.models, CONTROL}:
            history = History(plan, model)
            how = fingerprint(Recipe.of(plan.study, model), plan.study.inputs(model), fit_settings(plan.study))
            for number, (first, *_) in enumerate(folds(plan)):
                wanted[Piece(first, model)] = fingerprint(how, history.before(first), number == 0)
        return wanted

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        study, pieces = plan.study, sorted(pieces, key=lambda piece: piece.model)
        if any(map(study.inputs, study.settings.models)):
            plan.require_past("headlines", "tweets")
        examples = load_examples(study, plan.sessions)
        splits = {piece: split(study, examples, plan.sessions.index(piece.session)) for piece in pieces}
        fits = workers.map(Recipe.fit, self._tasks(plan, splits))
        with bar("Fitting models", len(pieces)) as advance:
            for piece, (weights, p_up) in zip(pieces, fits, strict=True):
                dev = rows_frame(splits[piece][1], plan.sessions, plan.settings.targets)
                rows = {"checkpoints": self.save(plan, piece, weights, fit_settings(plan.study))}
                if piece.session == study.first_test_session:
                    rows["dev_forecasts"] = dev.with_columns(model=pl.lit(piece.model), p_up=p_up)
                yield Built([piece], rows)
                advance()

    def _tasks(self, plan: Plan, splits: dict[Piece, tuple[Examples, Examples]]) -> Iterator[tuple]:
        for model, pieces in groupby(splits, lambda piece: piece.model):
            own = [splits[piece] for piece in pieces]
            panel = load_panel(plan.study, plan.sessions[: own[-1][1].day.max() + 1], plan.study.inputs(model))
            for train, dev in own:
                yield Recipe.of(plan.study, model), panel.between(0, dev.day.max() + 1), train, dev, dev


class Forecasts(Asset):
    """One row per out-of-sample session, target and model: the probability of a rise."""

    name = "forecasts"
    shown = "SELECT session, ticker, model, round(p_up, 3) AS p_up FROM forecasts"
    daily = True
    tables = {"forecasts": BY_MODEL, "controls": BY_MODEL}
    checks = (
        Check.of(
            "out_of_sample",
            "Each forecast comes from a fit on earlier sessions only.",
            "FROM forecasts WHERE fitted_through >= session",
        ),
    )

    def needs(self, study: Study) -> dict[str, Reach]:
        so_far = Reach.THIS_AND_EARLIER_DAYS
        return {"returns": Reach.ALL, "checkpoints": so_far} | _texts_read(study, so_far)

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        fits = plan.wanted("checkpoints")
        wanted: dict[Piece, str] = {}
        for model in plan.settings.models:
            history = History(plan, model)
            for fold in folds(plan):
                fit = fits[Piece(fold[0], model)], fits[Piece(fold[0], CONTROL)]
                wanted |= {Piece(session, model): fingerprint(fit, history.window(session)) for session in fold}
        return wanted

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        asked = set(pieces)
        with bar("Forecasting", len(pieces)) as advance:
            for model in plan.settings.models:
                for fold in folds(plan):
                    if sessions := [session for session in fold if Piece(session, model) in asked]:
                        rows = forecast(plan, model, fold[0], sessions)
                        tables = {
                            "forecasts": rows.drop("p_shuffled", "p_price_only"),
                            "controls": rows.drop("p_up", "fitted_through"),
                        }
                        yield Built([Piece(session, model) for session in sessions], tables)
                        advance(len(sessions))


class Explanations(Asset):
    """The texts that moved the first model's latest forecasts most, for its twenty most confident ones."""

    name = "explanations"
    shown = "SELECT ticker, text, effect FROM explanations"
    tables = {"explanations": ALL_ROWS}
    upstream = {"forecasts": Reach.WHAT_THERE_IS}

    def wanted(self, plan: Plan) -> dict[Piece, str]:
        model = plan.settings.models[0]
        made = [(piece, stamp) for piece, stamp in plan.stamps("forecasts").items() if piece.model == model]
        return {WHOLE: fingerprint(max(made))} if made else {}

    def build(self, plan: Plan, pieces: list[Piece], workers: Workers) -> Iterator[Built]:
        model = plan.settings.models[0]
        latest = plan.study.warehouse.read(
            "FROM forecasts WHERE model = $model QUALIFY session = max(session) OVER () "
            "ORDER BY abs(p_up - 0.5) DESC, ticker LIMIT $most",
            model=model,
            most=MOST_EXPLAINED,
        )
        if latest.is_empty():
            yield Built(pieces)
        else:
            rows = explain(plan.study, model, latest["session"][0], latest["ticker"].to_list())
            yield Built(pieces, {"explanations": rows})
