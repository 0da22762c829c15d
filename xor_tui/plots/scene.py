"""What a plot shows, in data coordinates. Places are arrays with a row (across, up) each."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from xor_tui.model.activations import Array

type Limits = tuple[float, float]
type Bounds = tuple[Limits, Limits]  # across, up

STRONGEST = 3  # shades on each side of 0
_FARTHEST = 1e300


@dataclass(frozen=True, eq=False)
class Points:
    """Rows of data. A few have names; `places` then spells each one's coordinates."""

    at: Array
    labels: Array
    is_wrong: Array
    is_held_out: Array
    names: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    identities: tuple[object, ...] = ()  # equal where points coincide, and are not merely close
    earlier: Array | None = None  # where the named ones were in another run

    def only(self, is_kept: Array) -> Points:
        at, labels, is_wrong, is_held_out = (
            each[is_kept] for each in (self.at, self.labels, self.is_wrong, self.is_held_out)
        )
        names, places = tuple(compress(self.names, is_kept)), tuple(compress(self.places, is_kept))
        return Points(
            at, labels, is_wrong, is_held_out, names, places, tuple(compress(self.identities, is_kept))
        )

    def trails(self) -> dict[int, Array]:
        """Each row that has moved, with where it was and where it is."""
        if self.earlier is None:
            return {}
        ways = np.stack([self.earlier, self.at], axis=1)
        return {row: way for row, way in enumerate(ways) if way[0].tolist() != way[1].tolist()}

    def groups(self, rows: Iterable[int]) -> list[list[int]]:
        by_identity = defaultdict(list)
        for row in rows:
            by_identity[self.identities[row]].append(row)
        return list(by_identity.values())

    def caption(self, rows: Iterable[int]) -> str:
        """The names of rows that are drawn on one spot, such as `A=B,C!`."""
        spots = (
            "=".join(self.names[row] + ("!" if self.is_wrong[row] else "") for row in group)
            for group in self.groups(rows)
        )
        return ",".join(spots).replace("!=", "!&")  # "C!=D" would read as "C is not D"


@dataclass(frozen=True, eq=False)
class ShadedField:
    """A value at every place: blue below 0, orange above, and neither where it is NaN."""

    value: Callable[[Array], Array]
    reach: float  # the size of value that the strongest shade stands for
    is_score: bool = True  # then 0 itself is class 0, and the sides are captioned

    def shades(self, values: Array) -> Array:
        return shades(values, self.reach, self.is_score)


@dataclass(frozen=True, eq=False)
class Patch:
    """Part of the plane, shaded by samples that lie close enough to fill it."""

    at: Array
    shades: Array


@dataclass(frozen=True, eq=False)
class Path:
    """Places joined in order. A row of NaN lifts the pen."""

    at: Array
    style: str = "line"
    name: str = ""


@dataclass(frozen=True)
class Straight:
    """The whole line on which weights · place + bias = 0."""

    weights: tuple[float, float]
    bias: float
    style: str = "line"
    name: str = ""


@dataclass(frozen=True, eq=False)
class Contour:
    """The curve that parts the places where a value is above 0 from the rest."""

    value: Callable[[Array], Array]
    style: str = "line"
    name: str = ""


type Stroke = Path | Straight | Contour


@dataclass(frozen=True)
class Landmark:
    """One place that is no row of the data."""

    at: tuple[float, float]
    sign: str
    name: str = ""
    style: str = "name bold"


@dataclass(frozen=True, eq=False)
class Scene:
    """Later strokes lie on earlier ones; points, marks and names lie on top."""

    axes: tuple[str, str]
    bounds: Bounds  # the least that is in view
    points: Points | None = None
    field: ShadedField | None = None
    patch: Patch | None = None
    strokes: tuple[Stroke, ...] = ()
    marks: tuple[Landmark, ...] = ()
    is_plane: bool = True  # else each axis has a scale of its own

    @property
    def is_cloud(self) -> bool:
        return bool(self.points and not self.points.names)

    @property
    def is_to_scale(self) -> bool:
        """A plane has one scale, unless that would flatten it: grams against millimetres, say."""
        narrow, wide = sorted(high - low for low, high in self.bounds)
        return self.is_plane and not 1e-9 * wide < narrow < wide / 8


def shades(values: Array, reach: float, is_score: bool = True) -> Array:
    with np.errstate(all="ignore"):
        size = np.fmin(abs(values) / (reach or 1), 1) * STRONGEST
    strength = np.fmax(np.ceil(size), 1) if is_score else np.round(size)
    return np.asarray(np.where(values > 0, strength, -strength) * ~np.isnan(values), dtype=np.int8)


def bounds_of(*places: Array, margin: float = 0.0) -> Bounds:
    """The box around all the places, with a share of each side's length added at both its ends."""
    stacked = np.vstack(places).clip(-_FARTHEST, _FARTHEST)
    stacked = stacked[~np.isnan(stacked).any(axis=1)]
    if not len(stacked):
        return (0, 0), (0, 0)
    low, high = stacked.min(axis=0), stacked.max(axis=0)
    pad = (high - low) * margin
    (left, bottom), (right, top) = (low - pad).tolist(), (high + pad).tolist()
    return (left, right), (bottom, top)


def lattice(xs: Array, ys: Array) -> Array:
    """Every x with the first y, then with the next."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
