import json
import random
import re
import shutil
from pathlib import Path
from statistics import median

import numpy as np
import pytest
from msgspec.structs import replace

from tests.support import plants
from tests.support.drive import cli, cli_json, new_lab
from tests.support.paths import ROOT
from xor_tui.data.loading import load, open_file
from xor_tui.data.source import CLOUDS, GATES, Cloud, CsvFile
from xor_tui.errors import LabError
from xor_tui.experiments.causes import Diagnosis, Remedy, Trial
from xor_tui.experiments.default_recipes import usual_training
from xor_tui.experiments.kind import Tally
from xor_tui.experiments.train import Train, Trained
from xor_tui.experiments.training_session import TrainingSession
from xor_tui.model.network import Layer, Network
from xor_tui.model.training.trainer import Trainer
from xor_tui.views.diagnosis import cause_line, evidence_blocks

CASES = ROOT / "tests" / "fixtures" / "training"
SAMPLE = [
    (cause, plant)
    for cause, planted in plants.LATER.items()
    for plant in planted
    if plant not in (plants.learned_by_heart, plants.smeared, plants.zero_scale)  # the slowest
]


@pytest.fixture(autouse=True)
def short_budget(monkeypatch):
    monkeypatch.setattr("xor_tui.experiments.diagnosis.trials.FILE_SECONDS", 1.5)


def examined(experiment):
    session = TrainingSession("bench", experiment.ready())
    session.advance(experiment.recipe.epochs)
    session.diagnose()
    return session.outcome


def cause_of(experiment):
    diagnosis = examined(experiment).diagnosis
    return diagnosis and diagnosis.cause


@pytest.mark.parametrize(("cause", "plant"), SAMPLE)
def test_a_planted_fault_is_named_and_its_change_does_what_was_said(cause, plant):
    [(experiment, result, *_)] = plants.failures(plant, 1)
    assert result.diagnosis.cause == cause
    assert plants.keeps_its_word(experiment, result) if result.diagnosis.remedy else cause == "overlap"


def words(*arguments):
    return " ".join(cli("train", *arguments).stdout.split())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--data clean-line.csv --hidden 2", "Cause: too slow or too short. With a rate of 0.4: 100%."),
        ("--network solved.json --data xor --l2 0.1 --rate 0.1", "the penalty. With no L2 penalty: 100%."),
        ("--network tiny-start.json --activation sigmoid --data xor --rate 0.03", "Cause: tiny starting"),
        ("--network no-bias.json --data and", "Cause: no biases. With biases: 100%."),
        ("--data blobs --noise 0.7 --epochs 100", "Cause: the classes overlap. With no noise: 100%."),
    ],
)
def test_the_cause_is_the_one_whose_change_works(arguments, said):
    assert said in words(*(CASES / each if (CASES / each).exists() else each for each in arguments.split()))


def test_a_ring_needs_more_units():
    ring = examined(Train(open_file(CsvFile(str(CASES / "ring.csv")))))
    assert re.fullmatch(r"Cause: too few units. With 8 units.*: 79%.", cause_line(ring))


@pytest.mark.parametrize(("rule", "columns"), [(plants.plane, 30), (plants.warped, 10), (plants.checks, 2)])
def test_a_table_without_noise_is_not_blamed(rule, columns):
    data = plants.table(random.Random(0), rule, columns, 200)
    assert cause_of(Train(data, rate="0.1", epochs="100")) not in ("overlap", None)


def told(*trials, cause="too-small", remedy=Remedy("hidden", "8")):  # noqa: B008
    result = Trained(9, (7,), (None,), (), 0, diagnosis=Diagnosis(cause, 0, "", remedy, trials))
    return cause_line(result), [each.rows for each in evidence_blocks(result)]


