"""The starts of a batch, a page at a time: each one's final boundary, over how it ended."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import batched

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.experiments.train import Trained
from xor_tui.model.network import Network
from xor_tui.model.numbers import percent
from xor_tui.plots.axes import opened
from xor_tui.plots.canvas import Canvas
from xor_tui.plots.look import Look
from xor_tui.plots.scene import STRONGEST, bounds_of, lattice, shades
from xor_tui.text import Line, side_by_side
from xor_tui.views.pictures.scatter import INPUTS, input_space, scorer

type NetworkOf = Callable[[int], Network | None]  # a start's, from its place in the batch


def tiles_for(width: int, height: int) -> tuple[int, int, int]:
    """The rows of one square, and how many squares fit across and down."""
    rows = 4 if height < 33 else 6
    return rows, (width + 1) // (2 * rows + 1), height // (rows + 1)


@lru_cache(maxsize=128)
def _tile(network_of: NetworkOf, index: int, source: Source, rows: int, look: Look) -> list[Line]:
    canvas, data = Canvas(2 * rows, rows, look), load(source)
    if network := network_of(index):
        space = input_space(data)
        (left, right), (bottom, top) = opened(bounds_of(space.flat(data.points)))
        # The outermost half cells lie on the outermost rows, so a corner's class can be read there.
        places = lattice(np.linspace(left, right, 2 * rows), np.linspace(top, bottom, 2 * rows))
        sides = np.sign(shades(scorer(network, INPUTS)(space.lifted(places)), 1))
        if not look.paints:  # one character for both classes would leave it to the ink alone
            sides[sides > 0] = STRONGEST
        canvas.shade(sides.reshape(2 * rows, 2 * rows), both_sides=True)
    else:
        canvas.write(0, rows // 2, "diverged", "dim")
    return canvas.lines()


@dataclass(frozen=True)
class Starts:
    result: Trained
    source: Source
    network_of: NetworkOf
    chosen: int

    def _label(self, index: int) -> Line:
        """On noisy data, or where no start solves it, a wrong row is no sign of being stuck."""
        correct, total = self.result.correct[index], self.result.tally.total
        text, style = percent(correct, total), ""
        unsolved = "stuck" if total in self.result.correct else "failed"
        if correct == total or isinstance(self.source, str):
            text, style = ("solved", "good") if correct == total else (unsolved, "wrong")
        return [(f"[{text}]", "focus") if index == self.chosen else (f" {text}", style)]

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        rows, across, down = tiles_for(width, height)
        first = self.chosen - self.chosen % (across * down)
        page = range(len(self.result.correct))[first : first + across * down]
        tiles = ([*_tile(self.network_of, n, self.source, rows, look), self._label(n)] for n in page)
        bands = batched(((tile, 2 * rows) for tile in tiles), across, strict=False)
        return [line for band in bands for line in side_by_side(band)]

    def key(self, look: Look) -> Line:
        return []
