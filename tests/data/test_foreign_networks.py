"""Weights as other libraries save them, and our optimizers, against scikit-learn."""

import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from tests.support.drive import cli, cli_json
from tests.support.weights import MOONS, XOR, as_json, as_npz, read
from xor_tui.data.networks.foreign import NeedsActivation, NeedsOrientation
from xor_tui.errors import Refusal
from xor_tui.model.evaluate import classify, trace
from xor_tui.model.training.recipe import Recipe
from xor_tui.model.training.trainer import Trainer

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def fitted(activation, hidden=(3, 3)):
    return MLPClassifier(hidden, activation, max_iter=30, random_state=1).fit(MOONS.points, MOONS.labels)


def state_dict(model, names):
    layers = zip(names, model.coefs_, model.intercepts_)
    return {f"{n}.{part}": each for n, w, b in layers for part, each in (("weight", w.T), ("bias", b))}


def two_logits(model):
    weights, bias = model.coefs_[-1].T, model.intercepts_[-1]
    last = {
        "c.weight": np.vstack([weights * 0 + 0.25, weights + 0.25]),
        "c.bias": np.append(-bias / 2, bias / 2),
    }
    return as_json(state_dict(model, "abc") | last)


def numbered(name, arrays):
    return {f"{name}{place}": each for place, each in enumerate(arrays)}


SAVERS = {
    "state_dict": lambda m: as_json(state_dict(m, ["net.0", "net.2", "net.4"])),
    "sorted numbers": lambda m: as_json(state_dict(m, [2, 9, 10]), sort_keys=True),
    "sorted names": lambda m: as_json(state_dict(m, ["input", "hidden", "final"]), sort_keys=True),
    "checkpoint": lambda m: as_json({"epoch": 3, "model_state_dict": state_dict(m, "abc")}),
    "two logits": two_logits,
    "state_dict as npz": lambda m: as_npz(**state_dict(m, ["fc1", "fc2", "out"])),
    "parameters": lambda m: as_npz(*state_dict(m, "abc").values()),
    "get_weights": lambda m: as_npz(*(each for pair in zip(m.coefs_, m.intercepts_) for each in pair)),
    "get_weights as JSON": lambda m: as_json(
        [each for pair in zip(m.coefs_, m.intercepts_) for each in pair]
    ),
    "coefs then intercepts": lambda m: as_npz(*m.coefs_, *m.intercepts_, save=np.savez_compressed),
    "named": lambda m: as_npz(**numbered("coefs_", m.coefs_), **numbered("intercepts_", m.intercepts_)),
    "by hand": lambda m: as_npz(**numbered("W", m.coefs_), **numbered("b", (b[None] for b in m.intercepts_))),
    "attributes": lambda m: as_json({"coefs_": m.coefs_, "intercepts_": m.intercepts_}),
}


@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic", "identity"])
@pytest.mark.parametrize("saver", SAVERS)
def test_scores_are_scikit_learns(saver, activation):
    model = fitted(activation)
    network = read(SAVERS[saver](model), activation).network
    outputs = [float(each.layers[-1][1][0]) for each in trace(network, MOONS, range(40))]
    assert outputs == pytest.approx(model.predict_proba(MOONS.points)[:, 1], abs=1e-9)
    assert (classify(network, MOONS) == model.predict(MOONS.points)).all()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"optimizer": "adam"}, {"solver": "adam", "alpha": 0}),
        ({"optimizer": "adam", "l2": 0.05, "batch": 10}, {"solver": "adam", "alpha": 0.5, "batch_size": 10}),
        ({"momentum": 0.9, "l2": 0.05}, {"solver": "sgd", "alpha": 2, "nesterovs_momentum": False}),
    ],
)
def test_adam_and_l2_take_scikit_learns_steps(ours, theirs):
    recipe = Recipe(hidden=(3,), rate=0.05, epochs=25, **ours)
    trainer = Trainer(recipe, MOONS)
    layers = trainer.task.layers(trainer.values[:, 0])
    model = fitted("tanh", (3,))
    model.set_params(warm_start=True, max_iter=25, shuffle=False, learning_rate_init=0.05, **theirs)
    model.set_params(n_iter_no_change=99)
    model.coefs_ = [layer.weights.T.copy() for layer in layers]
    model.intercepts_ = [layer.bias[:, 0].copy() for layer in layers]
    model.fit(MOONS.points, MOONS.labels)
    trainer.advance(25)
    for layer, weights, bias in zip(layers, model.coefs_, model.intercepts_):
        assert layer.weights == pytest.approx(weights.T, abs=1e-9)
        assert layer.bias[:, 0] == pytest.approx(bias, abs=1e-9)


