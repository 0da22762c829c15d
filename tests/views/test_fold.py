"""The fold, read back from what is drawn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.plot_reading import COLOUR, LOOKS, Reading, ablation, network, networks, text_of
from xor_tui.data.loading import load
from xor_tui.data.source import Cloud
from xor_tui.text import line_width
from xor_tui.views.pictures.fold import can_blend, fold, stage_names

WIDTH = 50  # of a panel
STEPS = network(([[1, 1], [1, 1]], [-0.5, -1.5], "step"), ([[1, -1]], [-0.5], "step"))


def panel(figure, index):
    start = index * (WIDTH + 1)
    return Reading(figure.draw(3 * WIDTH + 2, 34, COLOUR), slice(start, start + WIDTH))


def assert_at(plot, sign, places):
    found = np.array(plot.find(sign))
    assert len(found) == len(places)
    for place in places:
        assert (abs(found - place) <= plot.cell_size * 0.51).all(axis=1).any()


def test_the_corners_go_through_wx_to_h():
    figure = fold(ablation(s=0.5), "corners")
    assert_at(panel(figure, 0), "X", [(-1, 1), (1, -1)])
    assert_at(panel(figure, 1), "X", [(-1.5, 1.5), (1.5, -1.5)])
    assert_at(panel(figure, 1), "O", [(-0.5, -0.5), (0.5, 0.5)])
    assert_at(panel(figure, 2), "X", [(0, 1.5), (1.5, 0)])
    assert "At Wx: A (class 0) is at (-0.5, -0.5)" in figure.words
    assert "between" not in text_of(figure.draw(78, 20))


def test_the_grid_and_the_shades_are_carried_along():
    figure = fold(ablation(s=0.5), "corners")
    middle, last = panel(figure, 1), panel(figure, 2)
    inputs = middle.dots("grid") @ np.linalg.inv([[1, -0.5], [-0.5, 1]])
    assert len(inputs) > 200 and abs(inputs).max() < 1.1
    assert (abs(2 * inputs - np.round(2 * inputs)).min(axis=1) < 0.2).all()  # on a line through a half
    assert last.dots("grid").min() > -last.cell_size[0]  # ReLU leaves nothing below 0
    shades = middle.shades()
    scores = shades[:, :2].clip(0).sum(axis=1) - 1
    clear = abs(scores) > 0.15
    assert (np.sign(shades[clear, 2]) == np.sign(scores[clear])).all() and (scores[clear] > 0).any()


def test_halfway_is_marked_and_the_limits_stand_still():
    start, half, end = (panel(fold(ablation(), "corners", position), 2) for position in (1, 1.5, 2))
    assert_at(half, "X", [(-1, 2), (2, -1)])
    assert not start.find("X") and "between Wx and h" in half.text
    assert start.across_ticks == half.across_ticks == end.across_ticks and half.up_ticks == end.up_ticks
    assert "in between" in fold(ablation(), "corners", 1.5).words


@pytest.mark.parametrize(("blend", "slid"), [(0, 0), (0.25, -0.5), (1, -2)])
def test_c_and_d_slide_off_the_axes_as_relu_becomes_identity(blend, slid):
    def last(blend):
        return panel(fold(ablation("identity"), "corners", baseline=ablation(), blend=blend), 2)

    plot = last(blend)
    assert_at(plot, "X", [(slid, 2), (2, slid)])
    assert ("between runs" in plot.text) == (blend == 0.25) and ("C!" in plot.text) == (blend == 1)
    assert plot.up_ticks == last(0.6).up_ticks


def test_a_step_tears_the_grid_and_draws_no_line_across_the_gap():
    plot = panel(fold(STEPS, "xor"), 2)
    assert_at(plot, "X", [(1, 0)])
    assert not len(plot.dots("grid"))


def test_a_narrow_window_shows_the_stages_in_turn():
    titles = [
        text_of(fold(ablation(), "corners", at).draw(40, 16)).splitlines()[1].strip() for at in range(3)
    ]
    assert titles == ["x, the inputs", "Wx", "h = ReLU(Wx)"]


def test_stages_are_named_and_only_like_depths_blend():
    deep = network(([[1, 0]], [1], "tanh"), ([[1]], [0], "relu"), ([[1]], [0], "step"))
    assert stage_names(deep) == ["x", "Wx+b", "a", "Wa", "h"]
    assert can_blend(STEPS, ablation()) and not can_blend(deep, STEPS) and not can_blend(STEPS, STEPS)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    networks(),
    st.floats(0, 7),
    st.sampled_from([0, 0.3, 1]),
    st.tuples(st.integers(30, 130), st.integers(10, 36)),
    st.sampled_from(LOOKS),
)
def test_any_network_folds_within_its_room(case, position, blend, size, look):
    net, source = case
    lines = fold(net, source, position, ablation(), blend).draw(*size, look)
    assert len(lines) <= size[1] and max(map(line_width, lines)) <= size[0]


def test_the_track_of_a_deep_network_keeps_the_position_in_sight():
    deep = network(*[([[1, 0], [0, 1]], [1, 1], "relu")] * 8, ([[1, 1]], [0], "step"))
    for position, name in enumerate(stage_names(deep)):
        assert f"[{name}]" in text_of(fold(deep, "corners", position).draw(78, 20, COLOUR)[:1])


def test_a_wide_layer_gets_the_rows_that_its_cut_off_coordinates_would_take():
    wide = network(([[1, n] for n in range(9)], [0] * 9, "relu"), ([[1] * 9], [-1], "step"))
    assert "A (" not in text_of(fold(wide, "corners").draw(78, 20, COLOUR))
    assert "A (" in text_of(fold(ablation(), "corners").draw(78, 20, COLOUR))


def test_a_cloud_folds_beside_its_inputs_without_a_grid():
    deep = network(
        ([[1, 1], [1, -1]], [0, 0], "tanh"), ([[1, 0], [0, 1]], [0, 0], "tanh"), ([[1, 0]], [0], "step")
    )
    lines = fold(deep, Cloud("blobs", points=40)).draw(78, 21, COLOUR)
    assert text_of(lines).splitlines()[1].split() == ["x,", "the", "inputs", "h", "=", "Tanh(Wa)"]
    assert not any("grid" in style for line in lines for _, style in line)
    shades = Reading(lines[2:], slice(39, None)).shades()
    dots = shades[abs(shades[:, 2]) == 6]
    first, second = load(Cloud("blobs", points=40)).points.T
    landed = np.tanh(np.tanh(np.column_stack([first + second, first - second])))
    assert abs(dots[:, None, :2] - landed).max(axis=2).min(axis=0).max() < 0.05


def test_a_wide_window_folds_a_cloud_in_two_large_panels():
    lines = fold(ablation(), Cloud("moons")).draw(158, 42, COLOUR)
    assert text_of(lines).count("└") == 2 and len(lines) > 35
