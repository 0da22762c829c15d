"""Asking whether one line separates a run's inputs or its hidden points."""

from dataclasses import dataclass

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.errors import Refusal
from xor_tui.model.activations import Array
from xor_tui.model.forward import with_features
from xor_tui.model.hidden_proof import prove_hidden
from xor_tui.model.network import Network
from xor_tui.model.separability import Proof, separate

MOST_HIDDEN_VALUES = 4_000_000


@dataclass(frozen=True, eq=False)
class Verdict:
    """About the rows that the accuracy counts: held-out rows are not among `points`."""

    proof: Proof
    points: Array
    labels: Array
    axes: tuple[str, ...]
    names: tuple[str, ...]
    is_hidden: bool = False
    is_rounded: bool = False  # `points` and a witness's shares are only near the real ones
    held_out: int = 0


def of_inputs(source: Source, features: tuple[str, ...] = ()) -> Verdict:
    data = load(source)
    points, labels = data.points[: data.used], data.labels[: data.used]
    if features or data.written is not None:
        points = with_features(features, data.exact(slice(data.used))).T
    axes = data.columns + features
    return Verdict(separate(points, labels), points, labels, axes, data.names, held_out=data.held_out)


def of_hidden(source: Source, network: Network) -> Verdict:
    if not network.hidden:
        raise Refusal("This network has no hidden layer, so it has no hidden points.")
    data = load(source)
    if data.used * sum(len(layer.weights) for layer in network.layers) > MOST_HIDDEN_VALUES:
        raise Refusal(
            f"There are too many hidden values to prove anything about; the limit is {MOST_HIDDEN_VALUES:,}."
        )
    proof, points, is_rounded = prove_hidden(network, data)
    axes = tuple(f"h{unit + 1}" for unit in range(points.shape[1]))
    return Verdict(proof, points, data.labels[: data.used], axes, data.names, True, is_rounded, data.held_out)
