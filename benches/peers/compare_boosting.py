"""Time skewboost's boosting beside LightGBM, XGBoost and CatBoost, with 200 rounds and two threads."""

import argparse
import json
import os
import subprocess
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import lightgbm
import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB

import make_tables
from report import RELEASE, SKEWBOOST, best_time, print_header, print_row, run
from tabular_peers import PEERS, THREADS, Array, Job, Scorer, lightgbm_settings, load

Paths = tuple[Path, Path]
SMALL_TABLES = ("mammography", "hypothyroid", "satimage", "adult", "phoneme", "spambase")
# CatBoost trains several times slower than these on every table here.
FAST_TRAINERS = ("LightGBM", "LightGBM, quantised", "XGBoost")


def library(paths: Paths, depth: int, **settings: object) -> dict[str, float]:
    """Our times and test cost through the library."""
    job = json.dumps({"depth": depth, "folds": 0} | settings)
    figures: dict[str, float] = json.loads(run(RELEASE / "examples" / "time_boosting", *paths, job))
    return figures


def fastest(actions: dict[str, Callable[[], object]], budget: float = 1.0, most: int = 5) -> tuple[str, float]:
    """The name and time of the fastest action."""
    return min(((name, best_time(action, budget, most)) for name, action in actions.items()), key=lambda pair: pair[1])


def fastest_fit(train: Path, job: Job, peers: Iterable[str] = FAST_TRAINERS) -> tuple[str, float, dict[str, Scorer]]:
    """The fastest peer to train, its time, and every peer's model."""
    (x, y), models = load(train), {}

    def fit(peer: str) -> None:
        models[peer] = PEERS[peer](x, y, job)

    return *fastest({peer: partial(fit, peer) for peer in peers}), models


def adaboost_time(learner: object, train: Path) -> float:
    """What 200 rounds would take scikit-learn. It gives up after a few, once a round is no better than chance."""
    (x, y), model, job = load(train), AdaBoostClassifier(learner, n_estimators=10), Job(1)
    seconds = best_time(lambda: model.fit(x, y, job.weights(y)))
    return seconds * job.rounds / min(len(model.estimators_) + 1, 10)


def command(*words: object) -> float:
    """The time of a skewboost command whose output is thrown away."""
    line = [str(word) for word in (SKEWBOOST, *words)]
    return best_time(lambda: subprocess.run(line, stdout=subprocess.DEVNULL, check=True), budget=2.0)


def large(options: argparse.Namespace) -> None:
    """Training and prediction on a million rows."""
    paths, model = make_tables.paths("1M × 50", options.work), options.work / "large.model"
    x, y = load(paths[1])
    for depth in options.depths:
        job, name = Job(depth), f"1M × 50, depth {depth}"
        peer, theirs, models = fastest_fit(paths[0], job, PEERS)
        default, costs = library(paths, depth, folds=5), job.cost(y, models[peer](x))
        ours = command("train", paths[0], "--depth", depth, "-o", model)
        print_row(
            f"`train` from .npy, {name} (test cost {default['cost']:.4f} against {costs:.4f})", peer, theirs, ours
        )
        print_row(f"exact discrete training, {name}", peer, theirs, library(paths, depth, method="discrete")["fit"])
        for what, rows, key in (
            ("250k rows, column-major", np.asfortranarray(x), "predict"),
            ("250k rows, row-major", x, "predict_row_major"),
            ("one row", x[:1], "one_row"),
        ):
            peer, theirs = fastest({peer: partial(score, rows) for peer, score in models.items()}, 0.25, 200)
            print_row(f"scoring {what}, depth {depth}", peer, theirs, default[key])


def small(options: argparse.Namespace) -> None:
    """The six real tables, as geometric means."""

    def with_folds(peer: str, x: Array, y: Array, job: Job) -> None:
        for held in (np.arange(len(y)) % 5 == fold for fold in range(5)):
            PEERS[peer](x[~held], y[~held], job)(x[held])
        PEERS[peer](x, y, job)

    for depth in options.depths:
        times = []
        for name in SMALL_TABLES:
            paths = (options.tables / f"{name}.train.csv", options.tables / f"{name}.test.csv")
            peer, theirs, _ = fastest_fit(paths[0], Job(depth))
            folded = best_time(partial(with_folds, peer, *load(paths[0]), Job(depth)))
            times.append((theirs, library(paths, depth)["fit"], folded, library(paths, depth, folds=5)["fit"]))
        means = [geometric_mean(column) for column in zip(*times, strict=True)]
        print_row(f"six small tables, depth {depth}, no folds", "the fastest on each", means[0], means[1])
        print_row(f"six small tables, depth {depth}, five folds", "the same, with five folds", means[2], means[3])


def shapes(options: argparse.Namespace) -> None:
    """Tables of other shapes, without folds."""
    for name in options.shapes:
        paths = make_tables.paths(name, options.work)
        x, y = load(paths[1])
        for depth in options.depths:
            peer, theirs, models = fastest_fit(paths[0], Job(depth))
            ours, cost = library(paths, depth), Job(depth).cost(y, models[peer](x))
            print_row(
                f"{name}, depth {depth} (test cost {ours['cost']:.4f} against {cost:.4f})", peer, theirs, ours["fit"]
            )


