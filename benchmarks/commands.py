"""Whole commands and the plain dialogue, on small inputs and large."""

import json
import shutil
import sys
import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.figures import XOR_TUI, Row, make_csv, make_log, timed
from benchmarks.terminal import Terminal

PLAIN_TURNS = [
    "predict so",
    "set s 0.5",
    "run",
    "explain\r\r\r\r",
    "prove 1",
    "next",
    "lessons depth",
    "read",
]


def _against(
    what: str, words: list[object], peer: str, peer_words: list[object], most: float | None, runs: int = 7
) -> Row:
    ours, theirs = timed([[*XOR_TUI, *words], peer_words], runs)
    return Row(what, f"{ours:,.0f} ms", ours / theirs, peer, most)


def _make_network(folder: Path, layers: int) -> Path:
    dice, path = np.random.default_rng(0), folder / f"network-{layers}.json"
    content = [
        {"weights": dice.normal(0, arriving**-0.5, (units, arriving)).tolist(), "activation": "tanh"}
        for arriving, units in pairwise([2, *[64] * (layers - 1), 1])
    ]
    path.write_text(json.dumps({"layers": content}))
    return path


def rows(folder: Path) -> Iterator[Row]:
    numpy, xor = [sys.executable, "-c", "import numpy"], [*XOR_TUI, "separable", "--data", "xor"]
    yield _against("`--help`", ["--help"], "`import numpy`", numpy, None)
    yield _against("`run`", ["run"], "`import numpy`", numpy, 1.7, 15)
    yield _against("`lessons`", ["lessons", "--log", folder / "none.json"], "`import numpy`", numpy, None)
    yield _against("`census 4`", ["census", 4], "`separable --data xor`", xor, 6)
    yield _against(
        "`separable --data parity-6`", ["separable", "--data", "parity-6"], "`separable --data xor`", xor, 2
    )
    logs = [make_log(folder / f"log-{runs}.json", runs) for runs in (100, 1000)]
    yield _against(
        "`report`, 1,000 runs",
        ["report", "--log", logs[1]],
        "100 runs",
        [*XOR_TUI, "report", "--log", logs[0]],
        12,
        3,
    )
    small, large = (make_csv(folder / f"{rows}.csv", rows) for rows in (10_000, 100_000))
    for words in (["run"], ["run", "--json"], ["separable"], ["train", "--epochs", 100]):
        what = f"`{' '.join(map(str, words))}`, 100,000 rows of CSV"
        yield _against(
            what, [*words, "--data", large], "10,000 rows", [*XOR_TUI, *words, "--data", small], 12, 3
        )
    deep, shallow = (["run", "--network", _make_network(folder, layers)] for layers in (12, 3))
    yield _against("`run`, a network of 12 layers of 64", deep, "3 layers", [*XOR_TUI, *shallow], None, 3)
    (folder / "class").mkdir()
    students = [make_log(folder / "class" / f"{seed}.json", 50, seed) for seed in range(300)]
    yield _against(
        "`collect`, 300 logs of 50 runs",
        ["collect", folder / "class"],
        "one log",
        [*XOR_TUI, "collect", students[0]],
        10,
        3,
    )
    empty, long = (
        _plain(log) for log in (folder / "plain.json", shutil.copy(logs[1], folder / "plain-long.json"))
    )
    for turn in empty:
        yield Row(f"plain: {turn.split()[0]}", f"{empty[turn]:.0f} / {long[turn]:.0f} ms")


def _plain(log: Path) -> dict[str, float]:
    def until_prompt(terminal: Terminal, since: float, seen: int) -> float:
        while not (len(terminal.output) > seen and terminal.output.endswith(b"\n> ")):
            terminal.settle(quiet=0.0005)
            if time.perf_counter() > since + 60:
                raise RuntimeError(terminal.text())
        return (time.perf_counter() - since) * 1e3

    with Terminal([*XOR_TUI, "--plain", "--log", str(log)]) as terminal:
        times = {"start": until_prompt(terminal, terminal.started, 0)}
        for turn in PLAIN_TURNS:
            since, seen = time.perf_counter(), len(terminal.output)
            terminal.send(f"{turn}\r".encode())
            times[turn] = until_prompt(terminal, since, seen)
    return times