def test_every_figure_counts_the_rows_that_are_right():
    before = Trial(None, Tally(7, 10), Tally(1, 5), Tally(30, 50))
    after = Trial(Remedy("hidden", "8"), Tally(9, 10), Tally(2, 5), Tally(40, 50))
    rows = [["as it was", "70%", "20%", "60%"], ["8 units", "90%", "40%", "80%"]]
    assert told(before, after) == ("Cause: too few units. With 8 units: 90%.", [rows])
    assert told(before, after, cause="overfit")[0].endswith("40% of unseen rows, from 20%.")
    worse = replace(after, unseen=Tally(29, 50))
    assert told(before, worse)[0].endswith("90%, but no better on unseen rows.")
    assert told()[0].endswith("Not tried: 8 units.")  # as an older log holds it


def test_the_trials_count_the_rows_that_are_right():
    cloud = Cloud("blobs", 100, 0.7, hold_out=0.2)
    result = examined(Train(cloud, hidden=(), epochs="50"))
    [weights], [bias] = result.network.layers[0].weights, result.network.layers[0].bias
    data, found = load(cloud), result.diagnosis
    is_right = (data.points @ np.array(weights, float) + float(bias) > 0) == data.labels
    assert (found.trials[0].rows, found.trials[0].held_out) == (
        Tally(is_right[:80].sum(), 80),
        Tally(is_right[80:].sum(), 20),
    )
    # Centres 1.7 apart, and a spread of 0.72 across the best line: it gets Φ(1.18) = 88% right.
    assert found.trials[0].unseen.correct / 2000 == pytest.approx(0.88, abs=0.03)
    assert float(re.search(r"got ([\d.]+)% right", found.evidence)[1]) == pytest.approx(88, abs=3)


def test_no_diagnosis_trains_once_and_a_stopped_diagnosis_says_nothing():
    answer = cli_json(
        "train", "--activation", "identity", "--no-diagnosis", "--loss", "MSE", "--optimizer", "sgd"
    )
    assert (answer["solved"], answer["diagnosis"], answer["runs"][0]["cause"]) == (0, None, None)
    assert (answer["recipe"]["loss"], answer["recipe"]["optimizer"]) == ("squared", "gd")
    session = TrainingSession("bench", Train(seed="2"))
    assert session.advance(2000).diagnosis is None
    session.diagnose(stop=lambda: True)
    assert session.outcome.diagnosis is None
    session.diagnose()
    assert session.outcome.diagnosis.cause == "stuck" and session.rewind().diagnosis is None


def test_the_trials_keep_to_their_budget(monkeypatch):
    spent, advance = [], Trainer.advance

    def counting(trainer, *arguments):
        spent.append(trainer.recipe.seconds(trainer.data.used, 2) * bool(arguments[0]))
        advance(trainer, *arguments)

    monkeypatch.setattr(Trainer, "advance", counting)
    monkeypatch.setattr("xor_tui.experiments.diagnosis.trials.BUILT_IN_SECONDS", 0.1)
    assert examined(Train(Cloud("moons", noise=0.4), epochs="500")).diagnosis.untried
    assert 0.05 < sum(spent[1:]) <= 0.1


def test_a_run_with_an_older_diagnosis_is_shown_and_passes_collect():
    log = CASES / "diagnosed-v2.json"
    assert (
        "Cause: no gradient through Step. Not tried: Tanh."
        in cli("report", "--full", "--log", shutil.copy(log, "log.json")).stdout
    )
    assert cli_json("collect", log)["students"][0]["problems"] == []


def test_a_network_without_biases_gets_none_and_is_saved_so():
    for flags in (
        ["--network", CASES / "no-bias.json"],
        ["--hidden", "0", "--no-bias"],
        ["--network", "n.json"],
    ):
        answer = cli_json("train", "--data", "and", "--no-diagnosis", "--save", "n.json", "--force", *flags)
        assert answer["solved"] == 0 and "bias" not in answer["network"]["layers"][0]
    far = plants.table(random.Random(0), plants.plane, 2, 40)
    far = replace(far, rows=tuple((x + 50, y, label) for x, y, label in far.rows))
    network = Train(far, bias="no", epochs="20").perform().network
    assert {bias for layer in network.layers for bias in layer.bias} == {"0"}


