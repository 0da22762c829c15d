import subprocess
import sys

import msgspec
import pytest

from tests.support.drive import cli, cli_json, new_lab, record, understand
from tests.support.paths import FIXTURES
from xor_tui.errors import Refusal
from xor_tui.experiments import values
from xor_tui.experiments.apply import Applied, Apply, Confusion, RowTrace
from xor_tui.experiments.kind import Tally
from xor_tui.experiments.perform import perform
from xor_tui.experiments.run import unrecorded
from xor_tui.lessons.goals import RunGoal
from xor_tui.lessons.options import choose, matching
from xor_tui.log.format import decode, encode
from xor_tui.model.network import Layer, Network
from xor_tui.plain.advice import advice
from xor_tui.views.documents.blocks import to_text
from xor_tui.views.results import live_summary
from xor_tui.views.runs import outcome_blocks
from xor_tui.views.worksheet import worksheet


def trained_bench(**settings):
    lab = new_lab(lesson="bench")
    for name, value in {"data": "moons", "points": "100", "epochs": "5", **settings}.items():
        lab.set(name, value)
    train(lab)
    return lab


def train(lab):
    live = lab.begin_training()
    live.advance(live.experiment.recipe.epochs)
    lab.training_rested(live)
    return live


def held_out(lab):
    return perform(lab.now.experiment).held_out.total


@pytest.mark.parametrize(
    ("changes", "unseen"),
    [
        ({}, 20),
        ({"hold_out": "0.5"}, 20),  # rows 51 to 80 were trained on
        ({"hold_out": "0.1"}, 10),
        ({"points": "50"}, 0),  # rows 41 to 50 were
        ({"points": "200"}, 40),
        ({"hold_out": "0.5", "bias": "1", "noise": "0.2"}, 20),
        ({"hold_out": "0.5", "data_seed": "1"}, 50),
    ],
)
def test_rows_that_were_trained_on_are_never_held_out(changes, unseen):
    lab = trained_bench(hold_out="0.2")
    for name, value in changes.items():
        lab.set(name, value)
    assert held_out(lab) == unseen
    assert train(lab).outcome.held_out.total == unseen


def test_what_was_trained_on_comes_back_with_a_run_and_goes_with_fresh_weights():
    lab = trained_bench()
    lab.write(lab.now.draft_key, "trained")
    trained = lab.record(lab.prepare(lab.training.experiment), lab.training.outcome)
    applied = record(lab, hold_out="0.5")
    assert "Held out: none" in to_text(outcome_blocks(None, applied, None, 100), 200)
    lab.journal.close()
    for run in (trained, applied):
        lab = new_lab()
        lab.load_reference()
        lab.restore(lab.now.course.find(run.id))
        lab.set("hold_out", "0.3")
        assert held_out(lab) == 0
    lab.set("start", "random")
    train(lab)
    assert held_out(lab) == 30


def test_the_bench_and_the_command_train_alike():
    outcome = trained_bench(start="random", batch="10", shuffle="yes").training.outcome
    flags = ["--data", "moons", "--points", 100, "--epochs", 5, "--activation", "relu", "--batch", 10]
    flags += ["--hidden", 2]
    shuffled, in_order = (cli_json("train", *flags, *more)["runs"][0]["loss"] for more in (["--shuffle"], []))
    assert outcome.loss == shuffled != in_order


def test_a_change_of_number_format_changes_no_result(monkeypatch):
    experiment = Apply(Network((Layer((("1/3", "1"),), ("0",), "sigmoid"),)), "xor")
    before = experiment.perform()
    monkeypatch.setattr(values, "show", lambda *_: "changed")
    assert experiment.disputed(before, is_version_1=False) == []
    assert [row.score for row in before.rows] == ["0", "1", "1/3", "4/3"]
    assert before.rows[1].output.startswith("~7.310585786")  # 1 / (1 + 1/e)


@pytest.mark.parametrize(
    ("facts", "is_met"),
    [
        ({"score 10": "1/3", "class 00": "0"}, True),
        ({"output 01": "~0.7311", "output 00": "0.5"}, True),
        ({"score 10": "0.3333"}, False),
        ({"output 01": "~0.74"}, False),
        ({"h 01": "1"}, False),
    ],
)
def test_a_goal_compares_facts_as_numbers(facts, is_met):
    experiment = Apply(Network((Layer((("1/3", "1"),), ("0",), "sigmoid"),)), "xor")
    lab, run = new_lab(), unrecorded("ablation", experiment, perform(experiment))
    assert (RunGoal("", facts=facts).why_not(run, lab.now.course.work(lab.now.step)) == "") == is_met


