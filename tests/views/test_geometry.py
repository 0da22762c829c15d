"""Strokes as straight pieces."""

from itertools import product

import numpy as np
import pytest

from xor_tui.plots.geometry import pieces
from xor_tui.plots.scene import Contour


@pytest.mark.parametrize("weights", [each for each in product((-2, 0, 1), repeat=2) if any(each)])
def test_a_contour_runs_unbroken_from_edge_to_edge(weights):
    grid = np.arange(-4.0, 5)
    ends = pieces(Contour(lambda at: at @ weights - 0.3), grid, grid).reshape(-1, 2)
    assert ends @ weights == pytest.approx(0.3)
    places, counts = np.unique(ends.round(9), axis=0, return_counts=True)
    assert abs(places[counts == 1]).max(axis=1).tolist() == [4, 4]
