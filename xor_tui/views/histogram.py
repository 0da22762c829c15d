"""When the starts of a batch first solved it."""

import numpy as np

from xor_tui.experiments.run import Trained
from xor_tui.text import Line
from xor_tui.views.blocks import Figure


def histogram(trained: Trained, rows: int) -> Figure:
    ends = zip(trained.solved_at, trained.correct)
    epochs = np.array(
        [trained.epoch if epoch is None else epoch for epoch, correct in ends if correct == rows], dtype=int
    )

    def bars(count: int) -> list[tuple[str, int]]:
        """Round bins that hold nearly all the starts, then the late ones, then the unsolved."""
        found: list[tuple[str, int]] = []
        if len(epochs):
            reach = float(np.percentile(epochs, 95)) + 1
            size = next(
                digit * 10**power
                for power in range(10)
                for digit in (1, 2, 5)
                if digit * 10**power * (count - 2) >= reach
            )
            counts = np.bincount(np.minimum(epochs // size, count - 2)).tolist()
            found = [
                (f"{n * size}+" if n == count - 2 else f"{n * size}-{(n + 1) * size - 1}", each)
                for n, each in enumerate(counts)
            ]
        return [*found, ("unsolved", len(trained.correct) - len(epochs))]

    def draw(width: int, height: int) -> list[Line]:
        found = bars(max(3, min(height, 12)))
        left, most = max(len(name) for name, _ in found), max(count for _, count in found)
        room = max(1, width - left - 8)
        return [
            [
                (f"{name:>{left}} │", "dim"),
                ("#" * -(-count * room // most), "class1" if name == "unsolved" else "class0"),
                (f" {count}", ""),
            ]
            for name, count in found
        ]

    told = "; ".join(f"{name}: {count}" for name, count in bars(6))
    return Figure("Starts by solving epoch", draw, f"Starts by the epoch that first solved it: {told}.")
