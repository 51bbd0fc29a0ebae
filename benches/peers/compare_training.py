"""Time detector training beside opencv_traincascade. Run it with the Python that install_opencv.sh sets up.

Times are CPU seconds. Ours has a time budget, and a row is printed only if it is at least as accurate as the peer.
"""

import argparse
import tempfile
from pathlib import Path

from detectors import CARS, FACES
from report import print_header, print_row, run

# The task, the peer's numPos, numNeg and numStages, our budget in seconds on two threads, and the measure of accuracy.
JOBS = {
    "cars": (CARS, (500, 1000, 15), 4, "recall_at_equal_precision"),
    "faces": (FACES, (4000, 3000, 16), 3.5, "average_precision"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with faces/, cars/ and backgrounds/")
    parser.add_argument("peer", type=Path, help="the folder given to install_opencv.sh")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, help="the peer takes 3 and 15 minutes")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the peer's runs, so that they are made once")
    args = parser.parse_args()

    data = args.data.resolve()
    print_header()
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.only:
            task, counts, budget, measure = JOBS[name]
            theirs, model = (args.keep or Path(scratch)) / name, Path(scratch) / "ours.model"
            if not (theirs / "seconds").exists():
                inputs = [data / task.positives, data / task.backgrounds, theirs, "LBP", *task.window, *counts]
                (theirs / "seconds").write_text(run(Path(__file__).with_name("opencv_train.sh"), args.peer, *inputs))
            seconds = task.train(data, model, "--time", budget, "--threads", 2)["cpu_seconds"]
            found = Path(scratch) / "found.csv"
            their_score = min(test.opencv(data, theirs / "cascade.xml", found)[measure] for test in task.tests)
            our_score = min(test.ranked(data, model)[measure] for test in task.tests)
            job = f"training on {name}, CPU time ({measure.replace('_', ' ')}: {their_score:.3f}, ours {our_score:.3f})"
            if our_score < their_score:
                raise SystemExit(f"less accurate than the peer: {job}")
            print_row(job, "opencv_traincascade 3.4.9", float((theirs / "seconds").read_text()), seconds)


if __name__ == "__main__":
    main()
