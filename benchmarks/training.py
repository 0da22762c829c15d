"""Training beside JAX and scikit-learn, on the same network, data and epochs. Needs the `peers` extra."""

import subprocess
import sys
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from timeit import repeat

from benchmarks.figures import XOR_TUI, Row, timed
from xor_tui.data.loading import load
from xor_tui.data.source import Cloud
from xor_tui.model.dataset import Dataset
from xor_tui.model.recipe import Recipe
from xor_tui.model.training import Trainer

JAX = [sys.executable, str(Path(__file__).with_name("jax_peer.py"))]


def _ours(recipe: Recipe, data: Dataset) -> float:
    return min(repeat(lambda: Trainer(recipe, data).advance(recipe.epochs), number=1, repeat=5))


def rows(folder: Path) -> Iterator[Row]:
    if not (find_spec("jax") and find_spec("sklearn")):
        yield Row("training", "skipped: JAX and scikit-learn are not installed")
        return
    from sklearn.neural_network import MLPClassifier

    ours, theirs = timed([[*XOR_TUI, "train", "--seeds", 1000], JAX], 3)
    yield Row("`train --seeds 1000`", f"{ours:.0f} ms", ours / theirs, "a JAX script", 1 / 3)
    loop = _ours(Recipe(seeds=1000), load("corners"))
    for peer, flags, most in (
        ("compiled JAX, 64-bit like ours", [], 1),
        ("compiled JAX, 32-bit", ["--single"], 1),
    ):
        theirs = float(subprocess.run([*JAX, "--loop", *flags], capture_output=True, check=True).stdout)
        yield Row("its loop alone", f"{loop * 1e3:.0f} ms", loop / theirs, peer, most)
    warnings.simplefilter("ignore")
    for name, data, batch, epochs in (
        ("corners", load("corners"), 4, 2000),
        ("500 points, batches of 10", load(Cloud("moons", 500)), 10, 100),
    ):
        options = {
            "batch_size": batch,
            "max_iter": epochs,
            "n_iter_no_change": epochs,
            "learning_rate_init": 0.5,
        }
        peer = MLPClassifier((2,), "tanh", solver="sgd", alpha=0, momentum=0, shuffle=False, **options)
        theirs = min(repeat(lambda: peer.fit(data.points, data.labels), number=1, repeat=3))  # noqa: B023
        ours = _ours(Recipe(batch=batch, epochs=epochs), data)
        yield Row(f"one seed, {name}", f"{ours * 1e3:.0f} ms", ours / theirs, "scikit-learn", 0.2)
