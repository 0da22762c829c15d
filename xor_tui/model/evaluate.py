"""A network applied to a dataset. Floats give the speed; slower arithmetic settles the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from xor_tui.errors import Refusal
from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset, as_fractions
from xor_tui.model.exact.enclosures import number, sign
from xor_tui.model.exact.estimates import in_decimals, in_floats
from xor_tui.model.exact.precise import as_numbers, group_classes, precise_pass, precise_scores
from xor_tui.model.forward import Passes, with_features
from xor_tui.model.network import SMOOTH, Network
from xor_tui.model.numbers import Number, counted, is_unsettled

EXACT_PRODUCTS = 8000  # fractions multiply about a thousand times slower than floats
SMOOTH_COST = 10  # and formulas this much slower again
FEW_PRODUCTS = 50  # fewer are done exactly sooner than they are estimated
LEAST_GROUP = 16
CHUNK = 4096
CLASS_0, CLASS_1, UNSETTLED = 0, 1, 2


@dataclass(frozen=True)
class Trace:
    """One row's way through a network. A fraction is exact; a float has its first four digits right."""

    inputs: list[Number]  # features included
    layers: list[tuple[list[Number], list[Number]]]

    @property
    def score(self) -> Number:
        return self.layers[-1][0][0]

    @property
    def predicted(self) -> int:
        return int(self.score > 0)

    @property
    def too_close(self) -> bool:
        """Whether the score's sign could not be settled, so that `predicted` means nothing."""
        return is_unsettled(self.score)

    def is_right(self, label: int) -> bool:
        return self.predicted == label and not self.too_close


def check_fit(network: Network, data: Dataset) -> None:
    if network.inputs != data.points.shape[1]:
        raise Refusal(
            f"The network takes {counted(network.inputs, 'input')}, "
            f"but the data has {data.points.shape[1]} ({', '.join(data.columns)})."
        )


def is_small(network: Network, rows: int) -> bool:
    is_smooth = network.is_smooth or network.layers[-1].activation in SMOOTH
    return rows * network.size * (SMOOTH_COST if is_smooth else 1) <= EXACT_PRODUCTS


def _chunks(rows: Array) -> Iterator[Array]:
    return (rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK))


def trace_points(network: Network, points: Array) -> list[Trace]:
    """Traces of points given as fractions, exact wherever a fraction can be."""
    passes = [(as_numbers(before), as_numbers(after)) for before, after in precise_pass(network, points)]
    return _traces(network, points, passes)


def _traces(network: Network, points: Array, passes: Passes) -> list[Trace]:
    inputs = with_features(network.features, points)
    inputs = as_numbers(inputs) if network.has_sines else inputs
    by_layer = [zip(before.T.tolist(), after.T.tolist()) for before, after in passes]
    return [Trace(row, list(layers)) for row, layers in zip(inputs.T.tolist(), zip(*by_layer))]


def trace(network: Network, data: Dataset, rows: Sequence[int]) -> list[Trace]:
    check_fit(network, data)
    left = np.array(rows, dtype=int)
    found: dict[int, Trace] = {}
    for estimator in (in_floats, in_decimals):
        if is_small(network, len(left)):
            break
        estimate = estimator(network, data, left)
        is_sure = estimate.has_digits()
        passes = [
            (_marked(before, slack)[:, is_sure], _marked(after, error)[:, is_sure])
            for (before, after), (slack, error) in zip(*estimate)
        ]
        sure, left = left[is_sure], left[~is_sure]
        points = data.exact(sure) if len(rows) <= CHUNK or network.features else data.points[sure]
        found.update(zip(sure.tolist(), _traces(network, points, passes)))
    for chunk in _chunks(left):
        found.update(zip(chunk.tolist(), trace_points(network, data.exact(chunk))))
    return [found[row] for row in rows]


def _marked(values: Array, errors: Array) -> Array:
    """Floats, with fractions in place of those that are exact, such as a ReLU's 0."""
    if errors.all():
        return values
    marked, is_exact = values.astype(object), errors == 0
    marked[is_exact] = as_fractions(values[is_exact])
    return marked


