"""Scores detections (CSV: image,x,y,width,height,score; further columns are ignored) against an OpenCV info file.

Detections are taken in order of falling score. Each claims the closest unclaimed true box that
the rule accepts; any other detection, a second hit on one object included, is a false positive.
Detections of equal score enter the curve together, so their order cannot help.

  iou         intersection over union of at least --iou (default 0.3)
  uiuc        top-left corner inside an ellipse whose semi-axes are a quarter of the true size
  uiuc-scale  centre and width inside an ellipsoid whose semi-axes are a quarter of the true size

Prints one JSON object. False positives are counted over the whole set. average_precision is the
area under the precision envelope; recall_at_equal_precision is the best min(recall, precision).
"""

import argparse
import csv
import itertools
import json
import os
from collections.abc import Iterator

Box = tuple[float, ...]
Truth = dict[str, list[Box]]


def fit(rule: str, minimum: float, found: Box, true: Box) -> float | None:
    """How well two boxes agree (larger is better), or None where the rule refuses the pair."""
    (x, y, w, h), (tx, ty, tw, th) = found, true
    if rule == "iou":
        shared = max(0, min(x + w, tx + tw) - max(x, tx)) * max(0, min(y + h, ty + th) - max(y, ty))
        overlap = shared / (w * h + tw * th - shared)
        return overlap if overlap >= minimum else None
    if rule == "uiuc":
        distance = ((x - tx) / tw) ** 2 + ((y - ty) / th) ** 2
    else:  # cars are 0.4 as tall as wide, and centres are whole pixels
        dx, dy = x + w // 2 - tx - tw // 2, y + int(0.4 * w / 2) - ty - int(0.4 * tw / 2)
        distance = (dx / tw) ** 2 + (dy / (0.4 * tw)) ** 2 + ((w - tw) / tw) ** 2
    return -distance if distance <= 1 / 16 + 1e-12 else None


def read_info(path: str) -> Truth:
    """The true boxes of each image."""
    truth: Truth = {}
    with open(path) as lines:
        for name, count, *numbers in (line.split() for line in lines if line.strip()):
            if len(numbers) != 4 * int(count):
                raise SystemExit(f"{path}: {name} announces {count} boxes but has {len(numbers)} numbers")
            boxes = [tuple(map(float, numbers[i : i + 4])) for i in range(0, len(numbers), 4)]
            truth.setdefault(os.path.normpath(name), []).extend(boxes)
    return truth


def read_detections(path: str, truth: Truth, folder: str) -> Iterator[tuple[float, str, Box]]:
    """Image names may be written as in the info file, or as paths to the same files."""
    by_path = {os.path.realpath(os.path.join(folder, name)): name for name in truth}
    with open(path, newline="") as file:
        for row in csv.reader(file):
            if not row or row[:2] == ["image", "x"]:
                continue
            name = os.path.normpath(row[0])
            name = name if name in truth else by_path.get(os.path.realpath(name), "")
            if not name or len(row) < 6:
                raise SystemExit(f"{path}: unknown image or wrong column count in {row}")
            yield float(row[5]), name, tuple(map(float, row[1:5]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("detections")
    parser.add_argument("info")
    parser.add_argument("--rule", choices=["iou", "uiuc", "uiuc-scale"], default="iou")
    parser.add_argument("--iou", type=float, default=0.3)
    args = parser.parse_args()

    truth = read_info(args.info)
    total = sum(map(len, truth.values()))
    if not total:
        raise SystemExit(f"{args.info} holds no boxes")
    found = sorted(read_detections(args.detections, truth, os.path.dirname(args.info)), reverse=True)
    hits = false = 0
    curve = []
    for _, tied in itertools.groupby(found, key=lambda detection: detection[0]):
        for _, name, box in tied:
            fits = [(how, true) for true in truth[name] if (how := fit(args.rule, args.iou, box, true)) is not None]
            if fits:
                truth[name].remove(max(fits)[1])
                hits += 1
            else:
                false += 1
        curve.append((hits / total, hits / (hits + false), false))

    area = envelope = 0.0
    for i in reversed(range(len(curve))):
        envelope = max(envelope, curve[i][1])
        area += envelope * (curve[i][0] - (curve[i - 1][0] if i else 0))
    result: dict[str, float] = {"images": len(truth), "objects": total, "hits": hits, "false_positives": false}
    for limit in (0, 10, 50, 100):
        result[f"recall_at_{limit}_fp"] = round(max((r for r, _, f in curve if f <= limit), default=0), 4)
    result["average_precision"] = round(area, 4)
    result["recall_at_equal_precision"] = round(max((min(r, p) for r, p, _ in curve), default=0), 4)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
