"""Each colour has one meaning."""

import colorsys
from types import SimpleNamespace

import pytest

from tests.support.plot_reading import COLOUR
from xor_tui.plots.look import Look
from xor_tui.plots.palette import STYLES, style_of
from xor_tui.views.pictures.curves import loss_curve
from xor_tui.views.pictures.histogram import accuracies, histogram

HUES = {"red": 0, "orange": 40, "green": 120, "blue": 220, "violet": 290}  # in degrees


def hue_of(colour):
    angle = 360 * colorsys.rgb_to_hsv(*colour.get_truecolor().normalized)[0]
    return min(HUES, key=lambda name: abs((angle - HUES[name] + 180) % 360 - 180))


@pytest.mark.parametrize("colours", [256, 16])
def test_blue_and_orange_mean_the_classes_alone(colours):
    found = {hue: set() for hue in HUES}
    for name in STYLES:
        style = style_of(name, Look("braille", colours))
        if colour := style.bgcolor or style.color:
            found[hue_of(colour)].add(name)
    assert (found["blue"], found["orange"]) == ({"class0"}, {"class1"})
    assert (found["green"], found["red"]) == ({"good"}, {"wrong", "miss"})
    assert found["violet"] >= {"key", "focus", "button", "enter"}


@pytest.mark.parametrize("name", ["class0", "class1", "good", "wrong", "key"])
def test_each_ink_is_legible_on_black_and_on_white(name):
    """WCAG 2's contrast ratio, against its floor for graphics and bold text."""
    channels = style_of(name, COLOUR).color.get_truecolor().normalized
    light = sum(w * ((c + 0.055) / 1.055) ** 2.4 for w, c in zip((0.2126, 0.7152, 0.0722), channels))
    assert min((light + 0.05) / 0.05, 1.05 / (light + 0.05)) >= 3


def test_losses_and_counts_are_not_drawn_as_classes():
    curve = ((0, 1.0), (9, 0.5))
    trained = SimpleNamespace(
        solved_at=(2, None), correct=(4, 3), epoch=9, causes=(), curve=curve, tally=SimpleNamespace(total=4)
    )
    for figure in (loss_curve(trained, 9, ((0, 1.0), (9, 0.9))), histogram(trained, 4), accuracies(trained)):
        assert not any("class" in style for line in figure.draw(50, 12, COLOUR) for _, style in line)
