"""Time detection beside OpenCV's CascadeClassifier. Run it with the Python that install_opencv.sh sets up."""

import argparse
import json
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2

from pictures import read_grey
from report import RELEASE, SKEWBOOST, best_time, print_header, print_row, run

DEFAULT = "haarcascade_frontalface_default"
CASCADES = [DEFAULT, "haarcascade_frontalface_alt2", "haarcascade_upperbody", "lbpcascade_frontalface"]

# A job's name, OpenCV's seconds and ours.
Rows = Iterator[tuple[str, float, float]]


def library_time(*arguments: object) -> float:
    """The seconds that a call of the Rust library takes."""
    return float(run(RELEASE / "examples" / "time_detection", *arguments))


class Comparison:
    """The jobs, each of which yields its rows."""

    def __init__(self, cascades: Path, frames: Path, scratch: Path, threads: list[int]) -> None:
        self.cascades, self.scratch, self.threads = cascades, scratch, threads
        self.images = sorted(frames.glob("*.png"))

    def in_memory(self, job: str, cascade: str, images: list[Path]) -> Rows:
        """Detection in decoded images, with a loaded cascade."""
        xml = self.cascades / f"{cascade}.xml"
        classifier, greys = cv2.CascadeClassifier(str(xml)), [read_grey(path) for path in images]
        for threads in self.threads:
            cv2.setNumThreads(threads)
            theirs = best_time(lambda: [classifier.detectMultiScale(grey) for grey in greys])
            name = f"{job}, {threads} thread{'s' * (threads > 1)}"
            yield name, theirs, library_time("detect", threads, xml, *images)

    def crops(self, count: int, width: int, height: int, suffix: str) -> list[Path]:
        """Parts of the frames at half size, in a folder of their own."""
        folder, chance = Path(tempfile.mkdtemp(dir=self.scratch)), random.Random(0)
        halves = [
            cv2.resize(read_grey(path), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for path in self.images
        ]
        for index in range(count):
            half = halves[index % len(halves)]
            y, x = chance.randint(0, half.shape[0] - height), chance.randint(0, half.shape[1] - width)
            cv2.imwrite(str(folder / f"{index}{suffix}"), half[y : y + height, x : x + width])
        return sorted(folder.iterdir())

    def frames(self, cascade: str) -> Rows:
        yield from self.in_memory(f"{len(self.images)} frames, `{cascade}`", cascade, self.images)

    def thumbnails(self) -> Rows:
        yield from self.in_memory("1,000 thumbnails of 64×64", DEFAULT, self.crops(1000, 64, 64, ".pgm"))

    def photo(self) -> Rows:
        large = [image for image in map(read_grey, self.images) if image.shape == (1080, 1920)]
        rows = [cv2.hconcat([large[(row + column) % len(large)] for column in range(4)]) for row in range(4)]
        cv2.imwrite(str(self.scratch / "photo.pgm"), cv2.vconcat(rows)[:4000, :6000])
        yield from self.in_memory("a 24-megapixel image", DEFAULT, [self.scratch / "photo.pgm"])

    def folder(self) -> Rows:
        images, xml, threads = self.crops(1000, 160, 120, ".jpg"), self.cascades / f"{DEFAULT}.xml", self.threads[-1]

        def opencv() -> object:
            classifier = cv2.CascadeClassifier(str(xml))
            return [classifier.detectMultiScale(read_grey(path)) for path in images]

        cv2.setNumThreads(threads)
        ours = best_time(lambda: run(SKEWBOOST, "detect", xml, images[0].parent, "--threads", threads))
        yield "`detect` on a folder of 1,000 JPEG files of 160×120", best_time(opencv), ours

    def grouping(self) -> Rows:
        chance, boxes = random.Random(0), []
        for _ in range(5000):
            x, y, scale = chance.randrange(6000), chance.randrange(4000), chance.randrange(12)
            for _ in range(20):
                side = round(24 * 1.1 ** (scale + chance.randrange(4)))
                boxes.append([x + chance.randrange(side // 5), y + chance.randrange(side // 5), side, side])
        (self.scratch / "boxes.json").write_text(json.dumps(boxes))
        theirs = best_time(lambda: cv2.groupRectangles(boxes, 3, 0.2))
        yield "grouping 100,000 windows", theirs, library_time("group", self.scratch / "boxes.json")

    def loading(self) -> Rows:
        xml = self.cascades / f"{DEFAULT}.xml"
        model, theirs = self.scratch / "saved.model", best_time(lambda: cv2.CascadeClassifier(str(xml)))
        run(RELEASE / "examples" / "time_detection", "save", xml, model)
        yield f"loading `{DEFAULT}`", theirs, library_time("load", xml)
        yield "loading it from our model file", theirs, library_time("load", model)


def main() -> None:
    others = ["thumbnails", "photo", "folder", "grouping", "loading"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cascades", type=Path, help="the folder of OpenCV's stock cascades")
    parser.add_argument("frames", type=Path, help="a folder of PNG files of at least 640x480, some of them 1920x1080")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--only", nargs="+", choices=CASCADES + others, default=CASCADES + others)
    args = parser.parse_args()

    cv2.ocl.setUseOpenCL(False)
    print_header()
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(args.cascades, args.frames, Path(scratch), args.threads)
        for name in args.only:
            other: Callable[[], Rows] | None = getattr(comparison, name, None)
            for job, theirs, ours in other() if other else comparison.frames(name):
                print_row(job, f"OpenCV {cv2.__version__}", theirs, ours)


if __name__ == "__main__":
    main()
