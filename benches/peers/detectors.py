"""Trains detectors on faces and cars, and scores them on the test sets."""

import json
import resource
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import cv2

from pictures import read_grey
from report import SKEWBOOST, run

Scores = dict[str, float]


@dataclass(frozen=True)
class TestSet:
    """Annotated images, the rule for a hit, and the sizes to search."""

    info: str
    rule: str = "iou"
    scale_factor: float = 1.1
    min_size: tuple[int, int] = (0, 0)
    max_size: tuple[int, int] = (0, 0)

    def images(self, data: Path) -> list[Path]:
        """The image files."""
        info = data / self.info
        return [info.parent / line.split()[0] for line in info.read_text().splitlines() if line.strip()]

    def score(self, data: Path, detections: Path) -> Scores:
        """The figures for a CSV file of detections."""
        scorer = Path(__file__).with_name("score_detections.py")
        return dict(json.loads(run(sys.executable, scorer, detections, data / self.info, "--rule", self.rule)))

    def ours(self, data: Path, model: Path, *options: object) -> Scores:
        """The figures of `skewboost detect`."""
        sizes = ["--min-size", "{}x{}".format(*self.min_size), "--max-size", "{}x{}".format(*self.max_size)]
        found = run(
            SKEWBOOST, "detect", model, *self.images(data), "--scale-factor", self.scale_factor, *sizes, *options
        )
        model.with_suffix(".csv").write_text(found)
        return self.score(data, model.with_suffix(".csv"))

    def ranked(self, data: Path, model: Path) -> Scores:
        """The figures of all detections, the weak ones included."""
        return self.ours(data, model, "--min-neighbors", 1, "--all")

    def opencv(self, data: Path, xml: Path, detections: Path) -> Scores:
        """The figures of OpenCV's detector, which ranks boxes by their votes."""
        classifier, rows = cv2.CascadeClassifier(str(xml)), []
        for path in self.images(data):
            image = read_grey(path)
            boxes, votes = classifier.detectMultiScale2(image, self.scale_factor, 1, 0, self.min_size, self.max_size)
            rows += [",".join(map(str, [path, *box, count])) for box, count in zip(boxes, votes, strict=True)]
        detections.write_text("\n".join(rows))
        return self.score(data, detections)


@dataclass(frozen=True)
class Task:
    """What to train on, and what to test on."""

    positives: str
    backgrounds: str
    window: tuple[int, int]
    tests: tuple[TestSet, ...]

    def train(self, data: Path, model: Path, *options: object) -> Scores:
        """Trains a model, and returns its wall and CPU seconds."""
        inputs = ["--positives", data / self.positives, "--backgrounds", data / self.backgrounds]
        cpu, start = children_cpu(), time.perf_counter()
        run(SKEWBOOST, "cascade", "train", *inputs, "--window", "{}x{}".format(*self.window), "-o", model, *options)
        return {"seconds": time.perf_counter() - start, "cpu_seconds": children_cpu() - cpu}


def children_cpu() -> float:
    """The CPU seconds that finished child processes have used."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


CMU = TestSet("faces/test.info")
ONE_SCALE = TestSet("cars/test.info", "uiuc", 1.05, (90, 36), (112, 45))
MANY_SCALES = TestSet("cars/test-scale.info", "uiuc-scale", 1.1, (80, 32), (230, 92))
FACES = Task("faces/train.info", "backgrounds/bg.txt", (24, 24), (CMU,))
CARS = Task("cars/train.info", "cars/bg.txt", (50, 20), (ONE_SCALE, MANY_SCALES))