def test_the_commands_ask_for_what_a_file_lacks():
    run = "run", "--network", str(as_json(XOR)), "--data", "xor"
    assert "Add --activation" in cli(*run, status=2).stderr
    assert [point["score"] for point in cli_json(*run, "--activation", "relu")["points"]] == [0, 1, 1, 0]
    assert [point["score"] for point in cli_json(*run, "--activation", "linear")["points"]] == [2, 1, 1, 0]
    as_npz([[1, 1], [1, 1]], [0, -1], [[0, 1], [0, -2]], [0, 0])
    run = "run", "--network", "net.npz", "--data", "xor", "--activation", "relu"
    assert "--rows inputs" in cli(*run, status=2).stderr
    assert [point["score"] for point in cli_json(*run, "--rows", "inputs")["points"]] == [0, 1, 1, 0]


def test_the_bench_asks_too():
    as_npz([[1, 1], [1, 1]], [0, -1], [[0, 1], [0, -2]], [0, 0])
    lines = ["set data xor", "load", "net.npz", "2", "relu", "network"]
    assert "score = h1 - 2·h2" in cli("--plain", "--lesson", "bench", lines="\n".join(lines)).stdout


def test_only_square_matrices_without_telling_names_are_ambiguous():
    square = [[1, 2], [3, 4]]
    with pytest.raises(NeedsOrientation):
        read(as_json([square, square]), "relu")
    with pytest.raises(NeedsActivation):
        read(as_json({"fc1.weight": square, "fc2.weight": square}))
    by_kernel = read(as_json({"l1/kernel": square, "l2/kernel": square}), "relu")
    assert by_kernel.network.layers[0].weights == (("1", "3"), ("2", "4"))


def bomb():
    with zipfile.ZipFile("net.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        header = io.BytesIO()
        np.lib.format.write_array_header_1_0(
            header, {"descr": "<f8", "fortran_order": False, "shape": (10**6,) * 2}
        )
        archive.writestr("w.npy", header.getvalue() + bytes(20_000_000))
    return Path("net.npz")


def written(content):
    Path("net.pt").write_bytes(content)
    return Path("net.pt")


def own(*layers):
    return as_json({"layers": [{"weights": weights, "bias": bias} for weights, bias in layers]})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: as_npz(coefs_=np.array([np.eye(2), np.ones((3, 1))], dtype=object)), "is a pickle"),
        (lambda: written(pickle.dumps(XOR)), "pickle is never loaded"),
        (lambda: written(as_npz(np.eye(2)).read_bytes()[:-30]), "damaged"),
        (bomb, "the limit is 64 units"),
        (lambda: as_npz(np.ones((3, 3, 1, 4))), "not part of a dense layer"),
        (lambda: as_json(XOR | {"1.weight": [1, 1]}), "not part of a dense layer"),
        (lambda: as_json(XOR | {"2.weight": [[1, 2, 3]]}), "'2.weight' is 1×3, but 1×2 is wanted"),
        (lambda: as_json(XOR | {"0.weight": [[1], [1]]}), "2×2 is wanted.*the data has 2"),
        (lambda: as_json(XOR | {"2.weight": [[1, 2]] * 3, "2.bias": [0] * 3}), "3 outputs"),
        (lambda: as_json(XOR | {"0.bias": [0, float("nan")]}), "not a number"),
        (lambda: own(([[1, 1], [1, 1]], [0, -1]), ([[1], [-2]], [0])), "1 row of 2 would fit. Transpose"),
        (lambda: own(([[1, 1, 1]] * 2, [0] * 3), ([[1, 1, 1]], [0])), "3 rows of 2 would fit. Transpose"),
        (lambda: own(([1, 1], [0])), "a row for each unit"),
    ],
)
def test_a_bad_file_is_told_what_is_wanted(make, message):
    with pytest.raises(Refusal, match=message):
        read(make(), "relu")
