"""Labelled points, from a name, a seeded cloud or a file."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from xor_tui.data.source import Cloud, CsvFile, Source, input_names, table_rows
from xor_tui.errors import Refusal
from xor_tui.model.dataset import Dataset
lazy from xor_tui.data.tables.csv_file import read_csv

STORED_CELLS = 2000  # a file this small travels inside its runs, so they can be checked later


class DataGone(Refusal):
    """The file that a run used is missing or has changed."""


@lru_cache(maxsize=8)
def load(source: Source) -> Dataset:
    if isinstance(source, Cloud):
        return _cloud(source)
    if not isinstance(source, CsvFile):
        names, points, labels = zip(*table_rows(source))
        return Dataset(
            np.array(points, dtype=float), np.array(labels, dtype=bool), input_names(source), names
        )
    if source.hold_out:
        whole = load(replace(source, hold_out=0.0))
        return whole.holding_out(whole.mixed_order()[: _held_out(len(whole), source.hold_out)])
    if source.rows:
        cells = np.array(source.rows, dtype=object)
        written = cells[:, :-1] if any(isinstance(cell, str) for cell in cells.flat) else None
        return Dataset(cells[:, :-1].astype(float), cells[:, -1] == 1, source.columns, written=written)
    if source in _just_read:
        return _just_read[source]
    try:
        found = open_file(source) if Path(source.path).is_file() else None
    except Refusal, OSError:
        found = None
    if found is None or found.sha256 != source.sha256:
        raise DataGone(f"The data file {source.path} is gone or has changed.")
    return _just_read[found]


_just_read: dict[CsvFile, Dataset] = {}  # so that opening a large file and then loading it reads it once


def open_file(wanted: CsvFile) -> CsvFile:
    """Read a file as it is now, and describe it well enough to know it again."""
    found, data = read_csv(wanted)
    if data.points.size <= STORED_CELLS:
        cells = data.points if data.written is None else data.written
        rows = ((*row, float(label)) for row, label in zip(cells.tolist(), data.labels))
        found = replace(found, rows=tuple(rows))
    _just_read.clear()
    _just_read[found] = data
    return replace(found, hold_out=wanted.hold_out)


def _held_out(rows: int, share: float) -> int:
    return max(0, min(round(rows * share), rows - 2))


def _cloud(cloud: Cloud) -> Dataset:
    # One draw per point, so the first points stay put when more are asked for.
    shape_seed, noise_seed = np.random.SeedSequence(cloud.seed).spawn(2)
    along, other = np.random.default_rng(shape_seed).random((cloud.points, 2)).T
    labels = np.arange(cloud.points) % 2 == 1  # alternating, so any batch or held-out share has both classes
    side = np.where(labels, 1.0, -1.0)
    if cloud.name == "xor-cloud":
        x = np.where(np.arange(cloud.points) % 4 < 2, 1, -1) * (0.2 + 0.8 * along)
        y = -side * np.sign(x) * (0.2 + 0.8 * other)
    elif cloud.name == "circle":
        radius = np.where(labels, 0.45 * np.sqrt(other), 0.75 + 0.25 * other)
        x, y = radius * np.cos(2 * np.pi * along), radius * np.sin(2 * np.pi * along)
    elif cloud.name == "moons":
        x, y = side * (0.5 - np.cos(np.pi * along)), side * (0.25 - np.sin(np.pi * along))
    elif cloud.name == "spiral":
        radius = side * (0.15 + 0.85 * along)
        x, y = radius * np.cos(2.5 * np.pi * along), radius * np.sin(2.5 * np.pi * along)
    else:
        x, y = side * 0.6 + (along - 0.5) * 0.6, side * 0.6 + (other - 0.5) * 0.6
    noise = np.random.default_rng(noise_seed).normal(0, cloud.noise, (cloud.points, 2))
    held_out = _held_out(cloud.points, cloud.hold_out)
    return Dataset((np.column_stack([x, y]) + noise).round(3) + 0.0, labels, ("x1", "x2"), held_out=held_out)
