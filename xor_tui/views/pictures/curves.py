"""The loss curve."""

from functools import lru_cache

import numpy as np

from xor_tui.experiments.train import Trained
from xor_tui.model.activations import Array
from xor_tui.model.numbers import show
from xor_tui.plots.plot import Plot
from xor_tui.plots.scene import Landmark, Path, Scene
from xor_tui.views.documents.blocks import Figure

type CurvePoints = tuple[tuple[int, float], ...]

_MOST_VERTICES = 160


@lru_cache(maxsize=2)  # a replay draws the same curves in every frame
def _vertices(curve: CurvePoints) -> Array:
    """Few enough to draw quickly, and with every stretch's highest and lowest loss among them."""
    places = np.array([*curve, *curve[-1:]], dtype=float).reshape(-1, 2)
    if len(places) <= _MOST_VERTICES:
        return places
    stretches = np.array_split(np.arange(len(places)), _MOST_VERTICES // 2)
    kept = {rows[pick(places[rows, 1])] for rows in stretches for pick in (np.argmin, np.argmax)}
    return places[sorted(kept | {0, len(places) - 1})]


def _told(name: str, curve: CurvePoints) -> str:
    stops = dict.fromkeys((curve[0], curve[len(curve) // 2], curve[-1]))
    return f"The {name} is {', '.join(f'{show(loss, 6)} at epoch {epoch:,}' for epoch, loss in stops)}."


def loss_curve(trained: Trained, epochs: int, held_out: CurvePoints = (), at: int | None = None) -> Figure:
    """`held_out` is the loss on the rows kept from training, and `at` the epoch in view."""
    title, own = "Mean loss" if len(trained.correct) > 1 else "Loss", _vertices(trained.curve)
    paths = [Path(own, "thin", "training" if held_out else "")]
    words = [_told(title.lower(), trained.curve) if trained.curve else "The loss was never finite."]
    if held_out:
        paths.insert(0, Path(_vertices(held_out), "goal", "held out"))
        words.append(_told("held-out loss", held_out))
    marks = []
    if at is not None and trained.curve:
        marks.append(Landmark((at, float(np.interp(at, *np.array(trained.curve).T))), "*"))
        words.append(f"Epoch {at:,} is in view.")
    top = min(1e300, max((loss for _, loss in (*trained.curve, *held_out) if np.isfinite(loss)), default=0))
    bounds = (0, max(epochs, 1)), (0, top if top > 1e-80 else 1)
    scene = Scene(("epoch", ""), bounds, strokes=tuple(paths), marks=tuple(marks), is_plane=False)
    return Figure(title, Plot(scene), " ".join(words))
