"""The gradient lesson's pictures, read back through their ticks and letters."""

import re

import numpy as np
import pytest
from msgspec.structs import replace

from tests.support.plot_reading import COLOUR, LOOKS, Reading, cells_of, dots_of, text_of
from xor_tui.experiments.backward import Backward
from xor_tui.experiments.downhill import Downhill
from xor_tui.lessons.loader import find_lesson
from xor_tui.plots.svg import to_svg
from xor_tui.text import line_width
from xor_tui.views.kinds.presenter import Context
from xor_tui.views.pictures.blame import blame_figure
from xor_tui.views.pictures.hills import hill
from xor_tui.views.presenters import presenter

BOWL = Downhill((("2", "6"),), "5", ("-0.5", "6.5"))  # loss = 2·(w - 3)²
VALLEY = Downhill((("0", "2"), ("2", "4")), "0", ("-1", "3"), "-2", ("-3", "4"), rate="0.5", steps="2")
STAIRS = Downhill((("1", "0"), ("2", "1"), ("4", "1")), "0.25", ("0", "4"), "-3", None, "step", "2", "3")
ROW = Backward(("3", "1"), "13", (("2", "-1"), ("-5", "7")), ("3", "4"))


def is_near(reading, found, place):
    return len(found) == 1 and (abs(found[0] - place) <= 0.51 * reading.cell_size).all()


@pytest.mark.parametrize("size", [(40, 14), (100, 34)])
def test_the_curve_is_the_loss_and_the_straight_line_is_its_slope(size):
    reading = Reading(hill(BOWL).draw(*size, COLOUR))
    w, loss = reading.dots("thin").T
    assert (abs(loss - 2 * (w - 3) ** 2) < reading.cell_size[1]).all()
    assert np.ptp(w) > 6.5
    assert is_near(reading, reading.find("w"), (5, 8))
    assert np.polyfit(*reading.dots("trail").T, 1) == pytest.approx((8, -32), rel=0.06)


@pytest.mark.parametrize(("rate", "ws"), [("0.45", (0, 5.4, 1.08, 4.536)), ("0.6", (0, 7.2, -2.88, 11.232))])
def test_each_step_is_numbered_on_the_curve_even_as_it_flies_off(rate, ws):
    reading = Reading(hill(replace(BOWL, w="0", rate=rate, steps="3")).draw(40, 14, COLOUR))
    for step, w in enumerate(ws):
        assert is_near(reading, reading.find(str(step)), (w, 2 * (w - 3) ** 2))
    assert np.ptp(reading.dots("trail")[:, 0]) > 0.8 * np.ptp(ws)


def test_steps_loss_is_level_between_its_jumps():
    reading = Reading(hill(STAIRS).draw(80, 24, COLOUR))
    w, loss = reading.dots("thin").T
    for low, high, wrong in ((0.85, 1.4, 1), (1.6, 2.9, 0), (3.1, 4, 1)):  # it jumps at w = 3 / x
        assert loss[(low < w) & (w < high)].mean() == pytest.approx(wrong / 6, abs=0.01)
        assert np.ptp(loss[(low < w) & (w < high)]) == 0
    assert reading.dots("trail")[:, 1] == pytest.approx(2 / 6, abs=0.01)


def test_the_path_crosses_rings_of_equal_loss_beside_the_line_that_it_makes():
    lines = hill(VALLEY).draw(121, 34, COLOUR)
    ground, fit = Reading(lines, slice(75)), Reading(lines, slice(76, None))
    for step, place in enumerate([(0, -2), (3, 0.5), (1.75, -0.25)][:2]):
        assert is_near(ground, ground.find(str(step)), place)
    w, b = ground.dots("grid").T
    heights = np.sort(np.hypot(b - 2, 2 * w + b - 4))
    rings = np.split(heights, np.flatnonzero(np.diff(heights) > 0.5) + 1)
    assert len(rings) == 3
    assert max(map(np.ptp, rings)) < 0.5
    assert np.polyfit(*fit.dots("trail").T, 1) == pytest.approx((1.75, 0.25), abs=0.1)
    assert all(map(is_near, [fit] * 2, ([each] for each in fit.find(r"\*")), [(2, 4), (0, 2)]))
    assert text_of(lines).count("*") == 2


