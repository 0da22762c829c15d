"""Labelled points."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.model.numbers import from_float

_fractions = np.frompyfunc(lru_cache(maxsize=1024)(from_float), 1, 1)
_fractions_of_cells = np.frompyfunc(lambda cell: Fraction(Decimal(str(cell))), 1, 1)


@dataclass(frozen=True, eq=False)
class Dataset:
    points: Array  # floats, a row each; each stands for its shortest decimal, unless `written` says more
    labels: Array  # booleans
    columns: tuple[str, ...]
    names: tuple[str, ...] = ()
    held_out: int = 0  # this many rows at the end are kept from training
    written: Array | None = None  # the points again, with text for each cell that its float rounds

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def used(self) -> int:
        return len(self) - self.held_out

    def mixed_order(self) -> Array:
        """The training rows in a fixed random order, in any stretch of which each class has its share."""
        rows = np.random.default_rng(0).permutation(self.used)
        labels = self.labels[rows]
        along = np.where(labels, labels.cumsum(), (~labels).cumsum()) - 0.5
        order = np.argsort(along / np.where(labels, labels.sum(), (~labels).sum()), kind="stable")
        return np.asarray(rows[order])

    def holding_out(self, rows: Array) -> Dataset:
        """The training rows alone, with these moved to the end and held out."""
        order = np.concatenate([np.setdiff1d(np.arange(self.used), rows), np.sort(rows)])
        written = None if self.written is None else self.written[order]
        return Dataset(self.points[order], self.labels[order], self.columns, (), len(rows), written)

    def name(self, row: int) -> str:
        return self.names[row] if self.names else str(row + 1)

    def exact(self, rows: slice | Array | list[int] = slice(None)) -> Array:
        """The points of these rows as fractions. Rows whose floats are equal may differ here."""
        if self.written is None:
            return as_fractions(self.points[rows])
        return np.asarray(_fractions_of_cells(self.written[rows]))


def as_fractions(points: Array) -> Array:
    return points if points.dtype.hasobject else np.asarray(_fractions(points))
