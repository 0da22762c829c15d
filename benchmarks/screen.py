"""The screen: the yardstick's ratios, then each action at each size of window, log and data."""

import shutil
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from benchmarks.figures import XOR_TUI, Row, make_log
from benchmarks.terminal import Burst, Terminal
from benchmarks.yardstick import HERE, launch
from xor_tui.tui.terminal.sequences import ESCAPE_SECONDS

SLOW_LINK_BYTES = 8000  # a quarter of a second at 256 kbit/s
TARGETS = {
    "start ms": ("stock", 0.6),
    "start bytes": ("stock", 0.25),
    "letter ms": ("floor", 1.2),
    "letter bytes": ("stock", 0.5),
    "tab ms": ("stock", 0.15),
    "tab bytes": ("stock", 0.25),
    "run ms": ("stock", 0.75),
    "run bytes": ("stock", 1.5),
    "memory MiB": ("stock", 0.85),
}
# Each action: its name, keys that lead up to it, and the key that is timed. Esc is timed less the wait
# that tells it from an arrow.
LESSON_ACTIONS = [
    ("letter", [], "a"),
    ("Tab", [], "shift+tab"),
    ("change a setting", [], "right"),
    ("run", ["left"], "ctrl+r"),
    ("the fold", [], "ctrl+l"),
    ("the network", [], "tab"),
    ("close a picture", [], "escape"),
    ("a question", ["down"], "enter"),
    ("its verdict", ["1"], "enter"),
    ("a fresh case", ["down"], "enter"),
    ("help", [], "f1"),
    ("menu", ["escape"], "escape"),
    ("history list", ["history"], "enter"),
    ("proof", ["escape", "escape", "prove", "enter"], "enter"),
    ("next step", ["escape", "ctrl+n", "down"], "enter"),
    ("home", ["escape", "home:"], "enter"),
    ("open a lesson", [], "1"),
]


def rows(folder: Path) -> Iterator[Row]:
    logs = {0: make_log(folder / "empty.json", 0), 1000: make_log(folder / "long.json", 1000)}
    stock_tab = yield from _yardstick(folder, logs[1000])
    cases = [(runs, size) for size in ((80, 24), (250, 70)) for runs in logs]
    results = [_actions(_copy(logs[runs], folder), size) for runs, size in cases]
    for name in results[0]:
        bursts = [result[name] for result in results]
        worst = max(burst.last_ms for burst in bursts)
        times = " / ".join(f"{burst.last_ms:.0f}" for burst in bursts)
        yield Row(
            f"screen: {name}",
            f"{times} ms; {max(burst.size for burst in bursts[:2]):,} bytes",
            worst / stock_tab,
            "stock Tab",
            1,
        )
    for size, at in (("80×24", slice(0, 2)), ("250×70", slice(2, 4))):
        most = max(burst.size for result in results[at] for burst in result.values())
        yield Row(
            f"slow link: largest action at {size}", f"{most:,} bytes", most / SLOW_LINK_BYTES, "0.25 s", 1
        )
    yield from _bench(folder)


def _copy(log: Path, folder: Path) -> Path:
    """In a folder of its own, or the lab would put back the work of the last launch."""
    return shutil.copy(log, _new_log(folder))


def _new_log(folder: Path) -> Path:
    return Path(mkdtemp(dir=folder), "log.json")


def _yardstick(folder: Path, long_log: Path) -> Iterator[Row]:
    def one_round() -> dict[str, dict[str, float]]:
        found = {
            name: launch([sys.executable, str(HERE / f"{name}.py")], "Prediction", name == "stock")
            for name in ("floor", "stock")
        }
        found["lab"] = launch([*XOR_TUI, "--lesson", "ablation"], "Prediction", True)
        found["lab"] |= {"home ms": _home_ms(folder), "enter ms": _enter_ms(folder)}
        found["long"] = launch([*XOR_TUI, "--log", str(_copy(long_log, folder))], "Prediction", True)
        return found

    rounds = [one_round() for _ in range(5)]
    figures = {
        name: {each: median(one[name][each] for one in rounds) for each in rounds[0][name]}
        for name in rounds[0]
    }
    lab, stock_tab = figures["lab"], figures["stock"]["tab ms"]
    for figure, (peer, most) in TARGETS.items():
        yield Row(
            figure, f"{lab[figure]:,.1f}".removesuffix(".0"), lab[figure] / figures[peer][figure], peer, most
        )
    yield Row(
        "start to the home screen, ms",
        f"{lab['home ms']:.0f}",
        lab["home ms"] / figures["stock"]["start ms"],
        "stock",
        0.6,
    )
    yield Row(
        "an empty Textual app's start, ms",
        f"{figures['floor']['start ms']:.0f}",
        figures["floor"]["start ms"] / figures["stock"]["start ms"],
        "stock",
    )
    yield Row(
        "Enter to the next moment, ms",
        f"{lab['enter ms']:.1f}",
        lab["enter ms"] / stock_tab,
        "stock Tab",
        0.25,
    )
    yield Row(
        "letter while imports finish, ms",
        f"{lab['early letter ms']:.1f}",
        lab["early letter ms"] / stock_tab,
        "stock Tab",
        0.5,
    )
    yield Row("idle bytes a second", f"{lab['idle bytes/s']:.0f}")
    for figure in ("start ms", "letter ms", "run ms"):
        (peer, most), value = TARGETS[figure], figures["long"][figure]
        yield Row(f"{figure}, 1,000 runs", f"{value:.1f}", value / figures[peer][figure], peer, 2 * most)
    return stock_tab