def test_a_loss_that_ends_above_its_start_blames_the_rate_before_the_units_that_it_killed():
    layers = Layer((("1", "1"), ("1", "1")), ("0", "-1"), "relu"), Layer((("0.98", "-1.96"),), ("0.01",))
    assert cause_of(Train("xor", Network(layers), epochs="500")) == "rate-too-high"


def test_a_run_in_32_bits_that_ends_otherwise_here_is_not_called_false():
    training = replace(usual_training(Cloud("moons")), epochs="1", seeds="2", seed="3")
    result = training.perform()
    assert training.disputed(result, is_version_1=False) == []
    place = result.seed - 3
    other = replace(result, correct=tuple(n if at == place else 200 for at, n in enumerate(result.correct)))
    with pytest.raises(LabError, match="ends otherwise here"):
        training.disputed(other, is_version_1=False)
    assert replace(training, bits=64).disputed(other, is_version_1=False) == ["solved"]


def test_the_starting_scale_is_the_weights_standard_deviation():
    layers = cli_json("train", "--hidden", "40,40", "--epochs", "0", "--init-scale", "0.01", "--no-diagnosis")
    assert np.std(layers["network"]["layers"][1]["weights"]) == pytest.approx(0.01, rel=0.1)


def test_a_sorted_file_holds_out_a_share_of_each_class_and_trains_on_none_of_it():
    Path("t.csv").write_text(
        "x,y\n"
        + "".join(f"{(row * 7 % 10 + 20 * (row >= 30)) + row / 100},{int(row >= 30)}\n" for row in range(40))
    )
    data = load(open_file(CsvFile("t.csv", hold_out=0.2)))
    assert (data.held_out, data.labels[32:].sum(), len(np.unique(data.points))) == (8, 2, 40)
    answer = words("--data", "t.csv", "--hold-out", "0.2", "--epochs", "100")
    assert "(32 of 32)" in answer and "Held out: 8 of 8" in answer


@pytest.mark.parametrize(("rule", "columns"), [(plants.ring, 3), (plants.saddle, 6)])
def test_the_default_recipe_learns_a_curved_table(rule, columns):
    data = replace(plants.table(random.Random(0), rule, columns, 400), hold_out=0.25)
    assert usual_training(data).perform().held_out.correct >= 85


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
    result = examined(replace(able, epochs="1", rate="0.001", seeds="20"))
    assert any(result.causes) and "cannot-represent" not in result.causes


def test_cannot_represent_agrees_with_a_search_of_all_small_lines():
    lines = np.array(np.meshgrid(*[range(-2, 3)] * 3, np.arange(-5.5, 6))).reshape(4, -1)
    corners = np.array([[*map(int, f"{row:03b}"), 1] for row in range(8)])
    separable = {"".join(map(str, (column > 0).astype(int))) for column in (corners @ lines).T}
    assert len(separable) == 104  # the threshold functions of three inputs
    for table in (f"{number:08b}" for number in random.Random(0).sample(range(256), 24)):
        is_said = cause_of(Train(table, hidden=("1",), epochs="0")) == "cannot-represent"
        assert is_said == (table not in separable), table


def test_a_unit_that_is_off_does_not_count_towards_the_shape():
    layers = Layer((("1", "1"), ("1", "-1")), (), "tanh", (2,)), Layer((("1", "1"),), (), "sigmoid")
    assert cause_of(Train("xor", Network(layers))) == "cannot-represent"


