"""Every lesson, finished by keys alone at 80×24."""

from pathlib import Path

from tests.support.drive import right_keys, sitting
from xor_tui.lab.questions import check_out_case


async def go_on(student):
    if student.lab.now.question:
        assert "Ctrl+F" in student.words or "give away" in student.words, student.screen
        await student.understand()
    assert "· met" in student.screen.splitlines()[0], student.screen
    await student.press("ctrl+n")


async def check_out(student):
    """From the menu that follows the last step, through four cases, to the menu again."""
    assert "›The check-out" in student.screen, student.screen
    await student.press("enter")
    for _ in range(4):
        await student.paste(right_keys(check_out_case(student.lab.now.course)).strip())
        await student.press("enter", "enter")
    assert "Passed, with 4 of 4 right" in student.screen
    await student.press("enter")
    assert "›Next lesson" in student.screen
    assert student.lab.now.course.steps_met == len(student.lab.lesson.steps)


async def test_ablation():
    async with sitting() as student:
        assert all(
            given in student.screen
            for given in ("W=[ 1 -1]", "(-1,1)", "score = h1 + h2 - 1", "[ Prediction")
        )
        assert "New to neurons?" in student.screen
        assert "%" not in student.screen
        await student.run(guesses=["0,0", "(0, 0)", "0 2", "2;0", "0", "0", "1", "1"])
        assert student.row("C") == ["C", "(-1,1)", "1", "(-2,2)", "(0,2)", "1", "1", "ok", "guess", "right"]
        assert "A=B" in student.screen
        await go_on(student)
        await student.run({"Activation": "identity"})
        assert "(0,2) → (-2,2)" in student.screen
        assert "50%" in student.screen
        await student.understand()
        await student.fill("C and D kept a negative coordinate")
        await go_on(student)
        await student.set("Threshold", "0,5")
        await student.press("ctrl+f", "3")
        await student.set("Activation", "identity")
        assert "Change one thing at a time" in student.screen
        await student.run()
        assert "also differs from the reference in Activation" in student.words
        await student.menu("load the ref")
        await student.run({"Threshold": ".5"})
        await student.run({"Threshold": "1/2"})
        assert "repeats an earlier run" in student.screen
        await student.run({"Threshold": "0"})
        await go_on(student)
        await student.run({"Threshold": "3"})
        assert "not the first failure" in student.screen
        await student.run({"Threshold": "2"})
        await go_on(student)
        await student.run({"Strength s": "0"})
        assert "25%" in student.screen
        await student.menu("prove", "its hidden")
        assert "no output weights could work here" in student.words
        await student.press("escape")
        await student.menu("prove", "its inputs")
        assert "would give away" in student.screen
        await go_on(student)
        await student.press("ctrl+f", "3")
        await student.set("h1 from x1", "2")  # 2·(2·x1 - x2) + (x2 - x1) - 1
        assert "score = 3·x1 - x2 - 1. C fails: the scores have A + B = C + D = -2" in student.words
        await student.understand()
        await student.fill("No: one midpoint", "cause", "open", "next")
        assert "midpoint (0, 0)" not in student.screen
        await student.menu("reveal")
        assert "midpoint (0, 0)" in student.screen
        await student.press("escape")
        await student.menu("prove", "its inputs")
        assert "1/2·(-1, 1) + 1/2·(1, -1) = (0, 0)" in student.screen
        await student.press("escape")
        await go_on(student)
        await check_out(student)
        await student.press("ctrl+o")
        await student.answer("A Student", "")
        assert "Saved" in student.screen
    report = Path("xor-tui-report.md").read_text("utf-8")
    assert all(
        part in report
        for part in ("Name: A Student", "Steps met: 6 of 6", "> No: one midpoint", "fixed-weight ablation")
    )


def neuron(w1, w2, b):
    return {"Weight w1": w1, "Weight w2": w2, "Bias b": b}


