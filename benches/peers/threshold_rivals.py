"""Rival ways of using a confidence value, and the measures that they are compared by.

Each rival is fitted on one set of trials and returns adjusted scores for another.
"""

from pathlib import Path
from typing import NamedTuple

import lightgbm as lgb
import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve

Array = NDArray[np.float64]


class Trials(NamedTuple):
    """Label 1 is positive, and a high score means positive."""

    label: Array
    score: Array
    confidence: Array


def read(path: Path) -> Trials:
    """A file with the header `label,score,confidence`."""
    return Trials(*np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2).T)


def constant(_dev: Trials, test: Trials) -> Array:
    """The score as it is."""
    return test.score


def z_norm(dev: Trials, test: Trials) -> Array:
    """Standardise by the negatives' mean and spread at 11 even confidence points."""
    points, step = np.linspace(dev.confidence.min(), dev.confidence.max(), 11, retstep=True)
    score, confidence = dev.score[dev.label == 0], dev.confidence[dev.label == 0]
    weight = np.maximum(1 - np.abs(confidence - points[:, None]) / (step or 1.0), 0)
    filled = weight.sum(axis=1) >= 5
    points, weight = points[filled], weight[filled]
    weight /= weight.sum(axis=1, keepdims=True)
    mean = weight @ score
    spread = np.sqrt((weight * (score - mean[:, None]) ** 2).sum(axis=1)).clip(min=1e-12)
    centred = test.score - np.interp(test.confidence, points, mean)
    return np.asarray(centred / np.interp(test.confidence, points, spread))


def logistic(dev: Trials, test: Trials) -> Array:
    """Logistic regression on the standardised score, confidence and their product."""

    def terms(trials: Trials) -> Array:
        s = (trials.score - dev.score.mean()) / (dev.score.std() or 1.0)
        c = (trials.confidence - dev.confidence.mean()) / (dev.confidence.std() or 1.0)
        return np.column_stack([s, c, s * c])

    model = LogisticRegression(C=100, solver="newton-cholesky").fit(terms(dev), dev.label)
    return np.asarray(model.decision_function(terms(test)))


def fit_monotone_lightgbm(dev: Trials, threads: int) -> lgb.Booster:
    """Trees that rise with the score; every fifth row picks the number of rounds."""
    params = {
        "objective": "binary",
        "num_leaves": 8,
        "lambda_l2": 1.0,
        "monotone_constraints": [1, 0],
        "num_threads": threads,
        "deterministic": True,
        "force_row_wise": True,
        "verbose": -1,
    }
    x, y = np.column_stack([dev.score, dev.confidence]), dev.label
    held = np.arange(len(y)) % 5 == 0
    valid = [lgb.Dataset(x[held], y[held])]
    stop = lgb.early_stopping(20, verbose=False)
    trial = lgb.train(params, lgb.Dataset(x[~held], y[~held]), 500, valid, callbacks=[stop])
    return lgb.train(params, lgb.Dataset(x, y), trial.best_iteration)


def monotone_lightgbm(dev: Trials, test: Trials) -> Array:
    """The trees' margin, with ties broken by the score."""
    margin = fit_monotone_lightgbm(dev, 1).predict(np.column_stack([test.score, test.confidence]), raw_score=True)
    return np.asarray(np.asarray(margin) + 1e-9 * test.score / (dev.score.std() or 1.0))


def metrics(label: Array, value: Array) -> dict[str, float]:
    """EER where the ROC polyline crosses FAR = FRR; the rest at the best allowed threshold."""
    far, hit, _ = roc_curve(label, value, drop_intermediate=False)
    frr, slack = 1 - hit, 1e-12
    return {
        "eer": float(np.interp(0.0, far - frr, far)),
        "frr_at_far_0.01": float(frr[far <= 0.01 + slack].min()),
        "frr_at_far_0.001": float(frr[far <= 0.001 + slack].min()),
        "far_at_frr_0.01": float(far[frr <= 0.01 + slack].min()),
    }
