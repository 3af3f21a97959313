"""Fitted things on disk: safetensors files that carry their settings and `fitted_through`."""

import json
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import polars as pl
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from eventcast.assets.asset import Asset, Check, Piece
from eventcast.assets.atomic import replacing
from eventcast.assets.plan import Plan
from eventcast.assets.study import Study
from eventcast.errors import EventcastError
from eventcast.models.model import Weights


class Fitted(Asset):
    """An asset whose pieces are files. A piece's session is the first that it may forecast."""

    checks: ClassVar[tuple[Check, ...]] = (
        Check.of(
            "fitted_on_the_past",
            "Everything fitted serves only sessions after the last that it saw.",
            "FROM checkpoints WHERE fitted_through >= session",
        ),
    )

    def save(self, plan: Plan, piece: Piece, weights: Weights, settings: dict[str, Any]) -> pl.DataFrame:
        """Write the file, and return its row of the `checkpoints` table."""
        through = plan.study.calendar.before(piece.session)
        # The fingerprint keeps the file that the table names intact until the table changes.
        file = f"{self.name}/{piece.model or self.name}-{through}-{plan.wanted(self.name)[piece][:8]}.safetensors"
        metadata = {"fitted_through": str(through), "settings": json.dumps(settings)}
        with replacing(plan.study.checkpoints / file) as draft:
            draft.write_bytes(save({name: np.array(array, order="C") for name, array in weights.items()}, metadata))
        return pl.DataFrame([{"asset": self.name, **piece._asdict(), "fitted_through": through, "file": file}])

    def lost(self, study: Study) -> set[Piece]:
        files = study.warehouse.read("SELECT session, model, file FROM checkpoints WHERE asset = $name", name=self.name)
        return {Piece(*piece) for *piece, file in files.rows() if not (study.checkpoints / file).exists()}

    def tidy(self, study: Study) -> None:
        kept = {study.checkpoints / file for file in study.warehouse.read("SELECT file FROM checkpoints")["file"]}
        for path in set(study.checkpoints.glob(f"{self.name}/*.safetensors")) - kept:
            path.unlink()

    def details(self, study: Study) -> dict[str, Any]:
        latest = study.warehouse.read(
            "SELECT model, arg_max(file, session) FROM checkpoints WHERE asset = $asset GROUP BY ALL ORDER BY ALL",
            asset=self.name,
        )
        return {
            f"{model} {name.removeprefix('curve.')} loss".strip(): curve
            for model, file in latest.rows()
            for name, curve in _opening(load_file, study.checkpoints / file).items()
            if name.startswith("curve.") and len(curve)
        }


def load(study: Study, asset: str, model: str = "", session: date = date.max) -> Weights:
    """The weights that serve `session`; by default the latest."""
    return _opening(load_file, path_of(study, asset, model, session))


def path_of(study: Study, asset: str, model: str, session: date) -> Path:
    query = "SELECT arg_max(file, session) FROM checkpoints WHERE asset = $asset AND model = $model AND session <= $day"
    file = study.warehouse.read(query, asset=asset, model=model, day=session).item()
    if file is None:
        raise EventcastError(f"This study has not fitted {model or asset} yet. Do that with `eventcast run`.")
    return study.checkpoints / file


def metadata(path: Path) -> dict[str, str]:
    """A file's `fitted_through`, and its `settings` as JSON."""
    return _opening(lambda file: safe_open(file, "numpy").metadata(), path)


def _opening(read: Callable[[Path], Any], path: Path) -> Any:
    try:
        return read(path)
    except (SafetensorError, FileNotFoundError) as error:
        raise EventcastError(f"{path} is missing or damaged. Delete it, and `eventcast run` fits it again.") from error
