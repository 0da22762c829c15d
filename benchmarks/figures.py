"""One row of the benchmark's table, and the inputs that its sections share."""

import random
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from xor_tui.experiments.perform import perform
from xor_tui.lab.lab import Lab
from xor_tui.log.format import encode
from xor_tui.log.journal import Journal

XOR_TUI = [str(Path(sys.executable).with_name("xor-tui"))]
PRESETS = ["0", "0.5", "1", "1.5", "2"]


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    ratio: float | None = None
    against: str = ""
    most: float | None = None

    def __str__(self) -> str:
        ratio = "" if self.ratio is None else f"{self.ratio:.2f}× {self.against}"
        verdict = (
            ""
            if self.most is None
            else f"≤ {self.most:.2g}" + (", **missed**" if self.ratio > self.most else "")
        )
        return f"| {self.what} | {self.measured} | {ratio} | {verdict} |"


def timed(commands: Sequence[Sequence[object]], runs: int = 5, lines: str = "") -> list[float]:
    """Each whole command's median milliseconds, with the commands interleaved."""

    def once(command: Sequence[object]) -> float:
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), input=lines.encode(), capture_output=True, check=True)
        return (time.perf_counter() - start) * 1e3

    return [median(times) for times in zip(*([once(command) for command in commands] for _ in range(runs)))]


def make_log(path: Path, runs: int, seed: int = 0, typed_share: float = 0.1) -> Path:
    """Runs of the first lesson, with predictions and guesses; some with values that are nobody else's."""
    dice, lab = random.Random(seed), Lab(Journal())
    lab.write("name", f"Student {seed}")
    for count in range(runs):
        lab.go_to(lab.lesson.steps[count * 5 // runs])
        is_typed = dice.random() < typed_share
        for name in ("s", "threshold"):
            lab.set(name, f"{dice.uniform(0, 2):.3f}" if is_typed else dice.choice(PRESETS))
        lab.set("activation", dice.choice(["relu", "identity"]))
        experiment, guesses = lab.now.workspace.experiment(), {"h C": (dice.choice(["0", "-2"]), "2")}
        words = "I expect the class-1 corners to stay above the line, because their sums do not change. " * 2
        lab.add(lab.new_run(words, experiment, lab.now.workspace.settings, guesses), perform(experiment))
    if runs:
        lab.go_to(lab.lesson.steps[0])  # later steps ask a question before they run
        lab.reset_step()
    path.write_bytes(encode(lab.journal.log, {}))
    return path


def make_csv(path: Path, rows: int) -> Path:
    dice = random.Random(rows)
    cells = ((dice.gauss(0, 1), dice.gauss(0, 1)) for _ in range(rows))
    path.write_text("a,b,y\n" + "".join(f"{a:.4f},{b:.4f},{int(a * b > 0)}\n" for a, b in cells))
    return path
