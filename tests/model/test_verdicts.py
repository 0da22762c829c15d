"""Verdicts on hidden points, against decimal arithmetic of 400 digits, and how verdicts are worded."""

from decimal import Decimal, localcontext
from fractions import Fraction

import msgspec
import numpy as np
import pytest

from tests.support.paths import FIXTURES
from xor_tui.data.loading import load, open_file
from xor_tui.data.source import Cloud, CsvFile
from xor_tui.experiments.proofs import of_hidden, of_inputs
from xor_tui.model.network import Layer, Network, checked
from xor_tui.model.proofs import hidden_proof
from xor_tui.model.proofs.separability import SeparatingLine, Witness, separate
from xor_tui.views.documents.blocks import to_text
from xor_tui.views.proofs import verdict_blocks

ACTIVATIONS = {
    "tanh": lambda z: 1 - 2 / ((2 * z).exp() + 1),
    "sigmoid": lambda z: 1 / (1 + (-z).exp()),
    "relu": lambda z: max(z, 0),
    "leaky-relu": lambda z: max(z, z / 100),
    "abs": abs,
    "step": lambda z: Decimal(z > 0),
    "identity": lambda z: z,
}


def network_of(*hidden):
    layers = [
        Layer(tuple(tuple(map(str, row)) for row in weights), tuple(map(str, bias)), activation)
        for weights, bias, activation in hidden
    ]
    return checked(Network((*layers, Layer((("1",) * len(layers[-1].weights),)))))


def real_points(network, points):
    def through(values):
        for layer in network.hidden:
            values = [
                ACTIVATIONS[layer.activation](
                    sum(Decimal(w) * x for w, x in zip(row, values)) + Decimal(bias)
                )
                for row, bias in zip(layer.weights, layer.bias)
            ]
        return list(map(Fraction, values))

    with localcontext(prec=400):
        return np.array([through([Decimal(str(x)) for x in point]) for point in points.tolist()])


def words(verdict):
    return to_text(verdict_blocks(verdict, with_plot=False))


def test_saturated_units_that_round_to_one_float_are_still_apart():
    # tanh 30 and tanh 31 are both 1.0 as floats, but tanh rises, so a threshold parts OR's rows.
    verdict = of_hidden("or", network_of(([[1, 1]], [30], "tanh")))
    assert isinstance(verdict.proof, SeparatingLine)
    assert "(1" not in words(verdict) and "real values" in words(verdict)
    assert isinstance(of_hidden("xor", network_of(([[1, 1]], [30], "tanh"))).proof, Witness)


@pytest.mark.parametrize("source", ["xor", "corners", "or", Cloud("blobs", 12, 0.4)])
def test_verdicts_are_true_of_the_real_hidden_points(source):
    data = load(source)
    for seed in range(20):
        random = np.random.default_rng(seed)
        first = (random.integers(-20, 21, (2, 2)), random.integers(-20, 21, 2), ["tanh", "sigmoid"][seed % 2])
        second = (random.integers(-3, 4, (2, 2)), random.integers(-3, 4, 2), list(ACTIVATIONS)[seed % 7])
        network = network_of(first) if seed < 10 else network_of(first, second)
        proof, real = of_hidden(source, network).proof, real_points(network, data.points)
        if isinstance(proof, SeparatingLine):
            assert (real.dot(proof.weights) + proof.bias > 0).tolist() == data.labels.tolist()
            continue
        rows = list(proof.shares)
        again = separate(real[rows], data.labels[rows])
        # An exact tie may come apart in the 400th digit, and then only weights that long can use it.
        assert isinstance(again, Witness) or max(map(abs, again.weights)) > 10**350


