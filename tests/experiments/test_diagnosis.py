import json
import random
from collections import Counter
from pathlib import Path
from statistics import median

import numpy as np
import pytest
from msgspec.structs import replace

from tests.support import plants
from tests.support.drive import cli, cli_json, new_lab
from xor_tui.data.loading import open_file
from xor_tui.data.source import CLOUDS, GATES, Cloud, CsvFile
from xor_tui.experiments.default_recipes import usual_training
from xor_tui.experiments.train import Train
from xor_tui.model.network import Layer, Network


@pytest.mark.parametrize("planted", [plants.TUNING, plants.LATER], ids=["tuning", "later"])
def test_planted_faults_are_named_and_the_change_helps(planted):
    total = Counter()
    for cause, name, named, tries in plants.score(planted, 10):
        assert named[cause] >= 7, (name, named)
        assert cause == "cannot-represent" or not named["cannot-represent"], name
        total.update(tries, named=named[cause])
    assert total["named"] >= 0.95 * 110
    assert total["helped"] >= 0.85 * 110


def cause_of(experiment):
    diagnosis = experiment.ready().perform().diagnosis
    return diagnosis and diagnosis.cause


@pytest.mark.parametrize(
    "able",
    [
        Train("and", hidden=()),
        Train("or", activations=("identity",)),
        Train("xor", hidden=("1",), activations=("abs",)),  # |x1 - x2|
        Train("xor", hidden=("1", "2"), activations=("identity", "relu")),  # a bump in x1 + x2
        Train("xor", hidden=("2", "1")),
        Train("xor", hidden=(), features=("x1*x2",)),
        Train(Cloud("circle", noise=0), hidden=(), features=("x1*x1", "x2*x2")),
    ],
)
def test_a_shape_that_can_do_it_is_never_said_to_be_unable(able):
    result = replace(able, epochs="1", rate="0.001", seeds="20").ready().perform()
    assert any(result.causes) and "cannot-represent" not in result.causes


def test_cannot_represent_agrees_with_a_search_of_all_small_lines():
    lines = np.array(np.meshgrid(*[range(-2, 3)] * 3, np.arange(-5.5, 6))).reshape(4, -1)
    corners = np.array([[*map(int, f"{row:03b}"), 1] for row in range(8)])
    separable = {"".join(map(str, (column > 0).astype(int))) for column in (corners @ lines).T}
    assert len(separable) == 104  # the threshold functions of three inputs
    for table in (f"{number:08b}" for number in random.Random(0).sample(range(256), 60)):
        is_said = cause_of(Train(table, hidden=("1",), epochs="0")) == "cannot-represent"
        assert is_said == (table not in separable), table


def test_a_unit_that_is_off_does_not_count_towards_the_shape():
    layers = Layer((("1", "1"), ("1", "-1")), (), "tanh", (2,)), Layer((("1", "1"),), (), "sigmoid")
    assert cause_of(Train("xor", Network(layers))) == "cannot-represent"


def test_slow_training_on_many_clean_columns_is_not_taken_for_overlap():
    points = np.random.default_rng(0).normal(size=(300, 30)).round(3)
    header = ",".join(f"c{n}" for n in range(31))
    np.savetxt(
        "t.csv", np.column_stack([points, points.sum(axis=1) > 0]), "%g", ",", header=header, comments=""
    )
    assert cause_of(Train(open_file(CsvFile("t.csv")), rate="0.01", epochs="400")) == "too-slow"


@pytest.mark.parametrize(
    ("hidden", "cause", "evidence"),
    [
        (
            {"weights": [[1, 1], [1, -1]], "bias": [-5, -5], "activation": "relu"},
            "dead-units",
            "2 give 0 on all 4",
        ),
        ({"weights": [[0, 0], [0, 0]], "activation": "sigmoid"}, "identical-units", "1 is a copy"),
        ({"weights": [[1, 0], [0, 1]]}, "cannot-represent", "0.5·[00] + 0.5·[11] (class 0)"),
        ({"weights": [[1, 0], [0, 1]], "activation": "step"}, "no-gradient", "6 of the 9 weights"),
    ],
)
def test_the_command_gives_the_cause_and_its_evidence(hidden, cause, evidence):
    Path("net.json").write_text(
        json.dumps({"layers": [hidden, {"weights": [[0, 0]], "activation": "sigmoid"}]})
    )
    answer = cli_json("train", "--network", "net.json", "--data", "xor")
    assert answer["runs"][0]["cause"] == cause and evidence in answer["diagnosis"]["evidence"]


def test_many_starts_are_counted_by_cause():
    narrow = "train", "--hidden", "2", "--seeds", "50"
    runs = cli_json(*narrow)["runs"]
    assert all((run["cause"] is None) == (run["accuracy"] == 1) for run in runs)
    said = cli(*narrow).stdout
    assert f"a stuck start ({sum(run['cause'] == 'stuck' for run in runs)})" in said
    assert "did not learn" in said and "cannot represent" not in said
    said = cli(*narrow, "--activation", "identity").stdout
    assert "cannot represent: 50" in " ".join(said.split()) and "did not learn" not in said


@pytest.mark.parametrize("gate", [*GATES, "corners", "parity-3"])
def test_the_default_recipe_solves_each_gate(gate):
    assert replace(usual_training(gate), seeds="100").perform().solved >= 90


@pytest.mark.parametrize("cloud", CLOUDS)
def test_the_default_recipe_learns_each_cloud(cloud):
    assert median(replace(usual_training(Cloud(cloud)), seeds="3").perform().correct) >= 190


def test_flags_override_the_recipe_one_by_one_and_noise_gets_a_spread():
    spiral = "train", "--data", "spiral", "--epochs", "5", "--seeds", "3"
    recipe = cli_json(*spiral, "--rate", "0.2")["recipe"]
    assert [recipe[name] for name in ("hidden", "rate", "momentum", "epochs")] == [[16, 16], 0.2, 0.9, 5]
    said = " ".join(cli(*spiral, "--optimizer", "adam", "--l1", "0.01").stdout.split())
    assert "Adam, rate 0.02, L1 0.01" in said and "2-16-16-1" in said
    assert "median accuracy of 3 starts" in said and "solve it" not in said


def on_bench(*lines):
    return " ".join(cli("--plain", "--lesson", "bench", lines="\n".join(lines)).stdout.split())


def test_the_bench_tries_the_change_and_can_record_it():
    said = on_bench("set activation identity", "train", "try", "predict a bend will do it", "run")
    assert "cannot represent it" in said and "With Tanh as the hidden activation" in said
    [run] = new_lab().journal.log.runs
    assert run.experiment.network.layers[0].activation == "tanh" and run.outcome.tally.is_perfect
    assert "before after result 50% 100%" in said


def test_the_benchs_recipe_follows_the_data_until_a_knob_is_set():
    on_bench("set start recipe", "set data spiral", "set epochs 7", "train", "predict no", "run")
    [run] = new_lab().journal.log.runs
    assert run.experiment == replace(usual_training(Cloud("spiral", noise=0.03)), epochs="7")


def test_a_try_in_a_lesson_records_nothing_and_moves_no_knob():
    lines = ["next", "set activation step", "run", "1", "try"]
    said = cli("--plain", "--lesson", "training", lines="\n".join(lines)).stdout
    lab = new_lab()
    assert "no gradient through Step" in said and "With Tanh" in said and "not recorded" in said
    assert len(lab.journal.log.runs) == 1 and lab.now.workspace.settings["activation"] == "step"
