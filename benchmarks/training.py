"""Training beside JAX, scikit-learn and PyTorch, on the same network, data and epochs. Needs `peers`.

PyTorch is timed if it is there. `peers` cannot list it: its sympy wants an older mpmath than ours.
"""

import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.figures import XOR_TUI, Row, timed
from xor_tui.data.loading import load
from xor_tui.data.source import built_in
from xor_tui.model.dataset import Dataset

PEERS = [sys.executable, str(Path(__file__).with_name("peers.py"))]


class Job(NamedTuple):
    title: str
    data: str  # nothing for the table
    most_whole: float  # times the fastest script's
    hidden: str
    seeds: str
    epochs: str
    rate: str
    momentum: str


JOBS = [
    Job("1,000 starts of 2-2-1", "corners", 1 / 3, "2", "1000", "2000", "0.5", "0"),
    Job("2-16-16-1 on `spiral`", "spiral", 1 / 3, "16,16", "1", "5000", "0.1", "0.9"),
    Job("100 starts of it, 1,000 epochs", "spiral", 0.8, "16,16", "100", "1000", "0.1", "0.9"),
    Job("30-16-1 on 2,000 rows of CSV", "", 1 / 3, "16", "1", "1000", "0.5", "0"),
]


def _table() -> Dataset:
    points = np.random.default_rng(0).normal(size=(2000, 30)).round(4)
    return Dataset(points, points[:, 0] * points[:, 1] + points[:, 2] > 0, tuple(f"c{n}" for n in range(30)))


def _job_row(job: Job, file: Path) -> Row:
    data = load(built_in(job.data)) if job.data else _table()
    header = ",".join([*data.columns, "y"])
    np.savetxt(file, np.column_stack([data.points, data.labels]), "%g", ",", header=header, comments="")
    options = dict(list(job._asdict().items())[3:])
    flags = [f"--{name}={value}" for name, value in options.items()]
    command = [*XOR_TUI, "train", "--no-diagnosis", "--data", job.data or file, *flags]
    # scikit-learn trains one start at a time, so it is never the fastest at many.
    names = ["JAX"] + ["scikit-learn"] * (job.seeds == "1") + ["PyTorch"] * bool(find_spec("torch"))
    scripts = [[*PEERS, name, str(file), *options.values()] for name in names]
    ours, *theirs = timed([command, *scripts], 3)
    fastest, name = min(zip(theirs, names))
    others = ", ".join(f"{each} {time:,.0f}" for each, time in zip(names, theirs))
    return Row(
        f"`train`, {job.title}",
        f"{ours:,.0f} ms ({others})",
        ours / fastest,
        f"{name}'s script",
        job.most_whole,
    )


def rows(folder: Path) -> Iterator[Row]:
    if not all(map(find_spec, ("jax", "sklearn"))):
        yield Row("training", "skipped: JAX and scikit-learn are not both installed")
        return
    for job in JOBS:
        yield _job_row(job, folder / "training.csv")
