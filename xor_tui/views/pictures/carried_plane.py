"""The input plane carried through a network: where a sheet of it, a grid on it and the rows land."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.model.activations import Array
from xor_tui.model.forward import apply
from xor_tui.model.network import Network
from xor_tui.plots.axes import opened
from xor_tui.plots.scene import Bounds, Points, bounds_of, lattice
from xor_tui.views.pictures.scatter import (
    INPUTS,
    Space,
    axis_space,
    input_space,
    layer_space,
    points_of,
    scorer,
)

GRID_LINES = 5  # each way
_VERTICES = 33  # on each line


@dataclass(frozen=True, eq=False)
class Stage:
    """The plane at the inputs, or before or after a layer's activation."""

    space: Space
    points: Points
    sheet: Array  # a place for each sample of the input plane
    scores: Array  # and each sample's score
    grid: Array  # (line, vertex, coordinate)
    is_torn: Array  # (line, vertex): a step has parted this vertex from the next

    @property
    def extent(self) -> Bounds:
        margin = 0.06 if self.points.names else 0
        return bounds_of(self.points.at, self.sheet, self.grid.reshape(-1, 2), margin=margin)

    def grid_path(self, every: int = 1) -> Array:
        """The grid as one path, without the vertices that lie on a straight stretch."""
        lines = np.arange(len(self.grid)) % GRID_LINES % every == 0
        grid, lifts = self.grid[lines], self.is_torn[lines]
        lifts[:, -1] = True
        is_kept = lifts | np.roll(lifts, 1, axis=1)
        bends = abs(np.diff(grid, 2, axis=1)).max(axis=2)
        is_kept[:, 1:-1] |= bends > 1e-6 * np.ptp(grid, axis=(0, 1)).max()
        return np.asarray(np.insert(grid[is_kept], np.flatnonzero(lifts[is_kept]) + 1, np.nan, axis=0))

    def moved(self, scale: Array, shift: Array) -> Stage:
        points = replace(self.points, at=self.points.at * scale + shift)
        return replace(self, points=points, sheet=self.sheet * scale + shift, grid=self.grid * scale + shift)


def between(start: Stage, end: Stage, share: float) -> Stage:
    """Part of the straight way from one to the other. No network gives this, so no row is marked wrong."""
    if share in (0, 1):
        return end if share else start

    def mixed(first: Array, second: Array) -> Array:
        return np.asarray(first + share * (second - first))

    points = replace(
        end.points,
        at=mixed(start.points.at, end.points.at),
        is_wrong=np.zeros_like(end.points.is_wrong),
        places=(),
        identities=tuple(zip(start.points.identities, end.points.identities)),
    )
    sheet, scores = mixed(start.sheet, end.sheet), mixed(start.scores, end.scores)
    return Stage(end.space, points, sheet, scores, mixed(start.grid, end.grid), start.is_torn | end.is_torn)


def _grid(box: Bounds) -> Array:
    xs, ys = (np.linspace(*limits, _VERTICES) for limits in box)
    places = lattice(xs, ys).reshape(_VERTICES, _VERTICES, 2)
    every = slice(None, None, (_VERTICES - 1) // (GRID_LINES - 1))
    return np.vstack([places[every], places[:, every].swapaxes(0, 1)])


@lru_cache(maxsize=4)
def stages(network: Network, source: Source, fineness: int, other: Network | None = None) -> list[Stage]:
    """The inputs, then each hidden layer before and after its activation; or, with none, the score.

    The sheet has `fineness` samples each way. The rows drawn are the same as for the network `other`.
    """
    space = input_space(load(source))
    points = points_of(network, source, space, also=other)
    box = bounds_of(points.at)
    grid, sheet = _grid(box), lattice(*(np.linspace(*limits, fineness) for limits in box))
    scores, is_torn = scorer(network, INPUTS)(space.lifted(sheet)), np.zeros(grid.shape[:2], dtype=bool)
    found = [Stage(space, points, sheet, scores, grid, is_torn)]
    passes = apply(network, space.lifted(np.vstack([grid.reshape(-1, 2), sheet])))
    for depth, layer in enumerate(network.hidden or network.layers):
        space = layer_space(network, source, depth) if network.hidden else axis_space(["score"], np.zeros(1))
        for is_before, values in zip((True, False) if network.hidden else (True,), passes[depth]):
            if layer.activation == "step" and not is_before:
                on_grid = values[:, : is_torn.size].reshape(-1, *is_torn.shape)
                is_torn = is_torn | (on_grid != np.roll(on_grid, -1, axis=2)).any(axis=0)
            on_lines, on_sheet = np.split(space.flat(values.T), [is_torn.size])
            points = points_of(network, source, space, depth, is_before, other)
            found.append(Stage(space, points, on_sheet, scores, on_lines.reshape(grid.shape), is_torn))
    return found


def _corners(bounds: Bounds) -> Array:
    return np.array(opened(bounds)).T


def _size(bounds: Bounds) -> float:
    return float(np.ptp(_corners(bounds), axis=0).max())


def limits_for(runs: list[list[Stage]]) -> list[tuple[Bounds, Array, Array]]:
    """For each stage: bounds that hold it in every run, and the scale and shift that bring the stage
    before it into view there. Stages of like size need neither, since the bounds hold both."""
    extents = [bounds_of(*(np.array(stage.extent).T for stage in same)) for same in zip(*runs)]
    found = [(extents[0], np.ones(2), np.zeros(2))]
    for index, extent in enumerate(extents[1:], 1):
        is_activation = index % 2 == 0
        earlier = found[-1][0] if is_activation else extents[index - 1]
        both = bounds_of(np.array(earlier).T, np.array(extent).T)
        if _size(both) <= 2.6 * min(_size(earlier), _size(extent)):
            found.append((both, np.ones(2), np.zeros(2)))
            continue
        start, end = _corners(earlier), _corners(extent)
        scale = np.ptp(end, axis=0) / np.ptp(start, axis=0)
        scale = scale if runs[0][index].space.is_projected else np.full(2, scale.min())
        found.append((extent, scale, end.mean(axis=0) - scale * start.mean(axis=0)))
    return found
