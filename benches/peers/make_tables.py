"""The large tables that the comparisons run on, each made once as NAME.train.npy and NAME.test.npy."""

import gzip
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from tabular_peers import Array

FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist


def synthetic(rows: int) -> tuple[Array, Array]:
    """50 features of graded strength with some interactions, and 5% positives."""
    rng = np.random.RandomState(0)
    x = rng.standard_normal((rows + rows // 4, 50)).astype(np.float32)
    signal = x[:, :20] @ 0.88 ** np.arange(20) + 0.6 * np.abs(x[:, 20:25]).sum(axis=1)
    signal += np.sin(2 * x[:, 25:28]).sum(axis=1) + x[:, 0] * x[:, 28] + 0.7 * x[:, 1] * x[:, 29]
    signal += rng.standard_normal(len(x))
    x[:, ::5] = np.exp(x[:, ::5])
    table = np.column_stack([x, signal > np.quantile(signal, 0.95)])
    return table[:rows], table[rows:]


def shaped(rows: int, columns: int, missing: float = 0.0) -> tuple[Array, Array]:
    """A plainer task of any shape, with 20% positives."""
    rng = np.random.default_rng(1)
    x = rng.standard_normal((rows + min(rows, 100_000), columns), dtype=np.float32)
    signal = x @ 0.9 ** np.arange(columns) + x[:, 0] * x[:, 1] + rng.standard_normal(len(x))
    if missing:
        x[rng.random(x.shape, dtype=np.float32) < missing] = np.nan
    table = np.column_stack([x, signal > np.quantile(signal, 0.8)])
    return table[:rows], table[rows:]


def fashion() -> tuple[Array, Array]:
    """Fashion-MNIST (Zalando SE), shirt against the rest."""

    def read(name: str, header: int) -> Array:
        return np.frombuffer(
            gzip.decompress((FASHION_MNIST / f"{name}-ubyte.gz").read_bytes()), np.uint8, offset=header
        )

    def part(name: str) -> Array:
        pixels, classes = read(f"{name}-images-idx3", 16).reshape(-1, 784), read(f"{name}-labels-idx1", 8)
        return np.column_stack([pixels, classes == 6]).astype(np.float32)

    return part("train"), part("t10k")


MAKERS: dict[str, Callable[[], tuple[Array, Array]]] = {
    "1M × 50": partial(synthetic, 1_000_000),
    "100k × 50": partial(synthetic, 100_000),
    "Fashion-MNIST": fashion,
    "1,000 × 20": partial(shaped, 1000, 20),
    "1M × 5": partial(shaped, 1_000_000, 5),
    "10M × 5": partial(shaped, 10_000_000, 5),
    "2,000 × 5,000": partial(shaped, 2000, 5000),
    "200k × 30, a third missing": partial(shaped, 200_000, 30, 0.33),
}


def paths(name: str, folder: Path) -> tuple[Path, Path]:
    """The training and the test file of a table, made if they are not in `folder` yet."""
    stem = "".join(letter for letter in name.replace("×", "x") if letter.isalnum())
    train, test = folder / f"{stem}.train.npy", folder / f"{stem}.test.npy"
    if not test.exists():
        folder.mkdir(parents=True, exist_ok=True)
        for path, table in zip((train, test), MAKERS[name](), strict=True):
            np.save(path, table)
    return train, test


def as_csv(path: Path) -> Path:
    """The same table as CSV."""
    csv = path.with_suffix(".csv")
    if not csv.exists():
        table = np.load(path)
        names = [f"f{column}" for column in range(table.shape[1] - 1)]
        np.savetxt(csv, table, fmt="%.7g", delimiter=",", header=",".join([*names, "label"]), comments="")
    return csv
