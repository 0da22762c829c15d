import math
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from xor_tui.data.loading import load
from xor_tui.data.networks.script import numpy_script
from xor_tui.data.source import Cloud
from xor_tui.experiments.proofs import of_inputs
from xor_tui.model.dataset import Dataset
from xor_tui.model.evaluate import classify, too_close, trace
from xor_tui.model.network import Layer, Network, checked
from xor_tui.model.numbers import show
from xor_tui.model.proofs.separability import SeparatingLine, Witness
from xor_tui.model.training.recipe import Recipe
from xor_tui.model.training.trainer import Trainer

FEATURES = ("sin(x1)", "sin(4*x2)")


def neuron(weights, bias, features=FEATURES):
    return checked(Network((Layer((tuple(map(str, weights)),), (str(bias),), "step"),), features))


def rows(*points):
    return Dataset(np.array(points, dtype=float), np.arange(len(points)) % 2 == 0, ("x1", "x2"))


def script_scores(network, points):
    names = {"__name__": "exported"}
    exec(numpy_script(network), names)
    return names["score"](points.tolist())


@pytest.mark.parametrize("count", [2, 3000])
def test_scores_match_the_standard_librarys(count):
    data = load(Cloud("spiral", max(count, 4)))
    network = neuron([1, 0, 2, -3], 0.5)
    expected = [x + 2 * math.sin(x) - 3 * math.sin(4 * y) + 0.5 for x, y in data.points]
    assert classify(network, data).tolist() == [score > 0 for score in expected]
    traces = trace(network, data, range(len(data)))
    assert [each.score for each in traces] == pytest.approx(expected, abs=1e-9)
    assert [each.inputs[2] for each in traces] == pytest.approx(np.sin(data.points[:, 0]))
    assert script_scores(network, data.points[:20]) == pytest.approx(expected[:20], abs=1e-12)


@pytest.mark.parametrize("copies", [1, 40])
def test_a_score_far_below_rounding_keeps_its_sign(copies):
    dice = random.Random(0)
    for _ in range(12):
        x = round(dice.uniform(-1, 1) * 10 ** dice.choice([0, 3, 12]), 2)
        with mpmath.workdps(120):
            sine = mpmath.sin(mpmath.mpf(repr(x)))
            near = mpmath.nstr(sine, 40)
            rest = float(sine - mpmath.mpf(near))
        network, data = neuron([0, 0, -1, 0], near), rows(*[(x, 0)] * copies)
        assert classify(network, data).tolist() == [rest < 0] * copies
        assert show(trace(network, data, [0])[0].score) == show(-rest)
        assert script_scores(network, data.points[:1]) == pytest.approx([-rest], rel=1e-9, abs=0)


def test_true_zeros_are_exact():
    network, data = neuron([0, 0, 1, 1], 0), rows((2, -0.5), (0, 0))
    assert [each.score for each in trace(network, data, [0, 1])] == [Fraction(0)] * 2
    assert not (classify(network, data) | too_close(network, data)).any()
    assert script_scores(network, data.points).tolist() == [0, 0]


def test_proofs_and_training_see_the_sines():
    assert isinstance(
        of_inputs("corners", FEATURES).proof, Witness
    )  # an odd function of one input is no help
    assert isinstance(of_inputs("xor", ("sin(x1)", "x1*x2")).proof, SeparatingLine)
    points = np.array([(x, 0.0) for x in (0.4, 1.2, 2.0, 2.8)])  # sin(4x) alternates in sign
    trainer = Trainer(Recipe(hidden=(), activations=(), features=("sin(4*x1)",)), rows(*points))
    trainer.advance(200)
    assert trainer.correct().tolist() == [4]
