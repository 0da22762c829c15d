"""Make screenshots/ by pressing keys in the real app: python -m scripts.screenshots [FOLDER]

Needs Pillow, pyte and the DejaVu Sans Mono font.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from benchmarks.terminal import Terminal
from scripts.painting import DARK, LIGHT, Theme, paint

COMMAND = [sys.executable, "-m", "xor_tui"]
FRAME_MS, REST_MS = 130, 1300


def picture(terminal: Terminal, theme: Theme) -> Image.Image:
    terminal.settle(quiet=0.3, limit=0.8)
    return paint(terminal.cells(), theme).quantize(128)


def menu(lab: Terminal, *choices: str) -> None:
    lab.type("escape", *(key for choice in choices for key in (choice, "enter")))


def tour(lab: Terminal) -> Iterator[str]:
    """Press keys, and name each screen worth keeping."""
    lab.wait_to_show("Prediction")
    lab.type("All four: ReLU keeps only the positive coordinate of C and D.")
    yield "first-screen"
    lab.type("ctrl+r")
    lab.wait_to_show("100%")
    lab.type("ctrl+n")
    lab.type("The coordinates will cancel, so C and D lose.", "shift+tab", "right", "tab", "tab")
    lab.type("0,0", "enter", "0,0", "enter", "0,2", "enter", "2,-2")
    yield "worksheet"
    lab.type("ctrl+r")
    yield "result"
    lab.type("ctrl+l", "left", "left", "left")
    yield "fold"
    lab.type("tab", "space", "space", "space")
    yield "network"
    lab.type("escape", "ctrl+f")
    yield "claim"
    lab.type("1")
    yield "counterexample"
    lab.type("escape")
    menu(lab, "prove", "its hidden")
    lab.wait_to_show("separable")
    yield "proof"
    lab.type("escape")
    menu(lab, "lessons", "hidden-layer")
    menu(lab, "steps", "step 4")
    lab.type("1", "down", "-1", "down", "-.5", "enter")
    yield "hidden-layer"
    menu(lab, "lessons", "bench")
    yield "bench"
    lab.type("tab", "circle", "enter", *["down"] * 4, "0.3", "down", "down", "recipe", "enter", "ctrl+t")
    lab.wait_to_show("finished", limit=60)
    yield "training"


def animate_fold(path: Path, theme: Theme) -> None:
    """Through the layers, and then from ReLU to Identity."""
    with tempfile.TemporaryDirectory() as home, Terminal(COMMAND, env={"XOR_TUI_HOME": home}) as lab:
        lab.wait_to_show("Prediction")
        for activation in ("relu", "identity"):
            lab.type("A prediction", "shift+tab", activation, "down", "1/2", "up", "tab", "ctrl+r")
            lab.wait_to_show("accuracy")
            if activation == "relu":
                lab.type("shift+tab", "end", "1", "enter", "home", "tab")
        lab.type("ctrl+l", "home", "up", "home")
        frames = [picture(lab, theme)]
        for key in ["right"] * 16 + ["down"] + ["right"] * 8:
            lab.type(key)
            frames.append(picture(lab, theme))
    times = [REST_MS if place in (0, 8, 16, 25) else FRAME_MS for place in range(len(frames))]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=times, loop=0, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", nargs="?", type=Path, default=Path("screenshots"))
    parser.add_argument("--light", action="store_true")
    parser.add_argument("--size", nargs=2, type=int, default=(80, 24))
    options = parser.parse_args()
    folder, theme = options.folder, LIGHT if options.light else DARK
    folder.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal(COMMAND, options.size, {"XOR_TUI_HOME": home}) as lab,
    ):
        for name in tour(lab):
            picture(lab, theme).save(folder / f"{name}.png", optimize=True)
    animate_fold(folder / "fold.gif", theme)


if __name__ == "__main__":
    main()
