"""A number without ~ is exact, the digits after a ~ are right, and a class is right or too close to call."""

import random
import subprocess
import sys
from decimal import Context, Decimal
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

from tests.support import oracle
from xor_tui.data.loading import load
from xor_tui.data.networks.script import numpy_script
from xor_tui.data.source import Cloud
from xor_tui.model import evaluate
from xor_tui.model.dataset import Dataset
from xor_tui.model.evaluate import classify, rows_right, too_close, trace
from xor_tui.model.network import ACTIVATIONS, Layer, Network, checked
from xor_tui.model.numbers import show
from xor_tui.model.training.gradient_step import gradient_step
from xor_tui.model.training.recipe import Recipe
from xor_tui.model.training.trainer import Trainer

DIGITS = 400
NOISE = Decimal(10) ** (40 - DIGITS)  # the oracle cannot tell a smaller number from 0
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]


def net(*layers):
    """Each layer as "weights and bias of a unit; of the next: activation"."""
    built = []
    for layer in layers:
        numbers, _, activation = layer.partition(":")
        units = [unit.split() for unit in numbers.split(";")]
        weights, bias = tuple(tuple(unit[:-1]) for unit in units), tuple(unit[-1] for unit in units)
        built.append(Layer(weights, bias, activation or "identity"))
    return checked(Network(tuple(built)))


def dataset(points):
    return Dataset(np.array(points, dtype=float), np.zeros(len(points), dtype=bool), ("x1", "x2"))


def random_network(seed, activations=("tanh", "sigmoid"), numbers=range(-20, 21)):
    """Half of them have small last weights, which makes saturated units cancel often."""
    draw = random.Random(seed)
    widths = [2, *(draw.randint(1, 3) for _ in range(draw.randint(1, 3))), 1]
    layers = []
    for depth, (arriving, units) in enumerate(pairwise(widths)):
        choices = (-1, 0, 1) if seed % 2 and depth == len(widths) - 2 else numbers
        rows = (" ".join(str(draw.choice(choices)) for _ in range(arriving + 1)) for _ in range(units))
        layers.append(f"{';'.join(rows)}:{draw.choice(activations)}")
    return net(*layers)


def script_scores(network, points):
    names = {"__name__": "exported"}
    exec(numpy_script(network), names)
    return names["score"](points)


def flattened(layers):
    return [value for before, after in layers for value in (*before, *after)]


def check_against_oracle(network, points):
    data = dataset(points)
    classes = classify(network, data)
    assert not too_close(network, data).any()
    for point, each, predicted in zip(points, trace(network, data, range(len(data))), classes):
        layers = oracle.decimal_layers(network, point, DIGITS)
        assert each.predicted == predicted
        assert abs(layers[-1][0][0]) < NOISE or predicted == (layers[-1][0][0] > 0)
        for ours, true in zip(flattened(each.layers), flattened(layers)):
            text = show(ours)
            if not text.startswith("~"):
                assert abs(Fraction(text) - Fraction(Context(DIGITS, Emin=-999).plus(true))) < NOISE
            elif abs(true) > NOISE:
                nudges = (Context(DIGITS).add(true, nudge) for nudge in (-NOISE, NOISE))
                assert Decimal(text[1:]) in [Context(4).plus(each) for each in nudges]


@pytest.fixture(params=["precise", "estimated"])
def either_way(request, monkeypatch):
    """Send even a few rows the way that many rows go."""
    if request.param == "estimated":
        for name in ("EXACT_PRODUCTS", "FEW_PRODUCTS", "LEAST_GROUP"):
            monkeypatch.setattr(evaluate, name, 0)
    return request.param


@pytest.mark.parametrize("activations", [("tanh", "sigmoid"), ("tanh", *ACTIVATIONS)])
def test_random_networks_against_decimals(activations, either_way):
    for seed in range(30):
        check_against_oracle(random_network(seed, activations), SQUARE)


@pytest.mark.parametrize(
    ("layers", "text"),
    [
        (["0 0 18:tanh", "-1 1"], "~4.639e-16"),  # 2 / (e^36 + 1)
        (["0 0 18:tanh", "1 0"], "~1"),
        (["0 0 1e6:tanh", "-1 1"], "~2.174e-868589"),  # 2e6 · log10(e) = 868588.96381
        (["0 0 18:tanh", "-1 1:step", "2 -1"], "1"),
        (["0 0 18:tanh", "-1 1:relu", "1 0"], "~4.639e-16"),
        (["0 0 30:tanh", "1 -1:relu", "1 0"], "0"),
        (["0 0 30:tanh", "1 0.2355"], "~1.235"),
        (["0 0 1e-200", "1e-200 0"], "~1e-400"),
        (["0 0 1e-200:tanh", "-1e-200 0"], "~-1e-400"),
        (["0 0 1e-30:tanh", "1 -1e-30"], "~-3.333e-91"),  # tanh(z) is z - z³/3 + ...
        (["1 2 3;1 2 3:tanh", "1 -1 0"], "0"),
        (["1 2 3;-1 -2 -3:tanh", "1 1 0"], "0"),
        (["0.3 9 0;-0.3 -9 0:sigmoid", "1 1 -1"], "0"),
        (["1 2 3;-1 -2 -3:tanh", "2 1 1;1 2 -1:sigmoid", "1 1 -1"], "0"),
        (["0 0 0:sigmoid", "1 0"], "0.5"),
        (["0 0 0:tanh", "1 0"], "0"),
    ],
)
def test_scores_that_floats_get_wrong(layers, text, either_way):
    network, data = net(*layers), load(Cloud("moons", 20))
    is_one = Decimal(text.lstrip("~")) > 0
    traces = trace(network, data, range(20))
    assert {(each.predicted, each.too_close) for each in traces} == {(is_one, False)}
    allowed = {text, f"~{text}"} if either_way == "estimated" and text != "0" else {text}
    assert {show(each.score) for each in traces} <= allowed
    assert (rows_right(network, data) == (data.labels == is_one)).all()
    assert (script_scores(network, data.points[:1]) > 0).tolist() == [is_one]


