"""Asking whether one line separates a run's inputs or its hidden points."""

from dataclasses import dataclass

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.errors import Refusal
from xor_tui.model.activations import Array
from xor_tui.model.dataset import as_fractions
from xor_tui.model.forward import apply, with_features
from xor_tui.model.network import Network
from xor_tui.model.separability import Proof, separate

EXACT_PRODUCTS = 400_000


@dataclass(frozen=True, eq=False)
class Verdict:
    proof: Proof
    points: Array
    labels: Array
    axes: tuple[str, ...]
    names: tuple[str, ...]
    is_hidden: bool = False
    is_rounded: bool = False  # the points themselves came out of floats


def of_inputs(source: Source, features: tuple[str, ...] = ()) -> Verdict:
    data = load(source)
    points = with_features(features, as_fractions(data.points)).T if features else data.points
    return Verdict(separate(points, data.labels), points, data.labels, data.columns + features, data.names)


def of_hidden(source: Source, network: Network) -> Verdict:
    if not network.hidden:
        raise Refusal("This network has no hidden layer, so it has no hidden points.")
    data = load(source)
    if len(data) * sum(len(layer.weights) for layer in network.layers) > 4_000_000:
        raise Refusal("There are too many hidden values to prove anything about; the limit is 4,000,000.")
    exactly = not network.is_smooth and len(data) * network.size <= EXACT_PRODUCTS
    points = np.asarray(apply(network, as_fractions(data.points) if exactly else data.points)[-2][1].T)
    axes = tuple(f"h{unit + 1}" for unit in range(points.shape[1]))
    return Verdict(separate(points, data.labels), points, data.labels, axes, data.names, True, not exactly)
