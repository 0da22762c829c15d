"""Make screenshots/ by pressing keys in the real app: python -m scripts.screenshots [FOLDER]

Needs Pillow, pyte and the DejaVu Sans Mono font.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from benchmarks.terminal import Terminal
from scripts.painting import DARK, LIGHT, Theme, paint


def picture(terminal: Terminal, theme: Theme) -> Image.Image:
    terminal.settle(quiet=0.3, limit=0.8)
    return paint(terminal.cells(), theme).quantize(128)


def tour(lab: Terminal) -> Iterator[str]:
    """Press keys, and name each screen worth keeping."""

    def menu(*choices: str) -> None:
        lab.type("escape", *(key for choice in choices for key in (choice, "enter")))

    lab.wait_to_show("Prediction")
    lab.type("All four: ReLU keeps only the positive coordinate of C and D.")
    yield "first-screen"
    lab.type("ctrl+r")
    lab.wait_to_show("100%")
    lab.type("ctrl+n", "The coordinates will cancel, so C and D lose.", "shift+tab", "right", "tab", "tab")
    lab.type("0,0", "enter", "0,0", "enter", "0,2", "enter", "2,-2")
    yield "worksheet"
    lab.type("ctrl+r")
    yield "result"
    lab.type("down", "down", "enter")
    yield "arithmetic"
    lab.type("escape", "ctrl+l")
    yield "compare"
    lab.type("escape", "ctrl+f", "h1 of C and h2 of D went from 0 to -2.")
    yield "explain"
    lab.type("escape", "escape")
    yield "menu"
    lab.type("prove", "enter", "enter")
    lab.wait_to_show("separable")
    lab.type("end")
    yield "proof"
    lab.type("escape")
    menu("lessons", "neuron")
    lab.type("ctrl+n", "OR gets three.", "shift+tab", "1", "down", "1", "down", "-1/2", "ctrl+r")
    yield "neuron"
    lab.type("ctrl+n", "ctrl+n", "All but XOR.", "tab", "15", "ctrl+r")
    yield "grid"
    menu("lessons", "hidden-layer")
    menu("steps", "step 4")
    lab.type("The first unit without the second.", "shift+tab")
    for value in ("1", "-1", "-.5", "1", "1", "-.5", "1", "1", "-1.5"):
        lab.type(value, "down")
    lab.type("ctrl+r")
    yield "hidden-layer"
    menu("lessons", "training")
    menu("steps", "step 3")
    lab.type("Most of them.", "tab", "900", "ctrl+r")
    lab.wait_to_show("finished")
    yield "thousand-starts"
    lab.type("escape")
    menu("lessons", "bench")
    lab.type("circle", "enter", *["down"] * 7, "tanh", "down", "5", "enter", "ctrl+t")
    lab.wait_to_show("finished")
    yield "training"
    lab.type("escape")
    yield "bench"


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "screenshots")
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "xor_tui"]
    with tempfile.TemporaryDirectory() as home:
        with Terminal(command, env={"XOR_TUI_HOME": home}) as lab:
            for name in tour(lab):
                picture(lab, DARK).save(folder / f"{name}.png", optimize=True)
        with Terminal(
            [*command, "--ascii", "--lesson", "ablation"], (120, 36), {"XOR_TUI_HOME": home}
        ) as lab:
            lab.wait_to_show("Hidden space")
            picture(lab, LIGHT).save(folder / "ascii-light-large.png", optimize=True)


if __name__ == "__main__":
    main()
