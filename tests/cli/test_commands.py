import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.drive import COMMAND, cli, cli_json, new_lab

REFERENCE = """{"layers": [{"weights": [[1, -1], [-1, 1]], "activation": "relu"},
                          {"weights": [[1, 1]], "bias": ["-2/2"], "activation": "step"}]}"""


def test_run_json_and_that_it_records_nothing(home):
    Path("net.json").write_text("\ufeff" + REFERENCE, "utf-8")
    answer = cli_json("run")
    assert answer["accuracy"] == 1
    layers = [{"pre": [-2, 2], "post": [0, 2]}, {"pre": [1], "post": [1]}]
    assert answer["points"][2] == {"input": [-1, 1], "label": 1, "score": 1, "predicted": 1, "layers": layers}
    assert cli_json("run", "--network", "net.json", "--data", "corners") == answer
    assert cli_json("run", "--threshold", "-1/2", "--strength", "0,5")["points"][0]["score"] == 0.5
    assert not home.exists()


def test_run_records_with_a_prediction_and_leaves_the_form_alone():
    Path("net.json").write_text(REFERENCE)
    lab = new_lab()
    lab.write(lab.now.draft_key, "a draft")
    lab.journal.close()
    cli("run", "--activation", "Identity", "--predict", "half")
    cli("run", "--network", "net.json", "--data", "moons", "--hold-out", "0.25", "--predict", "no idea")
    lab = new_lab()
    assert [(run.lesson, run.outcome.tally.total) for run in lab.journal.log.runs] == [
        ("ablation", 4),
        ("bench", 150),
    ]
    assert (lab.journal.text(lab.now.draft_key), lab.now.workspace.settings["activation"]) == (
        "a draft",
        "relu",
    )


def test_separable_and_census_json():
    assert cli_json("separable", "--data", "and") == {
        "separable": True,
        "rows": 4,
        "weights": [2, 2],
        "bias": -3,
        "order": 1,
    }
    answer = cli_json("separable", "--data", "0110")
    assert (answer["separable"], answer["order"], [each["weight"] for each in answer["witness"]]) == (
        False,
        2,
        [0.5] * 4,
    )
    assert cli_json("census", 2) == {"functions": 16, "separable": 14, "by_order": [2, 12, 2]}


def test_train_repeats_and_saves_what_run_can_use():
    arguments = ["train", "--hidden", "4", "--seeds", 5, "--seed", 7, "--epochs", 300]
    answer = cli_json(*arguments, "--save", "best.json")
    assert answer == cli_json(*arguments, fresh=True)
    assert [run["seed"] for run in answer["runs"]] == [7, 8, 9, 10, 11]
    assert answer["solved"] == sum(run["accuracy"] == 1 for run in answer["runs"]) > 0
    assert json.loads(Path("best.json").read_text()) == answer["network"]
    assert cli_json("run", "--network", "best.json")["accuracy"] == 1
    assert "already exists" in cli(*arguments, "--save", "best.json", status=2).stderr


def test_divergence_and_the_step_function_are_told_in_words():
    Path("line.json").write_text('{"layers": [{"weights": [[1, 2]], "activation": "identity"}]}')
    done = cli("train", "--network", "line.json", "--rate", 50, "--json")
    assert (json.loads(done.stdout)["runs"][0]["loss"], "diverged" in done.stderr) == (None, True)
    assert "nan" not in cli("train", "--network", "line.json", "--rate", 50).stdout.lower()
    assert "no gradient through Step" in cli("train", "--activation", "step", "--epochs", 5).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_train_shows_progress_and_ctrl_c_keeps_what_it_has():
    from benchmarks.terminal import Terminal

    with Terminal([*COMMAND, "train", "--epochs", "10000000", "--save", "kept.json"]) as terminal:
        terminal.wait_for("Ctrl+C stops")
        terminal.press("ctrl+c")
        terminal.wait_for("Wrote kept.json")
    assert cli_json("run", "--network", "kept.json")["accuracy"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("separable --data 01101", "has 5"),
        ("separable --data parity-40", "1 to 8"),
        ("separable --data nothing.csv", "neither a file"),
        ("census 9", "1 to 4"),
        ("run --strength nan", "not a number"),
        ("run --threshold 1e3000000", "out of range"),
        ("run --activation swish", "relu, identity"),
        ("run --network ragged.json", "unit 2 has 1 weight but needs 2"),
        ("run --network net.json --data parity-3", "takes 2 inputs"),
        ("run --data moons --points 99999999", "200,000"),
        ("train --network net.json", "Set the last activation to sigmoid"),
        ("train --network net.json --seeds 2", "one start"),
        ("train --seeds 100000 --epochs 100000", "work limit"),
        ("report -o net.json", "already exists"),
        ("--lesson nonesuch --plain", "no lesson"),
        ("", "--plain"),
    ],
)
def test_bad_input_gets_one_message_with_the_cause(arguments, cause):
    Path("net.json").write_text(REFERENCE)
    Path("ragged.json").write_text(REFERENCE.replace("[-1, 1]", "[1]"))
    done = cli(*arguments.split(), status=2)
    assert done.stdout == ""
    assert cause in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "unloaded"),
    [
        ("--help", "textual numpy"),
        ("run", "textual highspy plotext"),
        ("report", "textual highspy"),
        ("--plain", "textual highspy"),
    ],
)
def test_a_command_loads_only_what_it_needs(arguments, unloaded, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    loaded = {line.rpartition("|")[2].strip() for line in cli(arguments).stderr.splitlines()}
    assert "xor_tui" in loaded
    assert not loaded & set(unloaded.split())


def test_the_screen_needs_neither_numpy_nor_a_posix_module_of_its_own():
    code = "import sys, xor_tui.cli.open_lab, xor_tui.tui.launch, xor_tui.tui.app; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "termios", "resource", "pty"} & set(loaded)


def test_a_large_file_leaves_a_hash_and_a_summary():
    Path("big.csv").write_text("a,b,y\n" + "".join(f"{n * n % 101},{n % 7},{n % 2}\n" for n in range(3000)))
    cli("run", "--data", "big.csv", "--predict", "chance")
    Path("big.csv").unlink()
    report = cli("report", "--full").stdout
    assert all(part in report for part in ("SHA-256", "3,000 rows", "is gone or has changed", "Accuracy"))
    [student] = cli_json("collect", "home")["students"]
    assert (student["problems"], len(student["not_checkable"])) == ([], 1)


def test_a_network_that_solves_it_by_a_tie_has_an_epoch():
    Path("and.json").write_text('{"layers": [{"weights": [[1, 1]], "bias": [-1], "activation": "sigmoid"}]}')
    [run] = cli_json("train", "--network", "and.json", "--data", "and", "--epochs", 0)["runs"]
    assert (run["accuracy"], run["solved_at"]) == (1, 0)
