"""A file is read as its maker meant it, or the reading stops and says what is open."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from tests.support.drive import cli, cli_json
from tests.support.weights import MOONS, XOR, as_json, as_npz, read
from xor_tui.data.networks.cut import doubt_about_cut, with_cut
from xor_tui.data.networks.foreign import NeedsActivation, NeedsOrder
from xor_tui.errors import Refusal
from xor_tui.model.evaluate import classify

FITTED_TO_0_AND_1 = XOR | {"2.weight": [[0.98, -1.96]], "2.bias": [0.01]}
SORTED = {
    "hidden.bias": [0, 0],
    "hidden.weight": [[1, 1], [0, 1]],
    "input.bias": [0, 0],
    "input.weight": [[1, -1], [-1, 1]],
    "output.bias": [-0.5],
    "output.weight": [[1, 0]],
}
BY_HAND = {"W1": [[1, 1], [1, 1]], "b1": [0, -1], "W2": [[1, -2]], "b2": [0]}
OURS = {"layers": [{"weights": [[1, 1]], "bias": [-1.5], "activation": "step"}]}
RUN = "run", "--data", "xor", "--network", "net.json"


def drawn(*shapes):
    dice = np.random.default_rng(3)
    return [dice.normal(size=shape) for shape in shapes]


def on_the_bench(*lines):
    typed = "\n".join(["set data xor", "load", "net.json", *lines, "network"])
    return " ".join(cli("--plain", "--lesson", "bench", lines=typed).stdout.split())


@pytest.mark.parametrize("slope", [0.01, 0.2, 0.3])
def test_a_leaky_slope_is_asked_for_and_used(slope):
    w1, b1, w2, b2 = arrays = drawn((2, 8), 8, (8, 1), 1)
    with pytest.raises(NeedsActivation, match="needs its slope"):
        read(as_npz(*arrays), "leaky_relu")
    sums = MOONS.points @ w1 + b1
    scores = (np.where(sums > 0, sums, slope * sums) @ w2)[:, 0]
    b2[0] = -np.median(scores)
    network = read(as_npz(*arrays), f"leaky-relu:{slope}").network
    assert (classify(network, MOONS) == (scores + b2 > 0)).all()


@pytest.mark.parametrize(
    "name", ["norm/gamma", "norm/beta", "rms/scale", "p_re_lu/alpha", "1.weight", "mean"]
)
def test_a_vector_named_for_another_kind_of_layer_is_no_bias(name):
    first, vector, last, bias = drawn((2, 4), 4, (4, 1), 1)
    with pytest.raises(Refusal, match="not part of a dense layer"):
        read(as_npz(**{"dense/kernel": first, name: vector, "out/kernel": last, "out/bias": bias}), "relu")


def test_unnamed_vectors_are_refused_where_their_places_show_it_and_else_said_to_be_assumed():
    with pytest.raises(Refusal, match="'arr_2' is a vector with no matrix"):
        read(as_npz(*drawn((2, 4), 4, 4, (4, 4), (4, 1), 1)), "relu")
    assert read(as_npz(*drawn((2, 4), 4, (4, 3), (3, 1), 1)), "relu,tanh").notes[:2] == [
        "Layer 1: 4 units, ReLU. Weights 'arr_0', bias 'arr_1'.",
        "Layer 2: 3 units, Tanh. Weights 'arr_2', no bias.",
    ]
    assert "PReLU" in read(Path("net.npz"), "relu").notes[-1]
    assert "PReLU" not in " ".join(read(as_json(XOR), "relu").notes)


def test_sorted_names_that_fit_in_two_orders_are_asked_about():
    as_json(SORTED)
    assert "Add --order" in cli(*RUN, "--activation", "relu", status=2).stderr
    assert cli_json(*RUN, "--activation", "relu", "--order", "input, hidden,output")["accuracy"] == 1
    with pytest.raises(NeedsOrder, match="each of them once"):
        read(Path("net.json"), "relu", "", "input,output")
    assert "a1 = ReLU(x1 - x2)" in on_the_bench("input,hidden,output", "relu")


@pytest.mark.parametrize(
    "names", [*permutations(["fc1", "fc2", "enc.0", "dec.0"], 3), ("dense", "dense_1", "a")]
)
def test_sorting_the_keys_never_changes_the_network_in_silence(names):
    arrays = drawn((2, 2), 2, (2, 2), 2, (1, 2), 1)
    keys = [f"{name}.{part}" for name in names for part in ("weight", "bias")]
    meant = read(as_json(dict(zip(keys, arrays))), "relu", "", ",".join(names)).network
    path = as_json(dict(zip(keys, arrays)), sort_keys=True)
    numbered = [name for name in names if name.startswith("fc")]
    if numbered != sorted(numbered):  # names that mislead need the order
        assert read(path, "relu", "", ",".join(names)).network == meant
    elif names[:2] in (("fc1", "fc2"), ("dense", "dense_1")):
        assert read(path, "relu").network == meant
    else:
        with pytest.raises(NeedsOrder):
            read(path, "relu")


def test_outputs_that_mean_0_and_1_are_never_cut_at_0_in_silence():
    path = as_json(FITTED_TO_0_AND_1)
    for activation in ("relu", "relu,linear", "relu,relu"):
        assert "it gets 100% of the rows right" in doubt_about_cut(read(path, activation), "xor")
    assert "Add --cut 0.5." in cli(*RUN, "--activation", "relu,linear").stderr
    assert cli_json(*RUN, "--activation", "relu,linear", "--cut", "0.5")["accuracy"] == 1
    with pytest.raises(NeedsActivation, match="output's activation"):
        with_cut(read(path, "relu"), "0.5")
    assert "score = 0.98·h1 - 1.96·h2 - 0.49" in on_the_bench("relu", "1", "0.5")
    logits = XOR | {"2.weight": [[9, -18]], "2.bias": [0.1]}
    assert not any(doubt_about_cut(read(as_json(each), "relu"), "xor") for each in (XOR, logits))


def test_an_output_fitted_to_0_and_1_is_trained_towards_them_and_saved_so():
    as_json(FITTED_TO_0_AND_1)
    train = "train", *RUN[1:], "--activation", "relu,linear", "--epochs", "0"
    assert "Add --cut 0.5 to train it towards 0 and 1" in cli(*train, status=2).stderr
    # Its outputs are 0.01 and 0.99, so every row is missed by 0.01.
    cut = cli_json(*train, "--cut", "0.3", "--save", "cut.json")
    again = cli_json("train", "--network", "cut.json", "--data", "xor", "--epochs", "0")
    assert cut["runs"][0]["loss"] == again["runs"][0]["loss"] == pytest.approx(0.01**2 / 2)
    assert "towards scores of -1 and 1" in cli(*train, "--cut", "0", "--no-diagnosis").stdout


def test_the_bench_takes_a_typed_slope():
    said = cli("--plain", "--lesson", "bench", lines="set activation leaky-relu:0.2\nnetwork").stdout
    assert "h1 = LeakyReLU[0.2](" in said


@pytest.mark.parametrize("cut", [0, 0.2, 0.5, 0.7])
@pytest.mark.parametrize(
    ("output", "function"),
    [
        ("linear", lambda z: z),
        ("relu", lambda z: z * (z > 0)),
        ("tanh", np.tanh),
        ("sigmoid", lambda z: 1 / (1 + np.exp(-z))),
    ],
)
def test_class_1_is_an_output_above_the_cut(output, function, cut):
    loaded = read(as_json({"0.weight": [[1, -2]], "0.bias": [0.25]}), output)
    if (output, cut) == ("sigmoid", 0):
        with pytest.raises(Refusal, match="cannot be cut at 0"):
            with_cut(loaded, "0")
        return
    expected = function(MOONS.points @ [1, -2] + 0.25) > cut
    assert (classify(with_cut(loaded, str(cut)).network, MOONS) == expected).all()


@pytest.mark.parametrize(
    "extra",
    [
        {"learning_rate": 0.1},
        {"sizes": [2, 2, 1]},
        {"layers": [2, 2, 1]},
        {"loss_history": [0.7, 0.1]},
        {"name": "xor", "trained": True},
        {"feature_names": ["a", "b"]},
    ],
)
def test_extras_are_skipped_and_named(extra):
    network = read(as_json(BY_HAND), "relu").network
    for path in (as_json(extra | BY_HAND), as_npz(**BY_HAND, **extra)):
        loaded = read(path, "relu")
        assert loaded.network == network
        assert loaded.notes[-1] == f"Skipped: {', '.join(map(repr, extra))}."
    assert read(as_json(OURS | {"about": "AND"})).notes == ["Skipped: 'about'."]


def test_what_holds_weights_is_never_skipped():
    assert read(as_json(BY_HAND | {"b2": -4}), "relu").network.layers[1].bias == ("-4",)
    for change in ({"W2": [1, -2]}, {"b1": [0, None]}, {"W1": [[1, 1], [None, None]]}, {"offsets": [1, 1]}):
        with pytest.raises(Refusal, match="not a usable network file"):
            read(as_json(BY_HAND | change), "relu")


def test_softmax_is_for_two_logits():
    w1, w2, w3 = arrays = drawn((2, 3), (3, 3), (3, 2))
    logits = np.tanh(np.tanh(MOONS.points @ w1) @ w2) @ w3
    for typed in ("tanh,softmax", "tanh,tanh,Softmax"):
        assert (classify(read(as_npz(*arrays), typed).network, MOONS) == logits.argmax(axis=1)).all()
    with pytest.raises(Refusal, match="softmax of one"):
        read(as_json(XOR), "relu,softmax")
    ours = {"weights": [[1, 2], [4, 1]], "bias": [0.5, 0], "activation": "softmax"}
    [layer] = read(as_json({"layers": [ours]})).network.layers
    assert (layer.weights, layer.bias, layer.activation) == ((("3", "-1"),), ("-0.5",), "sigmoid")
    with pytest.raises(Refusal, match="needs two units"):
        read(as_json({"layers": [ours | {"weights": [[1, 2], [4]]}]}))


@pytest.mark.parametrize(
    "content",
    [
        {"layers": [*OURS["layers"], {"weights": [[1, 1, -2]], "bias": [-0.5]}]},
        XOR | {"2.weight": [[1, 1, 1, -2]]},
        XOR | {"skip.weight": [[1, 1]]},
    ],
)
def test_a_skip_connection_is_called_one(content):
    with pytest.raises(Refusal, match=r"skip connection.*pass-through"):
        read(as_json(content), "" if "layers" in content else "relu")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "It is empty"),
        (" \n", "It is empty"),
        ('// mine\n{"layers": []}', "Line 1 has a comment"),
        ('{"layers":\n [] # none\n}', "Line 2 has a comment"),
        ('{/* a */ "layers": []}', "comment"),
        ('Here it is:\n```json\n{"layers": []}\n```', "code fence"),
        ("{'layers': []}", "not JSON: line 1, column 2 has"),
        ('{"layers": [', "ends too soon"),
    ],
)
def test_text_that_is_not_json_is_told_what_it_is(text, cause):
    Path("net.json").write_text(text)
    with pytest.raises(Refusal, match=cause):
        read(Path("net.json"))
