"""The established boosting libraries, set up for the same job as skewboost.

Class weights match cost = (λ·FRR + FAR) / (λ + 1), and a score of at least 0 accepts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import catboost
import lightgbm
import numpy as np
import xgboost

Array = Any
Scorer = Callable[[Array], Array]
THREADS = 2


@dataclass(frozen=True)
class Job:
    """What to train."""

    depth: int
    lam: float = 1.0
    rounds: int = 200

    def rate(self, rows: int) -> float:
        """Learning rates for 200 rounds. Small sets overfit the threshold, the more so at a high λ."""
        if rows >= 200_000:
            return 0.5 if self.depth == 1 else 0.3
        if self.lam >= 3:
            return 0.1 if self.depth == 1 else 0.02
        return 0.3 if self.depth == 1 else 0.1

    def weights(self, y: Array) -> Array:
        """Row weights that make the loss follow the cost."""
        weights = np.where(y == 1, self.lam / np.sum(y == 1), 1 / np.sum(y == 0))
        return weights / weights.mean()

    def cost(self, y: Array, scores: Array) -> float:
        """The cost of accepting at 0."""
        return float(self.lam * np.mean(scores[y == 1] < 0) + np.mean(scores[y == 0] >= 0)) / (self.lam + 1)


def lightgbm_settings(job: Job, rows: int, quantized: bool) -> dict[str, Any]:
    """Quantised gradients are faster on large sets."""
    settings: dict[str, Any] = {"objective": "binary", "max_depth": job.depth, "num_leaves": 2**job.depth}
    settings |= {"learning_rate": job.rate(rows), "num_threads": THREADS, "seed": 0, "verbose": -1}
    if quantized:
        settings |= {"use_quantized_grad": True, "num_grad_quant_bins": 32, "force_col_wise": True}
    return settings


def fit_lightgbm(x: Array, y: Array, job: Job, quantized: bool = False) -> Scorer:
    """LightGBM through its native interface."""
    data = lightgbm.Dataset(x, y, weight=job.weights(y))
    model = lightgbm.train(lightgbm_settings(job, len(y), quantized), data, job.rounds)
    return lambda rows: model.predict(rows, raw_score=True, num_threads=THREADS)


def fit_xgboost(x: Array, y: Array, job: Job) -> Scorer:
    """XGBoost's hist method, with its fastest input and prediction paths."""
    settings: dict[str, Any] = {"objective": "binary:logistic", "tree_method": "hist", "max_depth": job.depth}
    settings |= {"eta": job.rate(len(y)), "nthread": THREADS, "seed": 0}
    model = xgboost.train(settings, xgboost.QuantileDMatrix(x, y, weight=job.weights(y), nthread=THREADS), job.rounds)
    return lambda rows: model.inplace_predict(rows, predict_type="margin")


def fit_catboost(x: Array, y: Array, job: Job) -> Scorer:
    """CatBoost, whose oblivious trees score column-major batches several times faster than row-major ones."""
    settings: dict[str, Any] = {"loss_function": "Logloss", "iterations": job.rounds, "depth": job.depth}
    settings |= {"learning_rate": job.rate(len(y)), "thread_count": THREADS, "random_seed": 0}
    model = catboost.CatBoost(settings | {"allow_writing_files": False})
    model.fit(x, y, sample_weight=job.weights(y), verbose=False)
    return lambda rows: model.predict(rows, prediction_type="RawFormulaVal", thread_count=THREADS)


PEERS: dict[str, Callable[[Array, Array, Job], Scorer]] = {
    "LightGBM": fit_lightgbm,
    "LightGBM, quantised": partial(fit_lightgbm, quantized=True),
    "XGBoost": fit_xgboost,
    "CatBoost": fit_catboost,
}


def load(path: Path) -> tuple[Array, Array]:
    """Row-major f32 features and 0/1 labels, from a CSV or .npy table whose last column is the label."""
    table = np.load(path) if path.suffix == ".npy" else np.genfromtxt(path, delimiter=",", skip_header=1)
    return np.ascontiguousarray(table[:, :-1], dtype=np.float32), table[:, -1].astype(np.int32)