@lru_cache(maxsize=8)
def _verdicts(network: Network, data: Dataset) -> Array:
    """Each row's class, or UNSETTLED. Each way of finding it gets the rows that the quicker ones left."""
    check_fit(network, data)
    verdicts = np.full(len(data), UNSETTLED, dtype=np.int8)
    if len(data) * network.size > FEW_PRODUCTS:
        for settle in (_by_floats, _by_groups, _by_decimals):
            for rows, classes, is_sure in settle(network, data, np.flatnonzero(verdicts == UNSETTLED)):
                verdicts[rows[is_sure]] = classes[is_sure]
    for rows in _chunks(np.flatnonzero(verdicts == UNSETTLED)):
        distinct, place = _distinct(data, rows)
        signs = map(sign, precise_scores(network, data.exact(distinct)))
        verdicts[rows] = np.array([UNSETTLED if side is None else int(side > 0) for side in signs])[place]
    return verdicts


type Findings = Iterator[tuple[Array, Array, Array]]  # rows, their classes, and which of those are certain


def _distinct(data: Dataset, rows: Array) -> tuple[Array, Array | slice]:
    """One of each set of equal rows, and where among those each row is."""
    if data.written is not None or len(rows) < LEAST_GROUP:
        return rows, slice(None)
    _, first, place = np.unique(data.points[rows], axis=0, return_index=True, return_inverse=True)
    return rows[first], place


def _by_floats(network: Network, data: Dataset, left: Array) -> Findings:
    for rows in _chunks(left):
        estimate = in_floats(network, data, rows)
        yield rows, estimate.scores > 0, estimate.has_class()


def _by_groups(network: Network, data: Dataset, left: Array) -> Findings:
    groups: dict[bytes, list[int]] = {}
    for rows in _chunks(left):
        for row, sides in zip(rows.tolist(), in_floats(network, data, rows).sides(network)):
            groups.setdefault(sides.tobytes(), []).append(row)
    for sides, group in groups.items():
        if len(group) >= LEAST_GROUP:
            signs = np.frombuffer(sides, dtype=np.int8).tolist()
            yield np.array(group), *group_classes(network, data.points[group], signs)


def _by_decimals(network: Network, data: Dataset, left: Array) -> Findings:
    for rows in _chunks(left):
        distinct, place = _distinct(data, rows)
        estimate = in_decimals(network, data, distinct)
        yield rows, estimate.scores[place] > 0, estimate.has_class()[place]


def classify(network: Network, data: Dataset) -> Array:
    """Which rows are class 1. One that is `too_close` is not, so count accuracy with `rows_right`."""
    return np.asarray(_verdicts(network, data) == CLASS_1)


def too_close(network: Network, data: Dataset) -> Array:
    """Which rows have a score whose sign could not be settled."""
    return np.asarray(_verdicts(network, data) == UNSETTLED)


def rows_right(network: Network, data: Dataset) -> Array:
    return np.asarray(_verdicts(network, data) == np.where(data.labels, CLASS_1, CLASS_0))


def collapsed(network: Network) -> list[Number] | None:
    """The weights and bias of the one affine map that Identity layers amount to."""
    if network.features or any(layer.activation != "identity" for layer in network.hidden):
        return None
    probes = np.vstack([np.eye(network.inputs), np.zeros(network.inputs)])
    *along_axes, bias = precise_scores(network, as_fractions(probes))
    return [*(number(score - bias) for score in along_axes), number(bias)]


def midpoint_scores(network: Network, data: Dataset) -> tuple[Number, Number]:
    """The score at the mean of the class-1 points, and the mean of their scores."""
    ones = data.exact(data.labels)
    *each, middle = precise_scores(network, np.vstack([ones, ones.sum(axis=0) / len(ones)]))
    return number(middle), number(sum(each, Fraction(0)) / len(each))
