"""Time the loading of classifiers, thresholds and online models, beside the peers loading their own."""

import argparse
import pickle
import tempfile
from collections.abc import Callable
from pathlib import Path

import lightgbm
from river import ensemble, tree

import compare_online
import threshold_rivals
from compare_scores import simulate
from report import RELEASE, SKEWBOOST, best_time, print_header, print_row, run
from tabular_peers import THREADS, Job, lightgbm_settings, load


def compare(job: str, peer: str, load_theirs: Callable[[], object], model: Path) -> None:
    """One row, through the library."""
    ours = float(run(RELEASE / "examples" / "time_loading", model))
    print_row(f"loading {job}", peer, best_time(load_theirs, most=20), ours)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="the folder that holds mammography.train.csv")
    table = parser.parse_args().tables / "mammography.train.csv"
    print_header()
    with tempfile.TemporaryDirectory() as temporary:
        ours, as_json, theirs, trials = (Path(temporary) / name for name in ("m", "m.json", "peer", "trials.csv"))

        def load_lightgbm() -> object:
            return lightgbm.Booster(model_file=theirs)

        x, y = load(table)
        lightgbm.train(lightgbm_settings(Job(3), len(y), False), lightgbm.Dataset(x, y), 200).save_model(theirs)
        run(SKEWBOOST, "train", table, "-o", ours)
        run(SKEWBOOST, "export", ours, "-o", as_json)
        compare("200 trees of depth 3", "LightGBM", load_lightgbm, ours)
        compare("the same from JSON", "LightGBM", load_lightgbm, as_json)

        threshold_rivals.fit_monotone_lightgbm(simulate(20_000, 0.5, trials, columns=3), THREADS).save_model(theirs)
        run(SKEWBOOST, "threshold", "fit", trials, "-o", ours)
        compare("a threshold", "monotone LightGBM", load_lightgbm, ours)

        online = ensemble.AdaBoostClassifier(tree.HoeffdingTreeClassifier(), n_models=compare_online.ROUNDS, seed=0)
        for features, label in compare_online.read(table):
            online.learn_one(features, label)
        theirs.write_bytes(pickle.dumps(online))
        run(SKEWBOOST, "train", table, "--online", "--stream", "--rounds", compare_online.ROUNDS, "-o", ours)
        compare("an online model", "river, from a pickle", lambda: pickle.loads(theirs.read_bytes()), ours)


if __name__ == "__main__":
    main()