async def test_neuron():
    async with sitting("neuron") as student:
        for gate, weights in (
            ("and", ("1", "1", "-1.5")),
            ("or", ("1", "1", "-.5")),
            ("nand", ("-1", "-1", "1.5")),
        ):
            await student.run({"Gate": gate} | neuron(*weights))
        await go_on(student)
        await student.run()
        await student.run(neuron("1", "1", "-.5"))
        assert " ".join(student.row("11")).startswith("11 (1,1) 0 w1 + w2 + b <= 0 1 + 1 - 0.5")
        assert student.row("11")[-2:] == ["not", "met"]
        await go_on(student)
        await go_on(student)
        await student.run(guesses=["15"])
        assert all(words in student.screen for words in ("13 of 16", "NAND not found", "XOR impossible"))
        await student.run({"Spacing": "0.5"})
        await go_on(student)
        await student.run({"Activation": "sigmoid"})
        assert "~0.2689" in student.row("00")  # 1 / (1 + e)
        await go_on(student)
        await check_out(student)


async def test_hidden_layer():
    async with sitting("hidden-layer") as student:
        await student.run({"a1": "1", "a2": "1", "a0": "-0.5"})
        await go_on(student)
        await student.run({"b1": "1", "b2": "1", "b0": "-1.5"})
        await go_on(student)
        await student.run(guesses=["0,0", "1,0", "1,0", "1,1"])
        assert "01!&10!" in student.screen
        await student.menu("prove", "its hidden")
        assert "some output weights do work" in student.words
        await student.press("escape")
        await go_on(student)
        await student.run({"v1": "1", "v2": "-1", "v0": "-0.5"})
        await go_on(student)
        await student.run({"v1": "-1", "v2": "1", "v0": "0.5"})
        await go_on(student)
        await check_out(student)


async def test_depth():
    async with sitting("depth") as student:
        await go_on(student)
        await student.run(neuron("1", "-1", "-1"))
        await go_on(student)
        await student.run()
        await student.run({"Activation": "relu"})
        assert "midpoint: -1. Mean of the class-1 scores: 1." in student.screen
        await go_on(student)
        await student.run(neuron("0", "0", "0"))
        assert "its accuracy is 25%, and the goal needs 75%" in student.words
        await student.run(neuron("0", "0", "0.5"))
        await student.run({"Third input": "x1*x2", "Weight w3": "-1"})
        await go_on(student)
        await check_out(student)


async def test_parity():
    async with sitting("parity") as student:
        await student.run(guesses=["1"])
        await go_on(student)
        for bits in "36":
            await student.run({"Function": f"parity-{bits}"})
        assert "order 6" in student.screen
        await go_on(student)
        await student.run(
            {"b1": "-.5", "b2": "-1.5", "b3": "-2.5", "v1": "1", "v2": "-1", "v3": "1", "v0": "-.5"}
        )
        await go_on(student)
        await go_on(student)
        await check_out(student)


async def test_training(monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 2)
    async with sitting("training") as student:
        await student.run()
        assert "goes from 0 to -0.25" in student.words
        await go_on(student)
        await student.run()
        assert "Training · finished" in student.screen
        await student.press("left", "right", "right")
        assert "Epoch 2 of 400" in student.screen
        await student.press("escape")
        await go_on(student)
        await student.run(guesses=["1000"])
        assert "starts learned XOR" in student.words
        await student.press("escape")
        assert "Your guess of 1000 was off" in student.screen
        await student.menu("open a seed", "a stuck")
        assert "accuracy 100%" not in student.screen
        await student.press("escape")
        await go_on(student)
        for change in ({"Width": "4"}, {"Start": "equal"}, {"Activation": "identity"}):
            await student.run(change, ["900"] if "Width" in change else [])
            assert ("Width" in change) != (" 0 of 1,000 starts" in student.screen)
            await student.press("escape")
            await go_on(student)
        await student.run({"Activation": "identity"})
        assert student.lab.shown.outcome.tally.correct <= 3
        await go_on(student)
        await check_out(student)