@pytest.mark.parametrize(("last", "text"), [(["1 -1 0"], "~0"), (["1 -1 0:step", "2 -1"], "~?")])
def test_a_score_that_is_too_close_to_call_is_never_right(last, text, either_way):
    # tanh(tanh(1e6)) and tanh(tanh(2e6)) agree in their first 868,000 digits.
    network, data = net("0 0 1e6;0 0 2e6:tanh", "1 0 0;0 1 0:tanh", *last), load("xor")
    assert too_close(network, data).all()
    assert not rows_right(network, data).any()
    [each] = trace(network, data, [0])
    assert (show(each.score), each.too_close, each.is_right(0), each.is_right(1)) == (
        text,
        True,
        False,
        False,
    )


@pytest.mark.parametrize(
    ("layers", "rule"),
    [
        (["1000 0 0;0 1000 0:tanh", "1 -1 0"], lambda x, y: x > y),
        (["1 1 0;-1 -1 0:sigmoid", "1 1 -1"], lambda x, y: False),
        (["1e-200 0 0", "1e-200 0"], lambda x, y: x > 0),
        (["1 0 0;0 1 0:step", "0.1 0.2 -0.3"], lambda x, y: False),
    ],
)
def test_doubtful_rows_are_settled_together(layers, rule, monkeypatch):
    points = np.random.default_rng(1).uniform(-1, 1, (5000, 2))
    singly, precise_scores = [], evaluate.precise_scores
    monkeypatch.setattr(
        evaluate, "precise_scores", lambda *both: singly.extend(both[1]) or precise_scores(*both)
    )
    assert (classify(net(*layers), dataset(points)) == rule(*points.T)).all()
    assert len(singly) < 50


def test_rows_with_equal_floats_keep_their_own_classes():
    written = np.array([["1.00000000000000000001", "0"], ["1", "0"]] * 20, dtype=object)
    data = Dataset(written.astype(float), np.array([True, False] * 20), ("x1", "x2"), written=written)
    assert rows_right(net("1 0 -1"), data).all()


def test_a_deep_network_of_long_fractions():
    draw = random.Random(0)

    def layer(arriving, units):
        long = [f"{draw.randrange(-(10**28), 10**28)}/{draw.randrange(10**28)}" for _ in range(99)]
        return ";".join(" ".join(draw.sample(long, arriving + 1)) for _ in range(units)) + ":leaky-relu"

    check_against_oracle(net(*(layer(*pair) for pair in pairwise([2, *[6] * 11, 1]))), SQUARE)


def test_a_gradient_step_keeps_true_zeros_and_small_numbers():
    still = gradient_step(net("0 0 0;0 0 0:sigmoid", "0 0 0:sigmoid"), load("xor"), Fraction(1))
    assert [show(still.loss), *{show(each.gradient) for each in still.weights}] == ["0.125", "0"]
    # Only row 00 misses, by 2, and the slope is 4 / e^60: the bias's gradient is 2 / e^60.
    saturated = gradient_step(net("0 0 30:tanh"), load("or"), Fraction(1))
    last = saturated.weights[-1]
    assert [show(each) for each in (saturated.loss, last.gradient, last.new)] == ["~0.5", "~1.751e-26", "~30"]


def test_training_does_not_count_a_tie_in_a_hidden_layer():
    # At (1, 1) floats make the unit fire, which would look like AND.
    trainer = Trainer(Recipe(net("0.1 0.2 -0.3:step", "2 -1:sigmoid")), load("and"))
    assert (trainer.correct().tolist(), trainer.solved_at.tolist()) == ([3], [-1])


def test_a_training_loss_near_zero_has_the_right_digits(either_way):
    # Every output misses by 2 / e^40, which floats make 0: the loss is 2 / e^80.
    data = Dataset(np.array([[1.0, 0], [-1, 0]]), np.array([True, False]), ("x1", "x2"))
    assert show(Trainer(Recipe(net("20 0 0:tanh"), loss="squared"), data).loss(0)) == "~3.61e-35"


def test_the_script_keeps_a_tie():
    assert script_scores(net("0.1 0.2 -0.3:step", "2 -1:step"), [1, 1]).tolist() == [-1]


TENTHS = ["0", "0.1", "-0.1", "0.2", "-0.2", "0.3", "-0.3", "1/3"]
GRID = list(product([0, 0.1, 1, -1], repeat=2))


def check_script(network, points):
    assert ((script_scores(network, points) > 0) == classify(network, dataset(points))).all()


def test_the_script_gives_the_labs_classes():
    for seed in range(30):
        check_script(random_network(seed, tuple(oracle.BY_HAND), TENTHS), GRID)
    for seed in range(10):
        check_script(random_network(seed), SQUARE)


def test_slow_libraries_load_only_when_needed():
    code = """
import sys
from xor_tui.model.network import ACTIVATIONS
assert ACTIVATIONS["tanh"].title == "Tanh" and "numpy" not in sys.modules
from xor_tui.data.loading import load
from xor_tui.model.evaluate import trace
from xor_tui.model.network import Layer, Network
trace(Network((Layer((("1", "2"),), ("1",), "tanh"), Layer((("1",),), ("1",)))), load("xor"), range(4))
assert "mpmath" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
