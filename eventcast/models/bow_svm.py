"""The baseline of Luss and d'Aspremont (2012): a day's headlines as a TF-IDF bag of words, and an SVM."""

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from eventcast.models.model import Model, Weights
from eventcast.models.panel import Examples, Panel, Rows
from eventcast.models.words import MOST_WORDS, bags, headline_words, pack, unpack


class BowSvm(Model):
    def fit(self, panel: Panel, train: Examples, dev: Examples) -> Weights:
        documents = _documents(panel, train)
        frequencies = (
            documents.list.unique()
            .explode()
            .drop_nulls()
            .value_counts()
            .sort("count", "word", descending=[True, False])
            .head(MOST_WORDS)
        )
        weights = {
            "words": pack(frequencies["word"].to_list()),
            "idf": 1 + np.log((1 + len(train)) / (1 + frequencies["count"].to_numpy())),
            "plane": np.zeros(len(frequencies)),
        }
        if len(frequencies) and train.up.any() and not train.up.all():
            svm = LinearSVC(random_state=self.seed).fit(_tf_idf(weights, documents), train.up)
            weights["plane"] = svm.coef_[0].copy()
        # The calibration has an intercept of its own, so the SVM's is not kept.
        return weights | {"calibration": _platt(_margins(weights, panel, dev), dev.up)}

    def predict(self, weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
        slope, intercept = weights["calibration"]
        return expit(slope * _margins(weights, panel, rows) + intercept)


def _documents(panel: Panel, rows: Rows) -> pl.Series:
    """For each row, the words of that day's headlines about that stock."""
    cells = pl.DataFrame({"day": rows.day, "stock": rows.stock}).cast(pl.Int64)
    headlines = panel.texts.get("headlines", cells.clear().with_columns(text=pl.lit("")))
    days = headlines.group_by(pl.col("day", "stock").cast(pl.Int64)).agg(pl.col("text").str.join("\n"))
    joined = cells.join(days, ["day", "stock"], how="left", maintain_order="left")
    return joined.select(word=headline_words(pl.col("text"))).to_series()


def _tf_idf(weights: Weights, documents: pl.Series) -> csr_array:
    values = bags(unpack(weights["words"]), documents).astype(float)
    values.sum_duplicates()
    values.data *= weights["idf"][values.indices]
    return normalize(values) if values.nnz else values


def _margins(weights: Weights, panel: Panel, rows: Rows) -> np.ndarray:
    return _tf_idf(weights, _documents(panel, rows)) @ weights["plane"]


def _platt(margins: np.ndarray, up: np.ndarray) -> np.ndarray:
    """Platt's sigmoid, as (slope, intercept). The slope is kept from turning the SVM's ranking round."""
    rises, falls = up.sum(), (~up).sum()
    targets = np.where(up, (rises + 1) / (rises + 2), 1 / (falls + 2))

    def loss(line: np.ndarray) -> float:
        logits = line[0] * margins + line[1]
        return (np.logaddexp(0, logits) - targets * logits).sum()

    return minimize(loss, np.zeros(2), bounds=[(0, None), (None, None)]).x
