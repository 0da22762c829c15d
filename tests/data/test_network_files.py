import runpy
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import oracle
from tests.support.drive import new_lab, record
from xor_tui.data.loading import load
from xor_tui.data.networks.foreign import Stated
from xor_tui.data.networks.network_file import network_text, read_network
from xor_tui.data.networks.script import numpy_script
from xor_tui.data.source import Cloud
from xor_tui.errors import Refusal
from xor_tui.model import editing
from xor_tui.model.dataset import Dataset
from xor_tui.model.evaluate import classify, collapsed, trace
from xor_tui.model.network import ACTIVATIONS, Layer, Network, activation_name, checked, feature_parts

PRESETS = ["0", "0.5", "1", "1.5", "2"]
TENTHS = st.sampled_from(["0", "0.1", "-0.1", "0.2", "-0.3", "0.3", "1", "-1", "1/3"])


@st.composite
def networks(draw, activations=(*oracle.BY_HAND, *oracle.LEAKS)):
    widths = [2, *draw(st.lists(st.integers(1, 3), max_size=3)), 1]
    layers = (
        Layer(
            tuple(tuple(draw(TENTHS) for _ in range(arriving)) for _ in range(units)),
            tuple(draw(TENTHS) for _ in range(units)),
            draw(st.sampled_from(activations)),
        )
        for arriving, units in pairwise(widths)
    )
    return checked(Network(tuple(layers)))


def numbers(fact):
    return [Fraction(part) for part in fact.strip("()").split(", ")]


@pytest.mark.parametrize(
    ("activation", "s", "threshold"), list(product(["relu", "identity"], PRESETS, PRESETS))
)
def test_all_fifty_presets(activation, s, threshold):
    outcome = record(new_lab(), activation=activation, s=s, threshold=threshold).outcome
    right = 0
    for name, (point, label) in zip("ABCD", oracle.CORNERS):
        before, after, score = oracle.ablation(activation, Fraction(s), Fraction(threshold), *point)
        assert [numbers(", ".join(outcome.facts()[f"{kind} {name}"])) for kind in ("Wx", "h", "score")] == [
            before,
            after,
            [score],
        ]
        assert outcome.facts()[f"class {name}"] == (str(int(score > 0)),)
        right += (score > 0) == label
    assert (outcome.tally.correct, outcome.tally.total) == (right, 4)


def test_a_tenth_and_two_tenths_less_three_tenths_is_zero():
    network = checked(Network((Layer((("0.1", "0.2"),), ("-0.3",), "step"),)))
    [each] = trace(network, load("xor"), [3])
    assert (each.score, each.predicted) == (0, 0)
    assert not classify(network, load("xor"))[3]


@given(networks())
def test_the_float_path_gives_the_exact_classes_even_on_ties(network):
    points = np.array(list(product([-1, -0.3, 0, 0.1, 0.2, 1], repeat=2)))
    data = Dataset(points, np.zeros(len(points), dtype=bool), ("x1", "x2"))
    scores = [oracle.score(network, point) for point in points.tolist()]
    assert classify(network, data).tolist() == [score > 0 for score in scores]
    assert [each.score for each in trace(network, data, range(len(data)))] == scores


def test_rounding_in_a_sigmoid_does_not_pick_the_class():
    layers = Layer((("0.3", "0"), ("-0.3", "0")), (), "sigmoid"), Layer((("1", "1"),), ("-1",))
    assert not classify(checked(Network(layers)), load(Cloud("moons"))).any()  # sigmoid(z) + sigmoid(-z) is 1


@given(networks(("identity",)))
def test_identity_layers_collapse_to_one_map(network):
    w1, w2, bias = collapsed(network)
    assert oracle.score(network, (3, -7)) == 3 * w1 - 7 * w2 + bias


@given(networks())
def test_a_new_layer_takes_its_neighbours_activation_and_a_new_unit_changes_no_score(network):
    deeper = editing.with_hidden_layers(network, len(network.hidden) + 1)
    assert deeper.hidden[-1].activation == (network.hidden[-1].activation if network.hidden else "tanh")
    wider = checked(editing.with_units(deeper, 0, 5))
    assert oracle.score(wider, (0.7, -2)) == oracle.score(deeper, (0.7, -2))


@pytest.mark.parametrize("activation", [*ACTIVATIONS, "leaky-relu:0.3", "leaky-relu:1/7"])
def test_saved_and_exported_networks_give_the_same_scores(activation, tmp_path):
    hidden = Layer(
        (("1", "-1/3", "2"), ("0.25", "1", "-1"), ("5", "5", "5")), ("0.1", "-0.2", "1"), activation, (3,)
    )
    network = checked(Network((hidden, Layer((("1", "-2", "9"),), ("0.3",), "sigmoid")), ("x1^2*x2^3",)))
    (tmp_path / "net.json").write_text(network_text(network))
    assert read_network(tmp_path / "net.json").network == network
    (tmp_path / "net.py").write_text(numpy_script(network))
    data = load(Cloud("spiral", 20))
    scores = [float(each.score) for each in trace(network, data, range(20))]
    assert runpy.run_path("net.py")["score"](data.points) == pytest.approx(scores)


@pytest.mark.parametrize(
    ("typed", "name"), [("LeakyReLU:1/5", "leaky-relu:0.2"), ("leaky_relu:.01", "leaky-relu")]
)
def test_a_slope_has_one_spelling(typed, name):
    assert activation_name(typed) == name


@pytest.mark.parametrize(
    "typed", ["leaky-relu:2", "leaky-relu:-0.1", "leaky-relu:1e-300", "leaky-relu:", "relu:0.2"]
)
def test_a_slope_that_the_error_bounds_do_not_cover_is_refused(typed):
    with pytest.raises(Refusal):
        activation_name(typed)


@pytest.mark.parametrize(("first", "second"), [(a, b) for a in range(7) for b in range(7) if 2 <= a + b <= 6])
def test_powers_are_exact_on_ties_and_where_floats_underflow(first, second):
    feature = "*".join(f"{name}^{power}" for name, power in (("x1", first), ("x2", second)) if power)
    points = list(product(["0.1", "-0.7", "0", "1e-90", "1.1"], repeat=2))
    data = Dataset(np.array(points, dtype=float), np.zeros(len(points), dtype=bool), ("x1", "x2"))
    values = [Fraction(x1) ** first * Fraction(x2) ** second for x1, x2 in points]
    for tie in (0, values[0], values[1], values[-1]):
        network = checked(Network((Layer((("0", "0", "1"),), (str(-tie),)),), (feature,)))
        assert classify(network, data).tolist() == [value > tie for value in values]


@pytest.mark.parametrize("feature", ["x1^7", "x1^4*x2^3", "x1", "x1^0*x2", "x1^2+x2", "x1*"])
def test_other_features_are_refused(feature):
    with pytest.raises(Refusal, match="up to degree 6"):
        feature_parts(feature)


def test_a_misspelt_activation_is_not_blamed_on_the_file(tmp_path):
    (path := tmp_path / "net.json").write_text('{"0.weight": [[1, 1]], "0.bias": [0]}')
    with pytest.raises(Refusal, match=r"^Unknown activation 'rlu'"):
        read_network(path, 2, Stated("rlu"))