def variants(options: argparse.Namespace) -> None:
    """Other settings, beside the nearest thing that the peers have."""
    paths, model = make_tables.paths("100k × 50", options.work), options.work / "variant.model"
    peer, theirs, _ = fastest_fit(paths[0], Job(1))
    for balancing in ("none", "viola-jones", "pham-cham"):
        print_row(
            f"100k × 50, depth 1, balancing {balancing}", peer, theirs, library(paths, 1, balancing=balancing)["fit"]
        )
    print_row("100k × 50, depth 1, column-major", peer, theirs, library(paths, 1, column_major=True)["fit"])
    train = partial(command, "train", paths[0], "--folds", 0, "-o", model)
    print_row(
        "100k × 50, depth 1, `train --method least-squares`",
        peer,
        theirs,
        train("--method", "least-squares", "--depth", 1),
    )
    for learner, rival in (("gaussian", GaussianNB()), ("linear", RidgeClassifier())):
        job, ours = f"100k × 50, `train --learner {learner}`", train("--learner", learner)
        print_row(job, f"scikit-learn's AdaBoost of {type(rival).__name__}", adaboost_time(rival, paths[0]), ours)
        print_row(job, f"{peer}, stumps", theirs, ours)
    ours = command("sweep", paths[0], "--lambda", "0.1,1,10", "--depth", 1)
    print_row("100k × 50, depth 1, `sweep` over three λ", f"{peer}, 15 times four fifths of a fit", 12 * theirs, ours)
    x = np.asfortranarray(load(paths[1])[0])
    for depth in (6, 10):
        peer, theirs, models = fastest_fit(paths[0], Job(depth), PEERS if depth < 8 else FAST_TRAINERS)
        figures = library(paths, depth)
        print_row(f"100k × 50, depth {depth}", peer, theirs, figures["fit"])
        peer, theirs = fastest({peer: partial(score, x) for peer, score in models.items()}, 0.25)
        print_row(f"scoring 25k rows, depth {depth}", peer, theirs, figures["predict"])


def files(options: argparse.Namespace) -> None:
    """Training and predicting from a CSV file, reading included."""
    csv, model = make_tables.as_csv(make_tables.paths("1M × 50", options.work)[0]), options.work / "files.model"
    for depth in options.depths:
        models: list[lightgbm.Booster] = []

        def fit(job: Job, into: list[lightgbm.Booster]) -> None:
            data = lightgbm.Dataset(csv, params={"header": True, "label_column": "name:label"})
            into.append(lightgbm.train(lightgbm_settings(job, 10**6, quantized=True), data, job.rounds))

        theirs = best_time(partial(fit, Job(depth), models))
        ours = command("train", csv, "--depth", depth, "-o", model)
        print_row(f"`train` from a 1M × 50 CSV file, depth {depth}", "LightGBM, quantised", theirs, ours)
        theirs = best_time(partial(models[0].predict, csv, data_has_header=True, num_threads=THREADS))
        print_row(f"`predict` on that file, depth {depth}", "LightGBM", theirs, command("predict", model, csv))


def quality(options: argparse.Namespace) -> None:
    """Our default's test cost as a ratio to the best of three peers; this prints a table of its own."""
    print(f"| depth | λ | {' | '.join(SMALL_TABLES)} | geometric mean |\n|{' --- |' * (len(SMALL_TABLES) + 3)}")
    for job in (Job(depth, lam) for depth in options.depths for lam in (1.0, 10.0)):
        ratios = []
        for name in SMALL_TABLES:
            paths = (options.tables / f"{name}.train.csv", options.tables / f"{name}.test.csv")
            train, (x, y) = load(paths[0]), load(paths[1])
            best = min(job.cost(y, PEERS[peer](*train, job)(x)) for peer in ("LightGBM", "XGBoost", "CatBoost"))
            ratios.append(library(paths, job.depth, folds=5, **{"lambda": job.lam})["cost"] / best)
        cells = " | ".join(f"{ratio:.2f}" for ratio in [*ratios, geometric_mean(ratios)])
        print(f"| {job.depth} | {job.lam:g} | {cells} |", flush=True)


def main() -> None:
    """Run the parts that are asked for."""
    parts = {part.__name__: part for part in (large, small, shapes, variants, files, quality)}
    others = [name for name in make_tables.MAKERS if name not in ("1M × 50", "100k × 50", "1M × 5")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, required=True, help="the folder with NAME.train.csv and NAME.test.csv")
    parser.add_argument("--work", type=Path, default=RELEASE.parent / "comparisons", help="where made-up data is kept")
    parser.add_argument("--parts", nargs="+", choices=parts, default=[name for name in parts if name != "quality"])
    parser.add_argument("--depths", nargs="+", type=int, default=[1, 3])
    parser.add_argument("--shapes", nargs="+", choices=make_tables.MAKERS, default=others)
    options = parser.parse_args()
    os.environ["RAYON_NUM_THREADS"] = str(THREADS)
    if options.parts != ["quality"]:
        print_header()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