def test_a_class_that_is_too_close_to_call_is_said_and_is_not_right():
    experiment = Apply(Network((Layer((("1",),), ("0",), "step"),)), "01")
    outcome = Applied(Confusion(1, 0, 0, 0, 1), (RowTrace("0", "0", 0), RowTrace("1", "~0e+0", None)))
    text = to_text(outcome_blocks(None, unrecorded("bench", experiment, outcome), None, 100), 200)
    assert outcome.tally == Tally(1, 2)
    assert text.count("too close to call") == 2


def test_a_result_of_another_kind_or_with_no_number_is_damage():
    lab = new_lab()
    run = record(lab)
    whole = encode(lab.journal.log, {})
    for right, wrong in (
        (msgspec.json.encode(run.outcome), b'{"kind":"order","order":2}'),
        (b'"score":"1"', b'"score":"x"'),
    ):
        with pytest.raises(Refusal, match="does not hold together"):
            decode(whole.replace(right, wrong))


def test_the_worksheet_names_its_blanks_and_advice_its_state():
    lab = new_lab()
    lab.guess("h C", "0 2")
    sheet = worksheet(lab.now)
    cells = {
        blank.fact: (
            sheet.table.rows[row][0][0],
            sheet.table.header[column],
            sheet.table.rows[row][column][0],
        )
        for (row, column), blank in sheet.blanks.items()
    }
    assert (cells["h C"], cells["class D"]) == (
        ("C", "h: your guess", "0 2"),
        ("D", "class: your guess", "_"),
    )
    assert advice(lab).endswith("Type run.")
    record(lab)
    assert advice(lab).endswith("Type answer.")
    understand(lab)
    assert advice(lab).startswith("Step met.") and advice(lab).endswith("Type next.")


def test_a_long_guess_is_kept_whole_or_refused():
    lab = new_lab()
    lab.guess("h C", "1" * 4000)
    with pytest.raises(Refusal, match="at most 4,000 characters"):
        lab.guess("h C", "2" * 4001)
    assert lab.now.guesses == {"h C": "1" * 4000}


def test_options_match_whole_then_by_their_start_then_by_a_word():
    labels = ["proved", "not proved", "Proved twice", "run 1", "run 12"]
    typed = ("PROVED", "prov", "twi", "run 1", "oved", "(")
    assert [matching(text, labels) for text in typed] == [[0], [0, 2], [2], [3], [], []]
    assert choose("LeakyReLU", ["relu", "leaky-relu"], "It") == "leaky-relu"
    assert choose("50", ["50%", "100%"], "It") == "50%"
    with pytest.raises(Refusal, match="cannot be '1'"):
        choose("1", ["50%", "100%"], "It")


def test_a_stored_run_its_history_and_the_worksheet_need_no_numpy():
    cli("run", "--predict", "so")
    script = """
import sys
from xor_tui.actions import commands
from xor_tui.lab.lab import Lab
from xor_tui.log.journal import Journal
from xor_tui.log.store import Store
from xor_tui.views import run_figures, results, worksheet
lab = Lab(Journal(Store()))
print(results.result_sheet(lab.now.course, lab.shown, None, 78).title, worksheet.worksheet(lab.now).title)
print("numpy" in sys.modules)
"""
    title, loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").splitlines()
    assert (title[:21], loaded) == ("Run 1 · accuracy 100%", "False")


def test_imported_weights_do_not_claim_that_held_out_rows_are_new(tmp_path):
    def told():
        return live_summary(unrecorded("bench", lab.now.experiment, perform(lab.now.experiment)))

    lab = trained_bench(hold_out="0.2")
    assert "trained on" not in told()
    with lab.changing():
        lab.now.workspace.use_network(lab.now.experiment.network)
    lab.set("hold_out", "0.5")
    train(lab)
    assert "of 50, perhaps once trained on" in told() and len(told()) <= 67  # it fits the heading
    lab.set("start", "random")
    train(lab)
    assert "trained on" not in told()

    data, saved = ("--data", "moons", "--hold-out", "0.5"), str(tmp_path / "net.json")
    assert "may have been" not in cli("train", *data, "--epochs", "5", "--save", saved).stdout
    for command in ("run", "train"):
        assert "may have been trained" in " ".join(cli(command, *data, "--network", saved).stdout.split())


def test_a_version_1_bench_counts_as_imported():
    log = decode((FIXTURES / "log-v1.json").read_bytes())
    assert msgspec.json.decode(log.state["bench/experiment"], type=Apply).is_imported
    given = [(run.lesson, run.experiment.given.is_imported) for run in log.runs if run.experiment.given]
    assert ("bench", True) in given
    assert all(is_imported == (lesson == "bench") for lesson, is_imported in given)