def _opened(arguments: list[object], size: tuple[int, int] = (80, 24)) -> Terminal:
    terminal = Terminal([*XOR_TUI, *map(str, arguments)], size)
    terminal.wait_for("Esc")
    terminal.settle(quiet=0.7)
    return terminal


def _home_ms(folder: Path) -> float:
    """Until its first arrow is answered."""
    with Terminal([*XOR_TUI, "--log", str(_new_log(folder))]) as terminal:
        return terminal.wait_for("Esc") + terminal.press("down").first_ms


def _enter_ms(folder: Path) -> float:
    """With no new picture: from each line of a proof to the next."""
    with _opened(["--lesson", "depth", "--log", _new_log(folder)]) as terminal:
        terminal.type("2", "enter", "down", "enter")
        terminal.wait_to_show("line 1 of 3")
        times = []
        for answer in ("-3x1 + 3x2", "-2x1 + 5x2 + 1"):
            terminal.press(answer, quiet=0.7)
            times.append(terminal.press("enter", quiet=0.03).last_ms)
        terminal.wait_to_show("line 3 of 3")
    return median(times)


def _actions(log: Path, size: tuple[int, int]) -> dict[str, Burst]:
    bursts = {}
    with _opened(["--lesson", "ablation", "--log", log], size) as terminal:
        for name, before, key in LESSON_ACTIONS:
            for each in before:
                terminal.press(each, quiet=0.2)
            terminal.settle(quiet=0.35)  # until the header says "saved", which is no part of this action
            burst = terminal.press(key, quiet=0.2 if key == "escape" else 0.1)
            wait = ESCAPE_SECONDS * 1e3 if key == "escape" else 0
            bursts[name] = replace(burst, last_ms=burst.last_ms - wait)
        terminal.text()  # so that the emulator catching up is not timed
        since = time.perf_counter()
        terminal.resize(size[0] + 1, size[1] + 1)
        bursts["resize"] = terminal.settle(0.2, since=since)
    return bursts


def _bench(folder: Path) -> Iterator[Row]:
    def keys_ms(terminal: Terminal) -> float:
        return median(terminal.press(key, quiet=0.03).first_ms for key in ("down", "up") * 20)

    for name, keys in (
        ("4 points", []),
        ("10,000 points", ["moons\r", "down", "10000\r"]),
        ("100,000 points", ["moons\r", "down", "100000\r"]),
    ):
        with _opened(["--lesson", "bench", "--log", folder / f"bench-{len(name)}.json"]) as terminal:
            for key in ["tab", *keys, "shift+tab"]:
                terminal.press(key, quiet=0.4)
            burst = terminal.press("+", quiet=0.2)
            yield Row(
                f"bench: change a weight, {name}",
                f"answered in {burst.first_ms:.0f} ms, drawn in {burst.last_ms:.0f} ms",
            )
    with _opened(["--lesson", "bench", "--log", folder / "training.json"]) as terminal:
        terminal.type("tab")
        for label, value in (("Train from", "random"), ("Epochs", "100000"), ("Starts", "1000")):
            while f"›{label}" not in terminal.text():
                terminal.type("down")
            terminal.type(f"{value}\r")
        usual = keys_ms(terminal)
        terminal.type("ctrl+t")
        terminal.wait_to_show("Epoch")
        per_second = terminal.idle(2)[0] / 2
        terminal.type("escape")
        busy = keys_ms(terminal)
        terminal.wait_to_show("Training has not finished", limit=1)
    yield Row("a key while 1,000 starts train", f"{busy:.1f} ms", busy / usual, "usual", 3)
    yield Row(
        "slow link: watching training",
        f"{per_second:,.0f} bytes a second",
        per_second / (4 * SLOW_LINK_BYTES),
        "the link",
        1,
    )
