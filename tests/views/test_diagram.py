"""The network's diagram and the close-ups, read back from what is drawn."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.support.plot_reading import (
    COLOUR,
    LOOKS,
    Reading,
    ablation,
    cells_of,
    dots_of,
    network,
    networks,
    text_of,
)
from xor_tui.errors import Refusal
from xor_tui.plots.look import Look
from xor_tui.text import line_width
from xor_tui.views.pictures.closeups import data_plane, midpoint, sigmoid_output, unit_detail, unit_lines
from xor_tui.views.pictures.cursor import Cursor
from xor_tui.views.pictures.diagram import diagram

# h1 sees x1 alone and h2 sees -x2 alone; the output likes h1 and dislikes h2.
APART = network(([[2, 0], [0, -3]], [0, 0], "relu"), ([[4, -1.5]], [-0.5], "step"))
WIDE = network(([[n, -1] for n in range(1, 41)], [0] * 40, "tanh"), ([[1] * 40], [0], "sigmoid"))


def place_of(lines, text):
    return next(
        (row, line.index(text)) for row, line in enumerate(text_of(lines).splitlines()) if text in line
    )


def map_above(lines, name):
    """The shades of the heat map that stands on a name."""
    (row, column), cells, rows = place_of(lines, name), cells_of(lines), []
    while shades := [
        int(style[2:])
        for _, styles in cells[row - 1][column : column + 8]
        for style in styles
        if style[:2] == "on"
    ]:
        rows.insert(0, shades)
        row -= 1
    return np.array(rows)


def test_each_map_shows_its_own_unit():
    lines = diagram(APART, "corners").draw(78, 18, COLOUR)
    h1, h2 = map_above(lines, "h1"), map_above(lines, "h2")
    assert h1.shape == h2.shape == (4, 8)
    assert not h1[:, :4].any() and (h1[:, -1] == 3).all()
    assert not h2[:2].any() and (h2[-1] >= 2).all()


def test_edges_show_sign_and_size_without_colour_too():
    lines = diagram(APART, "corners").draw(78, 18, COLOUR)
    left, middle = place_of(lines, "h1")[1] + 8, place_of(lines, ">")[0]
    above, below = (
        np.array([dot for dot in dots_of(cells_of(lines), hue) if dot[0] > left])
        for hue in ("class1", "class0")
    )
    assert above[:, 1].mean() < middle < below[:, 1].mean()
    assert len(above) > 3 * len(below) > 12  # doubled, against dotted
    assert place_of(lines, "4")[0] < middle < place_of(lines, "-1.5")[0]
    upper, lower = np.split(
        np.array(text_of(diagram(APART, "corners").draw(78, 18, Look("ascii"))).split("\n")), [middle]
    )
    assert not any(":" in row[left + 3 : left + 12] for row in upper)
    assert any(":" in row[left + 3 : left + 12] for row in lower)


def test_the_output_plane_is_the_networks():
    lines = diagram(APART, "corners").draw(120, 30, COLOUR)
    plot = Reading(lines, slice(place_of(lines, ">")[1] + 1, None))
    x, y = plot.dots().T
    assert abs(8 * x.clip(0) - 4.5 * (-y).clip(0) - 0.5).max() < 10 * plot.cell_size[0]


def test_a_row_flows_through():
    figure = diagram(APART, "corners", row=3)  # D = (1, -1)
    text = text_of(figure.draw(78, 18))
    assert all(part in text for part in ("x2 = -1", "h1 = 2", "h2 = 3", "score = 3", "class 1, right"))
    assert "h = (2, 3)" in figure.words


@pytest.mark.parametrize("look", [COLOUR, Look("ascii")])
@pytest.mark.parametrize(
    ("cursor", "shown"),
    [(Cursor(0, 32, 0), "[33]"), (Cursor(0, 39, None), "[bias 0]"), (Cursor(1, 0, 20), "[1]")],
)
def test_a_wide_layer_scrolls_to_the_cursor(cursor, shown, look):
    text = text_of(diagram(WIDE, "xor", cursor).draw(78, 18, look)[:-1])
    assert shown in text and f"h{(cursor.unit or cursor.source) + 1}" in text
    assert not re.search(r"h1\b", text) and "/40" in text


def test_a_switched_off_unit_says_so_and_passes_nothing_on():
    off = replace(APART, layers=(replace(APART.layers[0], off=(2,)), APART.layers[1]))
    figure = diagram(off, "corners")
    text = text_of(figure.draw(78, 18, COLOUR))
    assert "off" in text and "-1.5" not in text and "h2 = 0, switched off" in figure.words


@pytest.mark.parametrize("width", range(78, 100, 3))
def test_no_value_is_cut_short(width):
    eight = [[12345]] * 8, [0] * 8, "identity"
    deep = network(eight, ([[1] + [0] * 7] * 8, [0] * 8, "identity"), ([[1] * 8], [0], "step"))
    text = text_of(diagram(deep, "01", Cursor(1, 2, 3), row=1).draw(width, 20, COLOUR)[1:-2])
    assert set(re.findall(r"= ([~\d.e]*)", text)) <= {"1", "~1.2e4"}


def test_the_cursor_reaches_every_number():
    reached, start = [], Cursor()
    for _ in APART.layers:
        cursor = start.down(APART, -99)
        while cursor not in reached:
            reached.append(cursor)
            cursor = cursor.down(APART, 1)
        start = start.sideways(APART, 1)
    assert [each.value(APART) for each in reached] == ["2", "0", "0", "0", "-3", "0", "4", "-1.5", "-0.5"]
    assert Cursor(1, 0, 1).sideways(APART, -1).unit == 1


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    networks(),
    st.builds(Cursor, st.integers(0, 4), st.integers(0, 12), st.none() | st.integers(0, 12)),
    st.none() | st.integers(0, 1),
    st.tuples(st.integers(78, 160), st.integers(14, 40)),
    st.sampled_from(LOOKS),
)
def test_any_network_is_drawn_within_its_room_with_its_cursor(case, cursor, row, size, look):
    net, source = case
    cursor = cursor.within(net)
    lines = diagram(net, source, cursor, row).draw(*size, look)
    assert len(re.findall(r"\[[^]]+\]", text_of(lines))) == 1
    others = (
        unit_detail(net, source, cursor.layer, cursor.unit),
        unit_lines(net, source),
        midpoint(net, source),
    )
    for drawn in (lines, *(figure.draw(*size, look) for figure in others)):
        assert len(drawn) <= size[1] and max(map(line_width, drawn)) <= size[0]


def test_a_units_rows_lie_on_its_curve():
    figure = unit_detail(ablation(), "corners", 0, 0)
    plot = Reading(figure.draw(45, 16, COLOUR))
    x, y = plot.dots().T
    assert abs(y - x.clip(0)).max() < plot.cell_size[1] / 2
    assert [plot.letter_at(*place) for place in ((-2, 0), (0, 0), (2, 2))] == list("XOX")
    assert "h1 = ReLU(x1 - x2)" in plot.text and "C (class 1) is at (-2, 0)" in figure.words


def test_the_bare_data_gives_nothing_away():
    figure = data_plane("corners")
    plot = Reading(figure.draw(40, 11, COLOUR))
    assert [plot.letter_at(*place) for place in ((-1, -1), (1, 1), (-1, 1), (1, -1))] == list("OOXX")
    assert not len(plot.shades()) and not len(plot.dots()) and "wrong" not in figure.words


def test_a_sigmoid_grades_the_plane_along_straight_lines():
    plot = Reading(sigmoid_output(network(([[4, 2]], [-1], "sigmoid")), "or").draw(50, 22, COLOUR))
    assert abs(plot.dots() @ (4, 2) - 1).max() < 3 * plot.cell_size[0]
    assert abs(abs(plot.dots("grid") @ (4, 2) - 1) - np.log(3)).max() < 3 * plot.cell_size[0]


def test_each_units_line_is_drawn_and_named():
    steps = network(([[1, 1], [1, 1]], [-0.5, -1.5], "step"), ([[1, -1]], [-0.5], "step"))
    plot = Reading(unit_lines(steps, "xor").draw(70, 22, COLOUR))
    assert abs(abs(plot.dots("thin").sum(axis=1) - 1) - 0.5).max() < plot.cell_size[0]
    assert [plot.find(name)[0].sum() for name in ("h1", "h2")] == pytest.approx([0.5, 1.5], abs=0.2)


def test_relu_parts_the_midpoints_image_from_the_mean_of_the_images():
    figure = midpoint(ablation(), "corners")
    plot = Reading(figure.draw(46, 16, COLOUR))
    assert (plot.letter_at(0, 0), plot.letter_at(1, 1)) == ("*", "+")
    assert "The score at M is -1, and the mean of the scores is 1." in figure.words
    assert "M = their mean" in text_of(midpoint(ablation("identity"), "corners").draw(46, 16))
    with pytest.raises(Refusal, match="no row of class 1"):
        midpoint(ablation(), "0000")


@pytest.mark.parametrize("source", ["corners", "xor"])
def test_the_arrow_does_not_run_into_a_tick(source):
    for height in range(13, 24):
        drawn = text_of(diagram(APART, source).draw(78, height, COLOUR))
        assert ">" in drawn and not re.search(r"> *-?\d", drawn)


def test_an_input_held_at_its_mean_is_not_shaded_as_an_extreme():
    three = network(([[1, 1, 1]], [0], "step"))
    x1, _, x3 = diagram(three, "parity-3").picture._maps(0, 8, 4)
    assert 0 < x3.max() < x1.max()  # x3 is held at 0.5, and its rows reach 1


@pytest.mark.parametrize(("units", "size"), [(2, (78, 15)), (4, (78, 15)), (6, (78, 15)), (8, (158, 40))])
def test_each_hidden_bias_stands_by_its_unit(units, size):
    biases = [0, -1.5, 2, 3, -4, 5, 6, 7][:units]
    biased = network(([[1, -1]] * units, biases, "relu"), ([[1] * units], [9], "step"))
    lines = diagram(biased, "corners").draw(*size, COLOUR)
    for unit, bias in enumerate(biases, 1):
        offset = np.subtract(place_of(lines, f"bias {bias}"), place_of(lines, f"h{unit}"))
        assert offset.tolist() in ([0, 3], [1, 0])
