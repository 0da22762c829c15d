"""The fold, the diagram and the bench's editing, by keys."""

import asyncio
import re
from types import SimpleNamespace

from tests.support.drive import cli, sitting
from tests.support.plot_reading import COLOUR


def weights(student):
    return [[*layer.weights, layer.bias] for layer in student.lab.now.experiment.network.layers]


def start_labels(student):
    grid = " ".join(row[:46] for row in student.screen.splitlines())
    return re.findall(r"\[?(?:solved|stuck)\]?", grid)


async def test_the_fold_opens_only_after_a_run_and_goes_from_the_baseline_to_it():
    async with sitting() as student:
        await student.press("ctrl+l")
        assert "[ The fold ]" not in student.screen
        await student.run()
        await student.run({"Activation": "identity"})
        await student.press("ctrl+l")
        assert "h = Identity(Wx)" in student.screen
        await student.press("left")
        assert "h, between runs" in student.screen
        await student.press("home")
        assert all(words in student.screen for words in ("h = ReLU(Wx)", "C (0, 2)"))
        await student.press("up", "left")
        assert "between Wx and h" in student.screen


async def test_the_fold_plays_to_its_end_and_stays_there(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("xor_tui.tui.screens.picture.time", clock)
    async with sitting() as student:
        await student.run()
        await student.press("ctrl+l", "space")
        assert "Space pause" in student.screen
        clock.monotonic = lambda: 60
        async with asyncio.timeout(20):
            while "Space pause" in student.screen:
                await asyncio.sleep(0.05)
        await student.settle()
        assert all(words in student.screen for words in ("[h]", "D (2, 0)"))


async def test_a_row_flows_through_the_diagram_and_a_unit_opens():
    async with sitting() as student:
        await student.run()
        await student.press("ctrl+l", "tab", "space", "space", "space")
        assert all(words in student.screen for words in ("h1 = 0", "h2 = 2", "Row C, (-1, 1): score 1"))
        await student.press("down", "down", "down", "enter")
        assert "h2 = ReLU(-x1 + x2)" in student.screen
        await student.press("escape", "escape")
        assert "You predicted" in student.screen


async def test_the_bench_is_edited_in_its_diagram():
    async with sitting("bench") as student:
        await student.type("+")
        await student.press("down")
        await student.answer("-1/4")
        await student.press("down")
        await student.type("-")
        await student.press("right")
        await student.answer("3")
        assert weights(student) == [[("1.5", "-0.25"), ("-1", "1.5"), ("-0.5", "0")], [("3", "0.5"), ("-1",)]]
        assert "Live · 75% · class 0: 1 right, 1 wrong · class 1: 2 right" in student.screen  # B scores 1.5
        await student.type("u")
        assert "always one unit" in student.screen
        await student.press("left")
        await student.type("ulo")
        network = student.lab.now.experiment.network
        assert (network.shape, network.layers[0].off, network.layers[1].activation) == (
            "2-3-3-1",
            (1,),
            "relu",
        )
        await student.press("ctrl+z", "ctrl+z")
        assert student.lab.now.experiment.network.shape == "2-3-1"


async def test_wrong_rows_are_named_and_a_cloud_gets_counts():
    async with sitting("bench") as student:
        await student.set("Data", "parity-3")
        await student.set("Hidden layers", "0")
        await student.set("Bias", "-9")  # every row is class 0
        assert "Wrong rows: 001, 010, 100, 111." in student.screen
        await student.set("Data", "circle")
        lines = [line.split() for line in student.screen.splitlines()]
        assert ["class", "0", "100", "0"] in lines
        assert ["class", "1", "0", "100"] in lines


def test_the_plain_mode_tells_the_fold_and_the_diagram():
    said = " ".join(cli("--plain", lines="predict so\nrun\nfold\ndiagram\n").stdout.split())
    assert "ReLU flattens whatever is below 0 onto the axes" in said
    assert "A 2-2-1 network. h1 = ReLU(x1 - x2)." in said


async def test_a_stuck_start_is_seen_among_the_others_and_replayed(monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 2)
    async with sitting("bench") as student:
        for name, value in {"activation": "tanh", "start": "random", "seeds": "30", "epochs": "400"}.items():
            student.lab.set(name, value)
        await student.press("ctrl+t")
        correct = student.lab.training.outcome.correct
        worst = correct.index(min(correct))
        assert worst < 14 and f"{correct.count(4)} of 30 starts learned XOR" in student.screen
        labels = start_labels(student)
        assert [label.strip("[]") == "solved" for label in labels] == [each == 4 for each in correct[:20]]
        assert labels.index("[stuck]") == worst
        await student.press("down", "right")
        assert f"seed {worst + 6} is chosen" in student.screen
        await student.press(*["down"] * 5)
        assert "seed 29 is chosen" in student.screen and len(start_labels(student)) == 10
        await student.press("left", "space")
        assert all(words in student.screen for words in ("Seed 28, replayed", f"{correct[28]} of 4 right"))
        await student.press("home", "right", "tab")
        assert "Hidden space" in student.screen and "Epoch 400" not in student.screen
        await student.press("question_mark")
        assert "score = " in student.screen


async def test_training_is_one_plane_and_two_lines_with_the_rest_a_key_away(monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 2)
    async with sitting("bench") as student:
        student.app.navigator.look = COLOUR
        for name, value in {"data": "spiral", "epochs": "2"}.items():
            student.lab.set(name, value)
        await student.press("ctrl+t")
        right = student.lab.training.outcome.tally.correct
        assert all(words in student.screen for words in (f"{right} of 200 right", "Input plane", "Loss"))
        assert student.screen.splitlines()[-1].split()[0] == "Enter" and "!" not in student.screen
        await student.press("w")
        assert student.screen.count("!") > (200 - right) / 2
        for title in ("Hidden space", "The network", "Input plane"):
            await student.press("tab")
            assert title in student.screen
        assert " loss " not in student.screen
        await student.press("question_mark")
        assert " loss " in student.screen
        await student.press("escape", "enter")
        assert "Training ·" not in student.screen


async def test_a_try_stands_beside_the_failure_and_then_takes_its_place(monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 2)
    async with sitting("bench") as student:
        await student.set("Activation", "identity")
        await student.press("ctrl+t")
        assert "t try the change" in student.screen and "Cause" in student.screen
        await student.press("question_mark")
        assert "Identity layers collapse" in student.screen
        await student.press("escape", "t")
        titles = [line.split() for line in student.screen.splitlines()]
        assert titles.count(["before", "after"]) == 2  # over the table, and over the planes
        await student.press("escape")
        assert "4 of 4 right" in student.screen and "cannot represent" not in student.screen


async def test_a_table_of_many_columns_hides_neither_a_question_nor_a_rows_score(tmp_path):
    rows = [
        [f"a long column name {n}" for n in range(30)],
        *([f"{k}.{n}5" for n in range(30)] for k in "1835"),
    ]
    table = tmp_path / "wide.csv"
    table.write_text("\n".join(",".join([*row, label]) for row, label in zip(rows, "y0110")))
    async with sitting("bench") as student:
        await student.menu("open a csv", str(table))
        assert "holds the label?" in student.screen and " y." in student.screen
        await student.press("enter")
        assert "Which are the inputs" in student.screen
        await student.press("enter", "escape", "space")
        assert "Row 1: score" in student.screen


async def test_the_first_screen_shows_the_corners_and_no_result():
    async with sitting() as student:
        rows = student.screen.splitlines()
        top, bottom = (next(row[39:] for row in rows if name in row[39:]) for name in ("C X", "A O"))
        assert top.index("C X") == bottom.index("A O") < top.index("O B") == bottom.index("X D")
        assert "%" not in student.screen


async def test_a_large_window_keeps_the_formulas_beside_the_result():
    async with sitting(size=(160, 45)) as student:
        await student.run()
        assert all(words in student.screen for words in ("h2 = ReLU(-x1 + x2)", "A=B"))


async def test_where_a_network_is_built_the_picture_follows_the_weights():
    async with sitting("neuron") as student:
        await student.press("enter")
        assert "11!" in student.screen
        for label, value in {"Weight w1": "1", "Weight w2": "1", "Bias b": "-1.5"}.items():
            await student.set(label, value)
        assert ("11!" in student.screen, student.lab.now.course.runs) == (False, [])


async def test_a_long_diagnosis_keeps_the_change_that_it_suggests(monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 2)
    monkeypatch.setattr("xor_tui.views.training_page.cause_line", lambda _: "long " * 304 + "Try it.")
    async with sitting("bench") as student:
        await student.press("ctrl+t")
        assert "Try it." in student.screen and "Input plane" in student.screen


async def test_the_step_about_hidden_points_trains_on_the_hidden_space(monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 2)
    async with sitting("training") as student:
        student.lab.go_to(student.lab.lesson.steps[1])
        student.lab.answer("choice", "points", "line")
        await student.press("ctrl+r")
        assert student.screen.split()[:5] == ["Training", "·", "finished", "Hidden", "space"]
