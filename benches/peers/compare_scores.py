"""Time evaluation and adaptive thresholds beside scikit-learn and LightGBM.

With --quality, compare error rates instead, on each NAME.dev.csv and NAME.eval.csv in a folder.
Needs numpy, pandas, scikit-learn and lightgbm.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score, roc_curve

import threshold_rivals as rivals
from report import RELEASE, SKEWBOOST, best_time, print_header, print_row, run


def simulate(rows: int, positive_share: float, path: Path, columns: int) -> rivals.Trials:
    """The paper's simulation, also saved at `path` with nine significant digits unless that file exists."""
    rng = np.random.default_rng(0)
    positive, c = rng.random(rows) < positive_share, rng.random(rows)
    centre, spread = np.where(positive, 3 * c - 5, 2 * c - 7), np.where(positive, 1 - 0.5 * c, 1 - 0.3 * c)
    trials = rivals.Trials(positive.astype(np.float64), centre + spread * rng.standard_normal(rows), c)
    if not path.exists():
        table = pd.DataFrame(trials._asdict()).iloc[:, :columns].astype({"label": int})
        table.to_csv(path.with_suffix(".part"), index=False, float_format="%.9g")
        path.with_suffix(".part").rename(path)
    return trials


def library_time(job: str, path: Path) -> float:
    """The time of a job through the library, reading left out."""
    return float(json.loads(run(RELEASE / "examples" / "time_scores", job, path))["seconds"])


def compare_evaluation(rows: int, folder: Path) -> None:
    """ROC and AUC, with a tenth of the scores positive."""
    path = folder / f"scores-{rows}.csv"
    label, score, _ = simulate(rows, 0.1, path, columns=2)
    positive = label == 1
    theirs = best_time(lambda: (roc_curve(positive, score), roc_auc_score(positive, score)))
    peer = "scikit-learn, in memory"
    print_row(f"ROC, AUC and EER of {rows:,} scores, library", peer, theirs, library_time("roc", path))
    print_row(f"`eval` on {rows:,} rows of CSV", peer, theirs, best_time(lambda: run(SKEWBOOST, "eval", path)))


def compare_thresholds(rows: int, folder: Path, threads: int) -> None:
    """Fitting and deciding, with half of the trials positive."""
    path, model = folder / f"trials-{rows}.csv", folder / "threshold.model"
    trials = simulate(rows, 0.5, path, columns=3)
    fitted = []
    theirs = best_time(lambda: fitted.append(rivals.fit_monotone_lightgbm(trials, threads)))
    peer = "monotone LightGBM, in memory"
    print_row(f"fit a threshold to {rows:,} trials, library", peer, theirs, library_time("fit", path))
    ours = best_time(lambda: run(SKEWBOOST, "threshold", "fit", path, "-o", model))
    print_row(f"`threshold fit` on {rows:,} rows of CSV", peer, theirs, ours)

    table = np.column_stack([trials.score, trials.confidence])
    theirs = best_time(lambda: fitted[0].predict(table, raw_score=True, num_threads=threads))
    print_row(f"{rows:,} decisions, library, one thread", peer, theirs, library_time("decide", path))
    apply: list[str | Path] = [SKEWBOOST, "threshold", "apply", model, path]
    ours = best_time(lambda: subprocess.run(apply, stdout=subprocess.DEVNULL, check=True))
    print_row(f"`threshold apply` on {rows:,} rows of CSV", peer, theirs, ours)


def compare_quality(sets: Path, folder: Path) -> None:
    """Each cell is EER / FRR at FAR 1% / FRR at FAR 0.1% / FAR at FRR 1%, in percent."""
    print("| set | constant | z-norm | logistic | LightGBM | aatc | auto |\n" + "| --- " * 7 + "|")
    model, decisions = folder / "threshold.model", folder / "decisions.csv"
    for dev_path in sorted(sets.glob("*.dev.csv")):
        name = dev_path.name.removesuffix(".dev.csv")
        test_path = sets / f"{name}.eval.csv"
        dev, test = rivals.read(dev_path), rivals.read(test_path)
        theirs = (rivals.constant, rivals.z_norm, rivals.logistic, rivals.monotone_lightgbm)
        adjusted = [rival(dev, test) for rival in theirs]
        for method in ("aatc", "auto"):
            run(SKEWBOOST, "threshold", "fit", dev_path, "--method", method, "-o", model)
            decisions.write_text(run(SKEWBOOST, "threshold", "apply", model, test_path))
            adjusted.append(np.loadtxt(decisions, delimiter=",", skiprows=1, usecols=0))
        percentages = [[100 * rate for rate in rivals.metrics(test.label, scores).values()] for scores in adjusted]
        print(f"| {name} |", " | ".join("{:.2f}/{:.1f}/{:.1f}/{:.1f}".format(*cell) for cell in percentages), "|")


def main() -> None:
    """Run the comparisons that the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scores", type=int, nargs="*", default=[100_000, 10_000_000], help="sizes to evaluate")
    parser.add_argument("--trials", type=int, nargs="*", default=[20_000, 1_000_000], help="sizes to fit")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the generated files")
    parser.add_argument("--quality", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    os.environ["RAYON_NUM_THREADS"] = str(args.threads)
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.cache or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        if args.quality:
            compare_quality(args.quality, folder)
            return
        print_header()
        for rows in args.scores:
            compare_evaluation(rows, folder)
        for rows in args.trials:
            compare_thresholds(rows, folder, args.threads)


if __name__ == "__main__":
    main()