@pytest.mark.parametrize(
    "hidden",
    [
        [([[1, 2], [3, -1], [0.5, 5]], [0, 0, 0], "tanh")],  # odd, so both midpoints are 0
        [([[1, 2], [3, -1], [0.5, 5]], [0, 0, 0], "sigmoid")],
        [([[1, 0], [0, 2], [3, 0]], [1, 2, 3], "tanh")],  # no unit sees both inputs
        [([[0, 0]] * 3, [1, 2, 3], "sigmoid")],
        [([[19, -10], [0, 0]], [1, -10], "tanh")],  # one unit is a constant
        [([[1, 2], [1, 2], [-1, -2]], [1, 1, -1], "tanh")],  # one unit, three times
        [([[1, 2]], [1], "tanh"), ([[1], [2], [3]], [1, 0, 5], "identity")],
    ],
)
def test_exact_ties_between_smooth_units_are_proved(hidden):
    assert isinstance(of_hidden("corners", network_of(*hidden)).proof, Witness)


def test_what_needs_too_many_digits_is_too_close_to_call():
    verdict = of_hidden("or", network_of(([[1, 1]], ["1e15"], "tanh")))
    assert verdict.proof is None
    assert words(verdict).startswith("Too close to call.")


def test_tiny_weights_do_not_vanish():
    tiny = network_of(([["1e-200", "1e-200"]], [0], "identity"), ([["1e-200"]], [0], "relu"))
    for source in ("or", Cloud("blobs", 5000, 0.01)):
        verdict = of_hidden(source, tiny)
        assert isinstance(verdict.proof, SeparatingLine)
        assert words(verdict).startswith("Separable")


@pytest.mark.parametrize("source", ["xor", Cloud("spiral"), Cloud("moons")])
@pytest.mark.parametrize("case", ["long-fractions", "mixed-sizes"])
def test_extreme_weights_get_an_answer_of_readable_length(case, source):
    content = (FIXTURES / f"prove-{case}.json").read_bytes()
    verdict = of_hidden(source, checked(msgspec.json.decode(content, type=Network)))
    assert verdict.proof is not None
    assert len(words(verdict)) < 1500


def test_running_out_of_time_is_said(monkeypatch):
    monkeypatch.setattr(hidden_proof, "MOST_SECONDS", -1)
    assert of_hidden("xor", network_of(([[1, 1]], [0], "relu"))).proof is None


def test_held_out_rows_are_left_out_and_that_is_said():
    whole, part = Cloud("moons", 40), Cloud("moons", 40, hold_out=0.9)
    unchanged = network_of(([[1, 0], [0, 1]], [0, 0], "identity"))
    for prove in (of_inputs, lambda source: of_hidden(source, unchanged)):
        assert isinstance(prove(whole).proof, Witness)
        assert isinstance(prove(part).proof, SeparatingLine)
        assert "the 4 rows that the accuracy counts, without the 36 held out" in words(prove(part))


def verdict_on(tmp_path, rows):
    (path := tmp_path / "data.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    return of_inputs(open_file(CsvFile(str(path))))


def test_digits_past_a_float_separate(tmp_path):
    line = verdict_on(tmp_path, [("0.1", 0), ("0.10000000000000000001", 1)]).proof
    assert (
        line.weights[0] * Fraction("0.1") < -line.bias < line.weights[0] * Fraction("0.10000000000000000001")
    )


def test_a_small_proof_is_exact_and_a_long_one_rounded(tmp_path):
    assert "1/2·(0, 0) + 1/2·(1, 1) = (0.5, 0.5)" in words(of_inputs("xor"))
    assert "~" not in words(of_inputs("xor"))
    # One point a third of the way from 0 to 1, to 13 places.
    text = words(verdict_on(tmp_path, [(0, 0), (1, 0), ("0.3333333333333", 1)]))
    assert "~0.6667·0 + ~0.3333·1 = ~0.3333" in text
    assert "checked exactly" in text


@pytest.mark.parametrize("rows", [40, 150])
def test_a_wide_table_gets_a_short_proof(tmp_path, rows):
    random = np.random.default_rng(0)
    points = random.normal(size=(rows, 30)).round(4).tolist()
    verdict = verdict_on(tmp_path, [(*point, row % 2) for row, point in enumerate(points)])
    assert isinstance(verdict.proof, SeparatingLine if rows == 40 else Witness)
    assert len(words(verdict).splitlines()) <= 22
