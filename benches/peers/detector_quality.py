"""Repeats the figures in docs/training-detectors.md. Run it with the Python that install_opencv.sh sets up."""

import argparse
import csv
import dataclasses
import io
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

import cv2

from detectors import CARS, CMU, FACES, Scores, Task
from pictures import read_grey
from report import RELEASE, SKEWBOOST, best_time, run

RANKING = ["average_precision", "recall_at_10_fp"]


def pick(scores: Scores, prefix: str = "") -> Scores:
    """The figures of a ranking of faces."""
    return {prefix + key: scores[key] for key in RANKING}


class Figures:
    """Each job takes a seed and returns named figures."""

    def __init__(self, data: Path, models: Path) -> None:
        self.data, self.models = data, models
        models.mkdir(parents=True, exist_ok=True)

    def train(self, name: str, task: Task, seed: int, *options: object) -> tuple[Path, Scores]:
        """A model, and the time that it took if it had to be trained."""
        model = self.models / f"{name}-{seed}.model"
        return model, {} if model.exists() else task.train(self.data, model, "--seed", seed, *options)

    def ranking(self, name: str, seed: int, *options: object) -> Scores:
        model, times = self.train(name, FACES, seed, *options)
        return times | pick(CMU.ranked(self.data, model))

    def faces(self, seed: int) -> Scores:
        scores, plain = self.ranking("faces", seed), CMU.ours(self.data, self.train("faces", FACES, seed)[0])
        return scores | {"plain recall": plain["hits"] / plain["objects"], "plain false": plain["false_positives"]}

    def cars(self, seed: int, name: str = "cars", task: Task = CARS, *options: object) -> Scores:
        model, times = self.train(name, task, seed, *options)
        return times | {test.info: test.ranked(self.data, model)["recall_at_equal_precision"] for test in task.tests}

    def few_cars(self, seed: int) -> Scores:
        info, few = self.data / CARS.positives, self.models / "few.info"
        few.write_text("".join(f"{info.parent / line}\n" for line in info.read_text().splitlines()[:60]))
        return self.cars(seed, "few-cars", dataclasses.replace(CARS, positives=str(few)))

    def exported(self, name: str, seed: int, *options: object) -> Scores:
        """OpenCV's figures for an exported detector, after checking that its boxes are ours."""
        model = self.train(name, FACES, seed, *options)[0]
        xml, theirs = model.with_suffix(".xml"), self.models / "opencv.csv"
        run(SKEWBOOST, "export", model, "-o", xml)
        scores = CMU.opencv(self.data, xml, theirs)
        ours = run(SKEWBOOST, "detect", xml, *CMU.images(self.data), "--min-neighbors", 1)
        our_boxes = sorted([*row[:5], row[6]] for row in list(csv.reader(io.StringIO(ours)))[1:])
        if our_boxes != sorted(csv.reader(io.StringIO(theirs.read_text()))):
            raise SystemExit(f"OpenCV's boxes for {xml} are not ours")
        return pick(scores) | {"megabytes": xml.stat().st_size / 1e6}

    def speed(self, seed: int) -> Scores:
        """Milliseconds for a frame of 640x480 on one thread."""
        model, frames = self.train("faces", FACES, seed)[0], sorted(self.data.glob("frames/vga-*.png"))
        run(SKEWBOOST, "export", model, "-o", model.with_suffix(".xml"))
        images = [read_grey(path) for path in frames]

        def opencv(xml: Path) -> float:
            classifier = cv2.CascadeClassifier(str(xml))
            return best_time(lambda: [classifier.detectMultiScale(image) for image in images], budget=2)

        cv2.setNumThreads(1)
        seconds = {
            "ours": float(run(RELEASE / "examples" / "time_detection", "detect", 1, model, *frames)),
            "exported, in OpenCV": opencv(model.with_suffix(".xml")),
            "alt2 in OpenCV": opencv(self.data / "stock-cascades/haarcascade_frontalface_alt2.xml"),
        }
        cv2.setNumThreads(-1)
        return {name: 1000 * value / len(frames) for name, value in seconds.items()}

    def adaptive(self, seed: int) -> Scores:
        """Fits a threshold on every other test image, and ranks the detections in the rest by it; then the reverse."""
        model, scratch = self.train("faces", FACES, seed)[0], self.models
        run(SKEWBOOST, "cascade", "eval", model, self.data / CMU.info, "--scores", scratch / "all.csv")
        header, *rows = (scratch / "all.csv").read_text().splitlines()
        names = sorted({row.split(",")[0] for row in rows})
        halves = [[row for row in rows if row.split(",")[0] in names[half::2]] for half in (0, 1)]
        scores = pick(CMU.score(self.data, scratch / "all.csv"), "constant: ")
        for confidence in ("size", "contrast"):
            ranked = []
            for fitted, applied in (halves, halves[::-1]):
                (scratch / "fit.csv").write_text("\n".join([header, *fitted]))
                run(
                    SKEWBOOST,
                    "threshold",
                    "fit",
                    scratch / "fit.csv",
                    "--confidence",
                    confidence,
                    "-o",
                    scratch / "rule",
                )
                images = sorted({row.split(",")[0] for row in applied})
                found = run(SKEWBOOST, "detect", model, *images, "--all", "--threshold", scratch / "rule")
                ranked += [",".join([*row[:5], row[-1]]) for row in csv.reader(io.StringIO(found))]
            (scratch / "ranked.csv").write_text("\n".join(ranked))
            scores |= pick(CMU.score(self.data, scratch / "ranked.csv"), f"{confidence}: ")
        return scores

    def jobs(self) -> dict[str, Callable[[int], Scores]]:
        def balanced(balancing: str, weight: int) -> Callable[[int], Scores]:
            options = ["--effort", 0.1, "--balancing", balancing, "--lambda", weight]
            return lambda seed: self.ranking(f"{balancing}-{weight}", seed, *options)

        balancings = [(name, weight) for name in ("none", "viola-jones", "pham-cham") for weight in (1, 10)]
        return {
            "faces": self.faces,
            "faces-haar": lambda seed: self.ranking("haar", seed, "--features", "haar"),
            "faces-budget": lambda seed: self.ranking("faces-budget", seed, "--time", 3.5),
            "cars": self.cars,
            "cars-60": self.few_cars,
            "cars-budget": lambda seed: self.cars(seed, "cars-budget", CARS, "--time", 4),
            "export": lambda seed: self.exported("faces", seed),
            "export-haar": lambda seed: self.exported("haar", seed, "--features", "haar"),
            "speed": self.speed,
            "adaptive": self.adaptive,
        } | {f"{name}-{weight}": balanced(name, weight) for name, weight in balancings}


def main() -> None:
    names = list(Figures(Path(), Path()).jobs())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with faces/, cars/, backgrounds/, frames/, stock-cascades/")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the models, so that they are trained once")
    args = parser.parse_args()

    print("| job | figure | mean | by seed |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        jobs = Figures(args.data.resolve(), (args.keep or Path(scratch)).resolve()).jobs()
        for name in args.only:
            results = [jobs[name](seed) for seed in args.seeds]
            for figure in results[-1]:
                values = [result[figure] for result in results if figure in result]
                each = ", ".join(f"{value:.3f}" for value in values)
                print(f"| {name} | {figure} | {statistics.mean(values):.3f} | {each} |", flush=True)


if __name__ == "__main__":
    main()
