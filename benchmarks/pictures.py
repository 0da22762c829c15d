"""Frames of the fold, the diagram, a training and a descent, and animation on a link that is really slow."""

import json
import random
import sys
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks.figures import XOR_TUI, Row
from benchmarks.terminal import STATUS_QUERY, Terminal
from benchmarks.yardstick import HERE, launch
from xor_tui.authoring.playthrough import answer_rightly
from xor_tui.lab.lab import Lab
from xor_tui.lessons.loader import find_lesson
from xor_tui.log.format import encode
from xor_tui.log.journal import Journal

LINK_SPEED = 256_000 / 8  # bytes a second
SIZES = {(80, 24): 0.25, (200, 50): 0.5}  # and each one's target, as a share of stock's Tab


class SlowTerminal(Terminal):
    """Like SSH, it takes all that is written at once, and then delivers it at the link's speed."""

    _queued, _clock = b"", 0.0

    def _receive(self, timeout: float) -> bytes:
        if not self._queued:
            self._queued = super()._receive(timeout)
            self._clock = time.perf_counter()
        if self._queued:
            time.sleep(0.002)
            self._queued += super()._receive(0)
        size = int((time.perf_counter() - self._clock) * LINK_SPEED)
        self._clock += size / LINK_SPEED
        chunk, self._queued = self._queued[:size], self._queued[size:]
        return chunk


def _network(folder: Path) -> Path:
    dice = random.Random(0)
    layers = [
        {
            "weights": [[round(dice.gauss(0, 1), 3) for _ in range(arriving)] for _ in range(units)],
            "activation": "tanh",
        }
        for arriving, units in pairwise([2, 8, 8, 1])
    ]
    (folder / "deep.json").write_text(json.dumps({"layers": layers}))
    return folder / "deep.json"


def _opened(kind: type[Terminal], folder: Path, size: tuple[int, int], keys: list[str]) -> Terminal:
    terminal = kind([*XOR_TUI, "--lesson", "bench", "--log", str(folder / f"{time.time_ns()}.json")], size)
    terminal.wait_to_show("Live")
    for key in keys:
        terminal.press(key, quiet=0.3)
        if key == "ctrl+t":
            terminal.wait_to_show("finished", limit=90)
    return terminal


def _at_gradient_step(folder: Path, size: tuple[int, int], step: str) -> Terminal:
    """With its question answered, so that the arrows move the picture."""
    lab, log = Lab(Journal(), find_lesson("gradient")), folder / f"{time.time_ns()}.json"
    lab.go_to(next(each for each in lab.lesson.steps if each.id == step))
    while question := lab.now.choice_due:
        answer_rightly(lab, question)
    log.write_bytes(encode(lab.journal.log, {}))
    terminal = Terminal([*XOR_TUI, "--lesson", "gradient", "--log", str(log)], size)
    terminal.wait_to_show("Live")
    terminal.settle(quiet=0.5)
    return terminal


def _frames(name: str, terminal: Terminal, keys: list[str], stock_tab: float, most: float) -> Row:
    with terminal:
        bursts = [terminal.press(key, quiet=0.1) for key in keys]
    ms, sent = median(each.last_ms for each in bursts), int(median(each.size for each in bursts))
    assert sent, f"The keys changed nothing in {name}."
    return Row(f"frame of {name}", f"{ms:.1f} ms; {sent:,} bytes", ms / stock_tab, "stock Tab", most)


def _played(terminal: Terminal, row: int) -> tuple[float, float]:
    """Frames a second while it plays, counted by changes in a row, and the longest wait for a key."""
    terminal.press("home", quiet=0.4)
    start = len(terminal.output)
    terminal.send(b" ")
    terminal.idle(2)
    tracks = terminal.replay(start, STATUS_QUERY, row)
    waits = []
    for _ in range(5):
        terminal.press("home", quiet=0.4)
        terminal.send(b" ")
        terminal.idle(random.uniform(0.6, 1.6))
        since, seen = time.perf_counter(), len(terminal.output)
        terminal.send(b" ")
        while b"lay" not in terminal.output[seen:]:  # "pause" becomes "play" in the line of keys
            terminal.idle(0.002)
        waits.append(time.perf_counter() - since)
    return len(set(tracks)) / 2, max(waits)


def rows(folder: Path) -> Iterator[Row]:
    stock = [sys.executable, str(HERE / "stock.py")]
    stock_tab = median(launch(stock, "Prediction", True)["tab ms"] for _ in range(3))
    deep = ["escape", "load a net\r", f"{_network(folder)}\r"]
    replay = ["tab", "spiral\r", "ctrl+t", " "]
    for size, most in SIZES.items():
        at = "{}×{}".format(*size)
        for name, before, keys in (
            ("the fold", ["ctrl+l"], ["left"] * 15),
            ("a 2-8-8-1 diagram, walked", deep, ["down"] * 15),
            ("a 2-8-8-1 diagram, a weight changed", deep, ["+"] * 15),
            ("the spiral's training", [*replay, "home"], ["right"] * 15),
            ("the spiral's fold", [*replay[:-1], "escape", "ctrl+l"], ["left"] * 15),
        ):
            yield _frames(f"{name}, {at}", _opened(Terminal, folder, size, before), keys, stock_tab, most)
        for name, step, presses in (
            ("the loss curve", "rate", 8),
            ("the loss map", "valley", 9),
            ("the backward pass", "backward", 6),
        ):
            terminal = _at_gradient_step(folder, size, step)
            yield _frames(f"{name}, {at}", terminal, ["right"] * presses, stock_tab, most)
        for name, before, row in (("the fold", ["ctrl+l"], 1), ("the spiral's training", replay, 2)):
            with _opened(SlowTerminal, folder, size, before) as terminal:
                rate, wait = _played(terminal, row)
            target = (10 / rate, "the time of 10 a second", 1) if size == (80, 24) else ()
            yield Row(f"256 kbit/s: {name} playing, {at}", f"{rate:.0f} frames a second", *target)
            yield Row(f"256 kbit/s: a key meanwhile, {at}", f"{wait * 1e3:.0f} ms", wait / 0.25, "0.25 s", 1)
