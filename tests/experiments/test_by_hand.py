"""The small experiments of the gradient lesson, against arithmetic that shares no code with them."""

import math
import re
from fractions import Fraction
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from xor_tui.errors import Refusal
from xor_tui.experiments.backward import Backward
from xor_tui.experiments.downhill import Downhill
from xor_tui.lessons.cases.kinds import case_of
from xor_tui.views.presenters import presenter

NUDGE = Fraction(1, 10**6)
BENDS = {"identity": lambda z: z, "step": lambda z: int(z > 0), "sigmoid": lambda z: 1 / (1 + math.exp(-z))}
ONE_ROW = Downhill((("2", "6"),), "0", ("-1", "7"), steps="3")


def rise(loss, at):
    """A central difference, which is exact for a parabola."""
    return (loss(at + NUDGE) - loss(at - NUDGE)) / (2 * NUDGE)


def mean_loss(rows, w, b, bend="identity"):
    return sum(Fraction(BENDS[bend](w * x + b) - target) ** 2 for x, target in rows) / (2 * len(rows))


@pytest.mark.parametrize("bend", BENDS)
@pytest.mark.parametrize("seed", range(8))
def test_every_step_goes_against_the_finite_difference(bend, seed):
    dice, rate, b_range = Random(seed), Fraction(1, 20), ("0", "1") if seed % 2 else None
    rows = [(dice.randint(-3, 3), dice.randint(-2, 2)) for _ in range(dice.randint(1, 4))]
    texts = tuple((str(x), str(target)) for x, target in rows)
    given = Downhill(texts, f"{dice.randint(-2, 2)}.5", ("0", "1"), "0.3", b_range, bend, "0.05", "4").ready()
    for at in given.path:
        assert at.loss == pytest.approx(mean_loss(rows, at.w, at.b, bend))
        assert at.slope == pytest.approx(rise(lambda w, b=at.b: mean_loss(rows, w, b, bend), at.w), abs=1e-7)
        assert at.bias_slope == pytest.approx(
            rise(lambda b, w=at.w: mean_loss(rows, w, b, bend), at.b), abs=1e-7
        )
    for old, new in pairwise(given.path):
        assert new.w == pytest.approx(old.w - rate * old.slope)
        assert new.b == pytest.approx(old.b - rate * old.bias_slope if b_range else 0.3)
    places = np.array(given.path, dtype=float)
    assert given.unit.losses(places[:, :2]) == pytest.approx(places[:, 2])


@pytest.mark.parametrize(
    ("rate", "w", "counts", "words"),
    [  # each step multiplies w - 3 by 1 - 4·rate
        ("0", "0", "000", "does not move"),
        ("0.125", "2.625", "300", "creeps"),
        ("0.25", "3", "100", "at the bottom"),
        ("0.375", "3.375", "303", "jumps past"),
        ("0.5", "6", "003", "bounces"),
        ("0.75", "27", "033", "Each step ends higher"),
    ],
)
def test_rates_creep_land_overshoot_bounce_and_fly_off(rate, w, counts, words):
    given = replace(ONE_ROW, rate=rate)
    result = given.perform()
    assert (result.w, result.falls + result.rises + result.crossings) == (w, counts)
    assert words in presenter(given).sentences(result, None)


@pytest.mark.parametrize("seed", range(30))
def test_each_edge_has_its_finite_difference(seed):
    dice = Random(seed)
    x1, x2, target = dice.choice([-3, -1, 1, 3]), dice.choice([-2, 2]), dice.randint(-9, 9)
    weights = [dice.choice([-3, -1, 1, 3]) for _ in range(6)]  # so no unit's sum is 0

    def loss(place, value):
        v1, v2, a1, a2, b1, b2 = [*weights[:place], value, *weights[place + 1 :]]
        return (v1 * max(0, a1 * x1 + a2 * x2) + v2 * max(0, b1 * x1 + b2 * x2) - target) ** 2 / Fraction(2)

    output, *hidden = (tuple(map(str, weights[start : start + 2])) for start in (0, 2, 4))
    result = Backward((str(x1), str(x2)), str(target), tuple(hidden), output).ready().perform()
    slopes = [rise(lambda value, place=place: loss(place, value), weights[place]) for place in range(6)]
    assert list(map(Fraction, result.slopes)) == slopes


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"steps": "10"}, "from 0 to 9"),
        ({"rate": "101"}, "between -100 and 100"),
        ({"rows": ()}, "1 to 9 rows"),
        ({"w_range": ("1", "1")}, "lower end"),
        ({"activation": "bent"}, "Unknown activation"),
    ],
)
def test_what_cannot_be_followed_by_hand_is_refused(change, words):
    with pytest.raises(Refusal, match=words):
        replace(ONE_ROW, **change).ready()


def printed(kind):
    """Each case, with the numbers in its text."""
    for seed in range(40):
        case = case_of(kind, str(seed))
        found = re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", f"{case.given} {case.question}")
        yield case.solution, list(map(Fraction, found))


def slopes_of(x, target, w, b=0, bend="identity"):
    rows = [(x, target)]
    return rise(lambda w: mean_loss(rows, w, b, bend), w), rise(lambda b: mean_loss(rows, w, b, bend), b)


def test_cases_agree_with_finite_differences_of_their_printed_numbers():
    for solution, (w, x, target) in printed("slope"):
        assert solution == (w * x - target, slopes_of(x, target, w)[0])
    for (slope, new), (w, x, target, rate) in printed("downhill"):
        assert (slope, new) == (slopes_of(x, target, w)[0], w - rate * slope)
    for (rate, beyond), (bottom, w, slope) in printed("landing"):
        assert (w - rate * slope, w - 2 * rate * slope) == (bottom, beyond)
    for solution, (w, x, b, target, _) in printed("two-slopes"):
        assert solution == slopes_of(x, target, w, b)
    for solution, (w, x, *_, target, _, rate) in printed("flat"):
        assert solution == (int(w * x > 0) - target, w - rate * slopes_of(x, target, w, 0, "step")[0])


def test_a_case_of_blame_agrees_with_finite_differences():
    for solution, (x, h1, h2, v1, v2, miss) in printed("blame"):
        for slope, h, v in zip(solution, (h1, h2), (v1, v2)):

            def loss(w, x=x, h=h, v=v, miss=miss):
                return (miss + v * (max(0, w * x) - h)) ** 2 / 2

            assert slope == rise(loss, h / x if h else -1)
