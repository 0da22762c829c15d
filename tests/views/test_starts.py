"""The grid of a batch's starts, read back from what is drawn."""

from types import SimpleNamespace

import pytest

from tests.support.plot_reading import COLOUR, LOOKS, ablation, cells_of, network, text_of
from xor_tui.data.source import Cloud
from xor_tui.text import line_width
from xor_tui.views.pictures.starts import Starts

# XOR, class 1 at the right, class 1 at the top, and one that diverged.
NETWORKS = (ablation(), network(([[1, 0]], [0], "step")), network(([[0, 1]], [0], "step")), None)
RESULT = SimpleNamespace(correct=(4, 2, 2, 0), tally=SimpleNamespace(total=4))


def test_each_square_shows_its_own_starts_classes_at_the_corners():
    lines = Starts(RESULT, "corners", NETWORKS.__getitem__, 1).draw(49, 22, COLOUR)
    cells = cells_of(lines)
    corners = [
        [int("on1" in cells[row][9 * tile + column][1]) for row in (0, 3) for column in (0, 7)]
        for tile in range(3)
    ]
    assert corners == [[1, 0, 0, 1], [0, 1, 0, 1], [1, 1, 0, 0]]
    assert text_of(lines).splitlines()[4].split() == ["solved", "[stuck]", "stuck", "stuck"]
    assert "diverged" in text_of(lines)


@pytest.mark.parametrize("look", LOOKS)
def test_on_a_cloud_no_start_is_called_stuck(look):
    lines = Starts(RESULT, Cloud("moons"), NETWORKS.__getitem__, 0).draw(49, 22, look)
    assert text_of(lines).splitlines()[4].split() == ["[solved]", "50%", "50%", "0%"]
    assert max(map(line_width, lines)) <= 49 and (text_of(lines).isascii() or look.dots != "ascii")


def test_where_none_solves_it_no_start_is_called_stuck():
    hopeless = SimpleNamespace(correct=(3, 2), tally=RESULT.tally)
    lines = Starts(hopeless, "corners", NETWORKS.__getitem__, 0).draw(49, 22, COLOUR)
    assert text_of(lines).splitlines()[4].split() == ["[failed]", "failed"]
