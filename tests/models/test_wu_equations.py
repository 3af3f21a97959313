"""Each network against its equations, written out in NumPy for one row at a time."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from eventcast.models.panel import Rows
from tests.models.wu_markets import model, noise, panel_of

NETWORKS = ["da_rnn", "ch_rnn", "ch_rnn_mean", "ch_rnn_global", "clstm"]


def lstm(w, name, x, h, c, layer=""):
    w_x, w_h, b_x, b_h = (w[f"{name}.{p}{layer}"] for p in ("weight_ih", "weight_hh", "bias_ih", "bias_hh"))
    i, f, g, o = np.split(w_x @ x + b_x + w_h @ h + b_h, 4)
    c = expit(f) * c + expit(i) * np.tanh(g)
    return expit(o) * np.tanh(c), c


def read(w, name, sequence):
    h = c = np.zeros(w[f"{name}.weight_hh_l0"].shape[1])
    states = []
    for x in sequence:
        h, c = lstm(w, name, x, h, c, "_l0")
        states.append(h)
    return np.array(states)


def score(w, name, h, c, key):
    v, w_state, b, u = (w[f"prices.{name}.{p}"] for p in ("v.weight", "W.weight", "W.bias", "U.weight"))
    return v[0] @ np.tanh(w_state @ np.r_[h, c] + b + u @ key)


def da_rnn(w, x, target):
    others = [m for m in range(len(x)) if m != target]
    h = c = d = c_d = np.zeros(w["prices.encoder.weight_hh"].shape[1])
    encoded, decoded = [], []
    for t in range(x.shape[1]):
        weighted = np.zeros(len(x))
        if others:
            weighted[others] = softmax([score(w, "input_attention", h, c, x[m]) for m in others]) * x[others, t]
        h, c = lstm(w, "prices.encoder", weighted, h, c)
        encoded.append(h)
    for y in x[target]:
        beta = softmax([score(w, "temporal_attention", d, c_d, h_i) for h_i in encoded])
        context = sum(b * h_i for b, h_i in zip(beta, encoded, strict=True))
        d, c_d = lstm(w, "prices.decoder", w["prices.w.weight"] @ np.r_[y, context] + w["prices.w.bias"], d, c_d)
        decoded.append(d)
    return np.array(decoded)


def literal(key, w, panel, day, stock, window):
    """The probability, and the cross-modal weights."""
    x, days = np.zeros((len(panel.tickers), window)), np.zeros((window, 4))
    for t, seen in enumerate(range(day - window + 1, day + 1)):
        if seen >= 0:
            x[:, t] = [int(r > 0) - int(r < 0) for r in panel.past_returns[seen, :, 2]]
            if key != "da_rnn" and (vector := panel.tensors["tweet"][seen, stock]).any():
                days[t] = (vector - w["text.mean"]) / w["text.scale"]
    eta = None
    if key == "da_rnn":
        joined = da_rnn(w, x, stock)[-1]
    elif key == "clstm":
        joined = np.r_[read(w, "text.lstm", days)[-1], read(w, "prices", x[stock, :, None])[-1]]
    else:
        s, d = read(w, "text.lstm", days), da_rnn(w, x, stock)
        if key == "ch_rnn":
            eta = softmax([s[t] @ w["query.weight"] @ d[t] for t in range(window)])
        else:
            eta = softmax(s @ w["query.vector"]) if key == "ch_rnn_global" else np.full(window, 1 / window)
        joined = np.r_[eta @ s, d[-1]]
    return expit(w["output.weight"][0] @ joined + w["output.bias"][0]), eta


@pytest.mark.parametrize(("stocks", "window"), [(1, 3), (4, 3), (3, 8)])
@pytest.mark.parametrize("key", NETWORKS)
def test_network_computes_its_equations(key, stocks, window):
    past, vectors = noise(0, 12, stocks), noise(1, 12, stocks, 4)
    past[9, 0], past[10, -1], vectors[8] = np.nan, 0, 0
    panel, predictor = panel_of(past, vectors), model(key, window=window, batch_size=5)
    # Large random weights, so that no attention is near uniform and no tanh near linear.
    weights = {
        name: noise(seed, *value.shape).astype(np.float32) * 0.7
        for seed, (name, value) in enumerate(predictor.network(panel).state_dict().items())
    } | {"text.scale": np.array([0.5, 1, 2, 3], np.float32)}
    if key == "ch_rnn_mean":
        weights["query.vector"][:] = 0
    rows = Rows(np.repeat([11, 0, 1, 9], stocks), np.tile(np.arange(stocks), 4))

    expected = [literal(key, weights, panel, *cell, window) for cell in zip(rows.day, rows.stock, strict=True)]

    np.testing.assert_allclose(predictor.predict(weights, panel, rows), [p for p, _ in expected], atol=1e-5)
    if key.startswith("ch_rnn"):
        np.testing.assert_allclose(predictor.attention(weights, panel, rows), [e for _, e in expected], atol=1e-5)
