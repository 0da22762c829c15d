"""A scene told in words, for a reader who cannot see it."""

import numpy as np

from xor_tui.model.numbers import counted
from xor_tui.plots.scene import Bounds, Points, Scene, ShadedField, bounds_of, lattice
from xor_tui.text import listed, one_line

# Even and unequal, so that no sample lies on a middle line of the box, and few on a diagonal.
_SAMPLES = (64, 62)


def rough(value: float) -> str:
    """Four digits, marked if that is not all of them."""
    text = f"{value + 0.0:.4g}"
    shown = f"{float(text):g}".replace("e+", "e")
    return shown if float(text) == value else f"~{shown}"


def place_words(place: tuple[float, float]) -> str:
    return f"({rough(place[0])}, {rough(place[1])})"


def points_words(points: Points, axes: tuple[str, str]) -> str:
    if not points.names:
        spans = [
            f"{one_line(name)} runs from {rough(low)} to {rough(high)}"
            for name, (low, high) in zip(axes, bounds_of(points.at))
            if name
        ]
        held = f" {int(points.is_held_out.sum()):,} are held out." if points.is_held_out.any() else ""
        return (
            f"{counted(len(points.at), 'point')} drawn, {int(points.is_wrong.sum()):,} of them wrong.{held} "
            f"{', and '.join(spans)}."
        )
    sentences = []
    for group in points.groups(range(len(points.names))):
        names = [
            f"{points.names[row]} (class {points.labels[row]:d}{', wrong' if points.is_wrong[row] else ''})"
            for row in group
        ]
        verb = "coincide" if len(group) > 1 else "is"
        sentences.append(f"{listed(names)} {verb} at {points.places[group[0]]}.")
    sentences += [
        f"{points.names[row]} was at {place_words(way[0])}." for row, way in points.trails().items()
    ]
    return " ".join(sentences)


def field_words(field: ShadedField, bounds: Bounds) -> str:
    """The field over the box that the points span."""
    if not field.is_score:
        places = lattice(*(np.linspace(low, high, 21) for low, high in bounds))
        values = field.value(places)
        return (
            f"It gives from {rough(values.min())} to {rough(values.max())}, and most at "
            f"{place_words(places[values.argmax()])}."
        )
    middles = (low + (np.arange(n) + 0.5) / n * (high - low) for (low, high), n in zip(bounds, _SAMPLES))
    values = field.value(lattice(*middles))
    if np.isnan(values).mean() > 0.01:
        return "In part of the plane the score is too near 0 to be shaded."
    share = float((values > 0).mean())
    amount = f"about {min(max(round(100 * share), 1), 99)}%"
    amount = {0.0: "none", 1.0: "all"}.get(share, amount)
    coarse = lattice(np.linspace(*bounds[0], 5), np.linspace(*bounds[1], 3)[::-1])
    rows = (field.value(coarse) > 0).astype(int).reshape(3, 5).tolist()
    told = "; ".join(
        f"{name} {' '.join(map(str, row))}" for name, row in zip(("top", "middle", "bottom"), rows)
    )
    return f"Class 1 takes {amount} of the box that the points span. Classes from left to right: {told}."


def tell(scene: Scene, with_field: bool = True) -> str:
    parts = [points_words(scene.points, scene.axes)] if scene.points else []
    parts += [f"{mark.name} is at {place_words(mark.at)}." for mark in scene.marks if mark.name]
    if scene.field and with_field:
        parts.append(field_words(scene.field, bounds_of(scene.points.at) if scene.points else scene.bounds))
    return " ".join(parts)
