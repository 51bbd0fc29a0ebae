"""How each command's time and peak memory grow with ten times the input, and what a second thread gains.

It needs GNU time, and the packages in requirements.txt.
"""

import argparse
import subprocess
import time
from pathlib import Path

import numpy as np

import make_tables
from compare_scores import simulate
from report import RELEASE, SKEWBOOST, duration

Command = tuple[object, ...]


def measure(command: Command, threads: int) -> tuple[float, float]:
    """The time of one run, and its peak megabytes as GNU time reports them."""
    line = [str(word) for word in ("/usr/bin/time", "-f", "%M", SKEWBOOST, *command, "--threads", threads)]
    start = time.perf_counter()
    done = subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024


def print_job(job: str, small: Command, large: Command) -> None:
    """One row; `large` has ten times the input of `small`. The runs take turns, so that a slow spell hits all alike."""
    runs = [(measure(small, 2), measure(large, 2), measure(large, 1)) for _ in range(5)]
    (small_time, small_memory), (time_taken, memory), (alone, _) = (min(column) for column in zip(*runs, strict=True))
    growth = f"{time_taken / small_time:.1f}× | {memory / small_memory:.1f}×"
    print(f"| {job} | {duration(time_taken)} | {memory:.0f} MB | {growth} | {alone / time_taken:.2f}× |", flush=True)


def picture(path: Path, across: int, down: int) -> Path:
    """A PGM file of repeated blotchy tiles of 640×480."""
    rng = np.random.default_rng(0)
    tile = sum(np.kron(rng.random((480 // size, 640 // size)), np.ones((size, size))) for size in (1, 4, 16))
    pixels = np.tile(np.asarray(tile * 85, dtype=np.uint8), (down, across))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"P5 {640 * across} {480 * down} 255\n".encode() + pixels.tobytes())
    return path


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cascade", type=Path, help="a cascade to detect with")
    parser.add_argument("--work", type=Path, default=RELEASE.parent / "comparisons", help="where made-up data is kept")
    options = parser.parse_args()
    work, model = options.work, options.work / "scaling.model"
    print("| job | time | peak memory | time for 10× | memory for 10× | two threads over one |\n|" + " --- |" * 6)

    tables = {name: make_tables.paths(name, work)[0] for name in ("1M × 5", "10M × 5", "100k × 50", "1M × 50")}
    for small, large in (("1M × 5", "10M × 5"), ("100k × 50", "1M × 50")):
        commands = [("train", tables[name], "--folds", 0, "-o", model) for name in (small, large)]
        print_job(f"`train --folds 0`, {large}", *commands)
    files = [make_tables.as_csv(tables[name]) for name in ("100k × 50", "1M × 50")]
    print_job("`predict`, 1M × 50 CSV", *(("predict", model, file) for file in files))

    scores = [work / f"scores-{rows}.csv" for rows in (10**6, 10**7)]
    for rows, path in zip((10**6, 10**7), scores, strict=True):
        simulate(rows, 0.1, path, 2)
    print_job("`eval`, 10M scores", *(("eval", path) for path in scores))

    pictures = [picture(work / "small.pgm", 2, 2), picture(work / "large.pgm", 8, 5)]
    print_job("`detect`, 12 megapixels", *(("detect", options.cascade, path) for path in pictures))
    folders = [[picture(work / f"{count} pictures" / f"{n}.pgm", 1, 1) for n in range(count)] for count in (4, 40)]
    print_job("`detect`, 40 images", *(("detect", options.cascade, paths[0].parent) for paths in folders))


if __name__ == "__main__":
    main()