@pytest.mark.parametrize(
    ("hidden", "cause", "evidence"),
    [
        (
            {"weights": [[1, 1], [1, -1]], "bias": [-5, -5], "activation": "relu"},
            "dead-units",
            "2 of the 2 units of layer 1 gave 0",
        ),
        ({"weights": [[0, 0]] * 3, "activation": "sigmoid"}, "identical-units", "2 of the 3 units"),
        (
            {"weights": [[90, 90], [95, 80], [80, 95]], "bias": [50, 50, 0], "activation": "tanh"},
            "saturated",
            "91.7% of the values",
        ),
        ({"weights": [[1, 0], [0, 1]]}, "cannot-represent", "0.5·[00] + 0.5·[11] (class 0)"),
        ({"weights": [[1, 0], [0, 1], [-1, -2]], "activation": "step"}, "no-gradient", "Step is flat"),
    ],
)
def test_the_command_gives_the_cause_and_its_evidence(hidden, cause, evidence):
    zeros = [0] * len(hidden["weights"])
    Path("net.json").write_text(
        json.dumps(
            {"layers": [{"bias": zeros} | hidden, {"weights": [zeros], "bias": [0], "activation": "sigmoid"}]}
        )
    )
    answer = cli_json("train", "--network", "net.json", "--data", "xor", "--epochs", "300")
    assert answer["runs"][0]["cause"] == cause and evidence in answer["diagnosis"]["evidence"]


def test_of_many_starts_a_typical_failure_is_examined():
    narrow = "train", "--hidden", "2", "--seeds", "50"
    runs = cli_json(*narrow)["runs"]
    assert all((run["cause"] is None) == (run["accuracy"] == 1) for run in runs)
    said = cli(*narrow).stdout
    stuck, solved = map(
        int, re.search(r"for seed (\d+): a stuck start. With seed (\d+): 100%", said).groups()
    )
    assert runs[stuck]["accuracy"] < runs[solved]["accuracy"] == 1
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
    spiral = "train", "--data", "spiral", "--epochs", "5", "--seeds", "3", "--no-diagnosis"
    recipe = cli_json(*spiral, "--rate", "0.2")["recipe"]
    assert [recipe[name] for name in ("hidden", "rate", "momentum", "epochs")] == [[16, 16], 0.2, 0.9, 5]
    said = " ".join(cli(*spiral, "--optimizer", "adam", "--l1", "0.01").stdout.split())
    assert "Adam, rate 0.02, L1 0.01" in said and "2-16-16-1" in said
    assert "median accuracy of 3 starts" in said and "solve it" not in said


def on_bench(*lines):
    return " ".join(cli("--plain", "--lesson", "bench", lines="\n".join(lines)).stdout.split())


def test_the_bench_tries_the_change_and_can_record_it():
    said = on_bench("set activation identity", "train", "try", "predict a bend will do it", "run")
    assert "cannot represent it" in said and "With Tanh" in said
    _, run = new_lab().journal.log.runs  # the training that failed, and the try
    assert run.experiment.network.layers[0].activation == "tanh" and run.outcome.tally.is_perfect
    assert re.search(
        r"before after result \d\d?% 100%", said
    )  # Identity ends at scores that are rounding noise


def test_the_benchs_recipe_follows_the_data_until_a_knob_is_set():
    on_bench("set start recipe", "set data spiral", "set epochs 7", "train")
    [run] = new_lab().journal.log.runs
    assert run.experiment == replace(usual_training(Cloud("spiral", noise=0.03)), epochs="7")


def test_a_try_in_a_lesson_records_nothing_and_moves_no_knob():
    lines = ["next"] * 4 + ["set start equal", "run", "1", "0", "why", "try"]
    said = " ".join(cli("--plain", "--lesson", "training", lines="\n".join(lines)).stdout.split())
    lab = new_lab()
    assert "identical units" in said and "1 of the 2 units of layer 1 began as a copy" in said
    assert "before after result 75% 100%" in said and "not recorded" in said
    assert len(lab.journal.log.runs) == 1 and lab.now.workspace.settings["start"] == "equal"
