"""Asking whether one line separates a run's inputs or its hidden points."""

from dataclasses import dataclass

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.errors import Refusal
from xor_tui.model.activations import Array
from xor_tui.model.editing import with_hidden_layers
from xor_tui.model.forward import with_features
from xor_tui.model.network import Layer, Network
from xor_tui.model.numbers import show, show_vector
from xor_tui.model.proofs.hidden_proof import prove_hidden
from xor_tui.model.proofs.separability import Proof, Witness, separate

MOST_NAMED = 4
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


def of_inputs(source: Source, features: tuple[str, ...] = (), deadline: float | None = None) -> Verdict:
    data = load(source)
    points, labels = data.points[: data.used], data.labels[: data.used]
    axes = data.columns + features
    if (passed_on := _passing_on(axes, features)).has_sines:
        proof, points, is_rounded = prove_hidden(passed_on, data)
        return Verdict(proof, points, labels, axes, data.names, False, is_rounded, data.held_out)
    if features or data.written is not None:
        points = with_features(features, data.exact(slice(data.used))).T
    return Verdict(
        separate(points, labels, deadline), points, labels, axes, data.names, held_out=data.held_out
    )


def _passing_on(axes: tuple[str, ...], features: tuple[str, ...]) -> Network:
    """A network whose hidden points are its inputs and features."""
    return with_hidden_layers(Network((Layer((("0",) * len(axes),), ("0",)),), features), 1)


def meeting_of_inputs(source: Source, features: tuple[str, ...], deadline: float) -> str:
    """The proof that no line parts the inputs, as the end of a sentence; nothing if there is none."""
    verdict = of_inputs(source, features, deadline)
    if not isinstance(witness := verdict.proof, Witness):
        return ""
    room = 0 if verdict.is_rounded else 7

    def mean(label: int) -> str:
        rows = [row for row in witness.shares if verdict.labels[row] == label]
        if len(rows) > MOST_NAMED:
            return f"a weighted mean of {len(rows)} rows of class {label}"
        names = (verdict.names[row] if verdict.names else f"row {row + 1}" for row in rows)
        terms = (f"{show(witness.shares[row], room)}·[{name}]" for row, name in zip(rows, names))
        return f"{' + '.join(terms)} (class {label})"

    point = f", {show_vector(witness.point, room)}" if len(witness.point) <= MOST_NAMED else ""
    return f"{mean(0)} and {mean(1)} are the same point{point}, which cannot lie on both sides of it."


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
