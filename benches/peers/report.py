"""Timing, and the table that every comparison prints."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

RELEASE = Path(__file__).resolve().parents[2] / "target" / "release"
SKEWBOOST = RELEASE / "skewboost"


def best_time(action: Callable[[], object], budget: float = 1.0, most: int = 5) -> float:
    """The shortest of up to `most` runs, in seconds; repeating stops once `budget` seconds are spent."""
    times: list[float] = []
    while not times or (sum(times) < budget and len(times) < most):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def run(*command: object) -> str:
    """Run a program and return its standard output."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def duration(seconds: float) -> str:
    """A time with three significant digits, in a unit that suits it."""
    unit, size = next((pair for pair in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= pair[1]), ("ns", 1e-9))
    return f"{float(f'{seconds / size:.3g}'):g} {unit}"


def print_header() -> None:
    """Start the table."""
    print("| job | peer | peer's time | our time | ratio |\n| --- | --- | --- | --- | --- |", flush=True)


def print_row(job: str, peer: str, theirs: float, ours: float) -> None:
    """One comparison; a ratio above 1 means that skewboost is faster."""
    print(f"| {job} | {peer} | {duration(theirs)} | {duration(ours)} | {theirs / ours:.1f}× |", flush=True)
