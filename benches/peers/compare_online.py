"""Online boosting against river's AdaBoostClassifier: predict each sample, then learn it."""

import argparse
import csv
import sys
from collections.abc import Hashable
from pathlib import Path

from river import ensemble, tree

from report import RELEASE, best_time, print_header, print_row, run

ROUNDS = 10

Sample = tuple[dict[Hashable, float], bool]


def read(path: Path) -> list[Sample]:
    """The rows of a table, without their empty cells."""
    with path.open(newline="") as file:
        return [
            ({name: float(cell) for name, cell in row.items() if cell and name != "label"}, row["label"] == "1")
            for row in csv.DictReader(file)
        ]


def river_cost(samples: list[Sample], rounds: int) -> float:
    """The mean of FRR and FAR over the decisions that river made before learning."""
    model = ensemble.AdaBoostClassifier(tree.HoeffdingTreeClassifier(), n_models=rounds, seed=0)
    errors, counts = [0, 0], [0, 0]
    for features, label in samples:
        errors[label] += bool(model.predict_one(features)) != label
        counts[label] += 1
        model.learn_one(features, label)
    return (errors[0] / counts[0] + errors[1] / counts[1]) / 2


def our_run(path: Path, rounds: int) -> tuple[float, float]:
    """Our seconds and cost. As for river, reading the file is not timed."""
    figures = dict(line.split() for line in run(RELEASE / "examples" / "online", path, rounds).splitlines())
    return float(figures["seconds"]), float(figures["cost"])


def main() -> None:
    """Print the times as a table, and the costs to standard error."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path, help="the folder that holds NAME.train.csv")
    parser.add_argument("--name", default="mammography", help="the table to stream (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="weak classifiers (default: %(default)s)")
    arguments = parser.parse_args()
    path = arguments.tables / f"{arguments.name}.train.csv"

    samples = read(path)
    their_costs: list[float] = []
    their_time = best_time(lambda: their_costs.append(river_cost(samples, arguments.rounds)), budget=3.0)
    our_time, our_cost = min(our_run(path, arguments.rounds) for _ in range(5))

    print_header()
    job = f"predict, then learn: {arguments.name}, {len(samples):,} samples, {arguments.rounds} weak classifiers"
    print_row(job, "river AdaBoostClassifier", their_time, our_time)
    for name, seconds, cost in (("river", their_time, their_costs[0]), ("skewboost", our_time, our_cost)):
        print(f"{name}: {len(samples) / seconds:,.0f} samples a second, prequential cost {cost:.3f}", file=sys.stderr)


if __name__ == "__main__":
    main()
