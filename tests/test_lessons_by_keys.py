"""Every lesson, finished by keys alone at 80×24."""

from pathlib import Path

from tests.drive import sitting


async def go_on(student):
    assert "· met" in student.screen.splitlines()[0], student.screen
    await student.press("ctrl+n")


async def test_ablation():
    async with sitting() as student:
        assert all(
            given in student.screen
            for given in ("W=[ 1 -1]", "(-1,1)", "score = h1 + h2 - 1", "[ Prediction")
        )
        assert "%" not in student.screen
        await student.run(guesses=["0,0", "(0, 0)", "0 2", "2;0", "0", "0", "1", "1"])
        assert student.row("C") == ["C", "(-1,1)", "1", "(-2,2)", "(0,2)", "1", "1", "ok", "guess", "right"]
        assert "A=B" in student.screen
        await go_on(student)
        await student.run({"Activation": "identity"})
        assert "(0,2) → (-2,2)" in student.screen
        assert "50%" in student.screen
        await student.fill("C and D kept a negative coordinate")
        await go_on(student)
        await student.set("Threshold", "0,5")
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
        await student.menu("load the ref")
        await student.run({"Strength s": "0"})
        assert "25%" in student.screen
        await student.menu("prove", "its hidden")
        assert "no output weights could work here" in student.words
        await student.press("escape")
        await student.menu("prove", "its inputs")
        assert "would give away" in student.screen
        await go_on(student)
        await student.fill("No: one midpoint", "seen", "cause", "open", "next")
        assert "midpoint (0, 0)" not in student.screen
        await student.menu("reveal")
        assert "midpoint (0, 0)" in student.screen
        await student.press("escape")
        await student.menu("prove", "its inputs")
        assert "1/2·(-1, 1) + 1/2·(1, -1) = (0, 0)" in student.screen
        await student.press("escape", "ctrl+o")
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
        await student.fill("It must be above 0")
        await student.menu("reveal")
        await student.press("escape")
        await go_on(student)
        await student.run(guesses=["15"])
        assert all(words in student.screen for words in ("13 of 16", "NAND not found", "XOR impossible"))
        await student.run({"Spacing": "0.5"})
        await go_on(student)
        await student.run({"Activation": "sigmoid"})
        assert "~0.3775" in student.row("00")  # 1 / (1 + e^0.5)
        await student.fill("The same line")
        assert student.lab.now.course.steps_met == 5


async def test_hidden_layer():
    async with sitting("hidden-layer") as student:
        await student.run({"a1": "1", "a2": "1", "a0": "-0.5"})
        await go_on(student)
        await student.run({"b1": "1", "b2": "1", "b0": "-1.5"})
        await go_on(student)
        await student.run(guesses=["0,0", "1,0", "1,0", "1,1"])
        assert "01=10" in student.screen.replace("!", "")
        await student.menu("prove", "its hidden")
        assert "some output weights do work" in student.words
        await student.press("escape")
        await go_on(student)
        await student.run({"v1": "1", "v2": "-1", "v0": "-0.5"})
        await go_on(student)
        await student.run({"v1": "-1", "v2": "1", "v0": "0.5"})
        assert student.lab.now.course.steps_met == 5


async def test_depth():
    async with sitting("depth") as student:
        await student.run()
        assert "it has no guess" in student.screen
        await student.type("Again, with a guess")
        await student.press("tab")
        await student.type("-2, 5, 0")  # (x1 + 2·x2 + 1) + 3·(x2 - x1) - 1
        await student.press("ctrl+r")
        assert "was right" in student.screen
        await go_on(student)
        await student.run(neuron("1", "-1", "-1"))
        await go_on(student)
        await student.run()
        await student.run({"Activation": "relu"})
        assert "midpoint: -1. Mean of the class-1 scores: 1." in student.screen
        await go_on(student)
        await student.run(neuron("0", "0", "0"))
        await student.run({"Third input": "x1*x2", "Weight w3": "-1"})
        assert student.lab.now.course.steps_met == 4


async def test_parity():
    async with sitting("parity") as student:
        await student.run(guesses=["1"])
        await go_on(student)
        for bits in "346":
            await student.run({"Function": f"parity-{bits}"}, [bits])
        assert "order 6" in student.screen
        await go_on(student)
        await student.run(
            {"b1": "-.5", "b2": "-1.5", "b3": "-2.5", "v1": "1", "v2": "-1", "v3": "1", "v0": "-.5"}
        )
        await go_on(student)
        await student.press("ctrl+f", *["right", "tab"] * 3, "right")
        assert "Think again" in student.screen
        await student.press("right", "shift+tab", "shift+tab", "right")
        assert student.lab.now.course.steps_met == 4, student.screen


async def test_training(monkeypatch):
    monkeypatch.setattr("xor_tui.tui.jobs.FRAMES", 2)
    async with sitting("training") as student:
        await student.run(guesses=["-1/4"])
        assert "was right" in student.screen
        await go_on(student)
        await student.run()
        assert "Training · finished" in student.screen
        await student.press("left", "right", "right")
        assert "Epoch 2 of 400" in student.screen
        await student.press("escape")
        await go_on(student)
        await student.run(guesses=["1000"])
        assert "95% interval" in student.screen
        await student.press("escape")
        assert "Your guess of 1000 was off" in student.screen
        await student.menu("open a seed", "a stuck")
        assert "accuracy 100%" not in student.screen
        await student.press("escape")
        await go_on(student)
        for change in ({"Width": "4"}, {"Start": "equal"}, {"Activation": "identity"}):
            await student.menu("load the ref")
            await student.run(change)
            assert ("Width" in change) != (" 0 of 1,000 starts" in student.screen)
            await student.press("escape")
        await go_on(student)
        await student.run({"Activation": "identity"})
        assert student.lab.shown.outcome.tally.correct <= 3
        assert student.lab.now.course.steps_met == 5
