"""The starts of a batch: by when they first solved it, or by their accuracy."""

import numpy as np

from xor_tui.experiments.train import Trained
from xor_tui.model.numbers import percent
from xor_tui.plots.bars import Bars
from xor_tui.views.documents.blocks import Figure


def _unsolved(trained: Trained) -> str:
    """Failing to learn is not being unable to represent."""
    if not any(trained.causes):
        return "unsolved"
    return "cannot represent" if "cannot-represent" in trained.causes else "did not learn"


def accuracies(trained: Trained) -> Figure:
    rows, lowest, highest = trained.tally.total, min(trained.correct), max(trained.correct)

    def bars(count: int) -> list[tuple[str, int]]:
        size = (highest - lowest) // count + 1
        counts = np.bincount((highest - np.array(trained.correct)) // size).tolist()
        ends = ((max(top - size + 1, lowest), top) for top in range(highest, lowest - 1, -size))
        names = ("-".join(dict.fromkeys(percent(end, rows) for end in pair)) for pair in ends)
        return list(zip(names, counts))

    told = "; ".join(f"{name}: {count}" for name, count in bars(6))
    return Figure("Starts by accuracy", Bars("accuracy", bars), f"Starts by accuracy: {told}.")


def _span(first: int, size: int) -> str:
    return f"{first}-{first + size - 1}" if size > 1 else str(first)


def histogram(trained: Trained, rows: int) -> Figure:
    ends, unsolved = zip(trained.solved_at, trained.correct), _unsolved(trained)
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
                (f"{n * size}+" if n == count - 2 else _span(n * size, size), each)
                for n, each in enumerate(counts)
            ]
        return [*found, (unsolved, len(trained.correct) - len(epochs))]

    told = "; ".join(f"{name}: {count}" for name, count in bars(6))
    words = f"Starts by the epoch that first solved it: {told}."
    return Figure("How soon they solved it", Bars("epochs", bars, apart=unsolved), words)