@pytest.mark.parametrize(
    ("count", "lit", "products", "blames"),
    [
        (0, [], ["15 - 13 = 2"], ["2"]),
        (1, ["3"], ["2·5 = 10", "2·3 = 6"], ["6", "2"]),
        (2, ["4"], ["2·0 = 0", "2·4·0 = 0"], ["6", "2", "0"]),
        (3, ["2"], ["6·3 = 18"], ["6", "2", "0"]),
        (4, ["-1"], ["6·1 = 6"], ["6", "2", "0"]),
        (5, ["-5"], ["0·3 = 0"], ["6", "2", "0"]),
        (6, ["7"], ["0·1 = 0"], ["6", "2", "0"]),
    ],
)
def test_each_key_lights_one_edge_and_shows_its_products(count, lit, products, blames):
    figure = blame_figure(ROW, count)
    lines = figure.draw(40, 14, COLOUR)
    text = text_of(lines)
    assert (re.findall(r"\[(.+?)\]", text), re.findall(r"blame (\d+)", text)) == (lit, blames)
    assert all(each in text and each in figure.words for each in products)
    assert ("18" in figure.words) == (count >= 3)
    if count:
        names = ["h1 out", "h2 out", "x1 h1", "x2 h1", "x1 h2", "x2 h2"][count - 1].split()
        rows = [next(n for n, row in enumerate(text.split("\n")) if f"{name}=" in row) for name in names]
        dots = dots_of(cells_of(lines), "key")
        assert [min(dots)[1], max(dots)[1]] == pytest.approx(rows, abs=1)


@pytest.mark.parametrize("look", LOOKS[::4])
@pytest.mark.parametrize("size", [(30, 9), (40, 14), (40, 19), (110, 36)])
def test_every_picture_fits_whatever_its_numbers(size, look):
    wild = replace(VALLEY, rows=(("100", "-100"),), rate="100", steps="9")
    level = replace(BOWL, rows=(("0", "0"),))
    kinds = BOWL, VALLEY, STAIRS, wild, replace(wild, b_range=None), level, replace(level, b_range=("0", "1"))
    for figure in (*map(hill, kinds), blame_figure(replace(ROW, inputs=("-99.5", "1/3")), 2)):
        lines = figure.draw(*size, look)
        assert len(lines) <= size[1]
        assert max(map(line_width, lines)) <= size[0]
        assert look.dots != "ascii" or text_of(lines).isascii()


def test_a_page_keeps_the_numbers_of_the_steps():
    assert ">2</text>" in to_svg(hill(replace(BOWL, w="100", rate="0.45", steps="2")).picture, "")


def test_the_opening_picture_gives_no_step_away():
    assert "Step 1" not in presenter(VALLEY).opening().words
    assert "slope" not in presenter(ROW).opening().words


def test_a_tall_picture_keeps_the_earlier_products():
    slopes = re.findall(r"slope = .* = (\d+)", text_of(blame_figure(ROW, 4).draw(40, 22, COLOUR)))
    assert slopes == ["10", "0", "18", "6"]


def test_the_table_keeps_its_height_and_gives_each_move():
    def table(steps):
        given = replace(BOWL, w="0", rate="0.1", steps=steps)
        return presenter(given).blocks(None, given.perform(), Context())[0].cells()[1:]

    assert [len(table(steps)) for steps in "0139"] == [4] * 4
    assert [row[-1][0] for row in table("1")] == ["1.2", "0.72", "", ""]


def test_the_first_step_of_training_opens_on_the_loss_for_its_bias():
    """The four misses are 1, 2, 0.5 and 0.5, so the loss is 0.6875 + bias + bias²/2."""
    step = replace(find_lesson("training").experiments["step"], rate="0.25").ready()
    reading = Reading(presenter(step).opening().draw(80, 24, COLOUR))
    assert np.polyfit(*reading.dots("thin").T, 2) == pytest.approx((0.5, 1, 0.6875), abs=0.03)
    assert np.polyfit(*reading.dots("trail").T, 1) == pytest.approx((1, 0.6875), abs=0.03)
