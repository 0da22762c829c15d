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
from xor_tui.tui.pace import READING_SECONDS

COMMAND = [sys.executable, "-m", "xor_tui"]
FRAME_MS, REST_MS = 130, 1300


def picture(terminal: Terminal, theme: Theme) -> Image.Image:
    terminal.settle(quiet=0.3, limit=0.8)
    return paint(terminal.cells(), theme).quantize(128)


def go_on(lab: Terminal, *keys: str) -> None:
    """The lab ignores an Enter that comes too soon to be meant."""
    for key in keys:
        lab.settle(quiet=READING_SECONDS if key == "enter" else 0.03)
        lab.type(key)


def menu(lab: Terminal, *choices: str) -> None:
    lab.type("escape", *(key for choice in choices for key in (choice, "enter")))


def tour(lab: Terminal) -> Iterator[str]:
    """Press keys, and name each screen worth keeping."""
    lab.wait_to_show("what a bend can do")
    yield "home"
    go_on(lab, "enter", "enter", "enter", "1", "down", "1", "down", "-1.5", "up")
    yield "build"
    menu(lab, "home:")
    go_on(lab, "3", "enter", "All four: ReLU keeps only the positive coordinate.", "enter")
    lab.type("ctrl+n", "down", "enter")
    go_on(lab, "right", "enter", "Nothing much will change.", "enter")
    yield "result"
    go_on(lab, "enter", "1", "enter")
    yield "counterexample"
    menu(lab, "explain")
    go_on(lab, "C and D went negative, and that cancels the other coordinate.", "enter")
    menu(lab, "explain")
    lab.type("right", "down", "right")
    yield "compare"
    menu(lab, "home:")
    lab.type("6")
    menu(lab, "steps", "step 3")
    go_on(lab, "enter", "2", "enter", "0.45", "enter")
    yield "gradient"
    menu(lab, "home:")
    lab.type("8")
    yield "bench"
    lab.type("tab", "spiral", "enter", "ctrl+t")
    lab.wait_to_show("finished")
    yield "training"


def animate_fold(path: Path, theme: Theme) -> None:
    """Through the layers, and then from ReLU to Identity."""
    command = [*COMMAND, "--lesson", "ablation"]
    with tempfile.TemporaryDirectory() as home, Terminal(command, env={"XOR_TUI_HOME": home}) as lab:
        lab.wait_to_show("Prediction")
        lab.type("A prediction", "ctrl+r", "ctrl+n", "down", "enter", "right", "tab", "Another", "ctrl+r")
        lab.wait_to_show("Run 2")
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
