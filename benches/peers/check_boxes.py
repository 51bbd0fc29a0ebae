"""Check that `skewboost detect` returns OpenCV's raw boxes (on one thread) and grouped boxes (on two)."""

import argparse
import json
from collections import Counter
from pathlib import Path

import cv2

from pictures import read_grey
from report import SKEWBOOST, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cascade", type=Path)
    parser.add_argument("images", type=Path, help="a folder of grey PNG files; JPEG decoders differ from one another")
    parser.add_argument("--scale-factor", type=float, default=1.1)
    parser.add_argument("--min-size", type=int, default=0)
    parser.add_argument("--max-size", type=int, default=0)
    args = parser.parse_args()

    classifier, paths = cv2.CascadeClassifier(str(args.cascade)), sorted(args.images.glob("*.png"))
    limits = (args.min_size, args.min_size), (args.max_size, args.max_size)
    options = ["--scale-factor", args.scale_factor, "--min-size", args.min_size, "--max-size", args.max_size, "--json"]
    for neighbors, threads in (0, 1), (3, 2):
        theirs: Counter[tuple[object, ...]] = Counter()
        for path in paths:
            grey = read_grey(path)
            boxes, votes = classifier.detectMultiScale2(grey, args.scale_factor, neighbors, 0, *limits)
            theirs.update((str(path), *box, votes[i] if neighbors else 1) for i, box in enumerate(boxes))
        command = [SKEWBOOST, "detect", args.cascade, *paths, "--min-neighbors", neighbors, "--threads", threads]
        columns = ["image", "x", "y", "width", "height", "neighbors"]
        ours = Counter(tuple(row[name] for name in columns) for row in json.loads(run(*command, *options)))
        if ours != theirs:
            raise SystemExit(f"{args.cascade.name}: only ours: {ours - theirs}; only OpenCV's: {theirs - ours}")
        print(f"{args.cascade.name}, {neighbors} neighbors: the same {ours.total()} boxes")


if __name__ == "__main__":
    main()
