"""Pictures as SVG. They borrow the cells' ticks and their places for names, and draw the rest finely."""

from html import escape

import numpy as np
from rich.color import Color

from xor_tui.model.activations import Array
from xor_tui.plots import cells
from xor_tui.plots.axes import Frame
from xor_tui.plots.bars import Bars
from xor_tui.plots.geometry import pieces
from xor_tui.plots.look import Look
from xor_tui.plots.palette import SHADES
from xor_tui.plots.panels import Panels
from xor_tui.plots.plot import Plot
from xor_tui.plots.scene import Points, Scene, ShadedField, lattice
from xor_tui.text import cut, one_line

LOOK = Look("braille", 256)
SHADE_COLOURS = {level: Color.from_ansi(number).get_truecolor().hex for level, number in SHADES.items()}
INKS = {
    "class0": "#003a9e",
    "class1": "#9c2f00",
    "miss": "#d70000",
    "wrong": "#d70000",
    "good": "#008700",
    "trail": "#8a3fb5",
    "goal": "#8a3fb5",
    "focus": "#8a3fb5",
    "grid": "#666",
    "dim": "#555",
}

_SIZE = (68, 19)  # in cells
_PANEL = (34, 15)
_CELL = np.array([8, 16])  # in pixels
_GRAIN = 2  # of a field, in pixels
_SIGNS = {
    "o": "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "x": "m-3.5-3.5l7 7m0-7l-7 7",
    "□": "m-3-3h6v6h-6z",
    "*": "m0-6v12m-5-9l10 6m0-6l-10 6",
    "+": "m-4 0h8m-4-4v8",
}


def to_svg(picture: object, words: str) -> str | None:
    """None for a picture that exists only in cells. `words` are for a screen reader."""
    match picture:
        case Plot():
            return _scene(picture.scene, words)
        case Panels(panels=[only]):
            return _scene(only.plot.scene, only.title)
        case Panels():
            return "".join(_scene(each.plot.scene, each.title, _PANEL) for each in picture.panels)
        case Bars():
            return _bars(picture, words)
    return None


def document(box: tuple[int, int, int, int], words: str, parts: list[str]) -> str:
    return (
        f'<svg viewBox="{" ".join(map(str, box))}" width="{box[2]}" role="img" font-family="monospace" '
        f'font-size="13" aria-label="{escape(one_line(words))}">{"".join(parts)}</svg>'
    )


def _ink(style: str) -> str:
    return next((INKS[name] for name in style.split() if name in INKS), "#111")


def written(x: float, y: float, text: str, style: str = "dim", anchor: str = "start") -> str:
    """`y` is the middle of the line."""
    weight = ' font-weight="bold"' if {"bold", "miss", "focus"} & set(style.split()) else ""
    place = f'x="{x:g}" y="{y + 4.5:g}" text-anchor="{anchor}"'
    return f'<text {place} fill="{_ink(style)}"{weight}>{escape(one_line(text))}</text>'


def path(steps: str, colour: str, width: float, kind: str = "") -> str:
    return f'<path class="{kind}" d="{steps}" fill="none" stroke="{colour}" stroke-width="{width:g}"/>'


def _pixels(frame: Frame, places: Array) -> Array:
    return np.asarray(((frame.positions(places) + 0.5) * _CELL).round(1))


def _field(field: ShadedField, frame: Frame) -> list[str]:
    xs, ys = frame.across.samples(int(_CELL[0]) // _GRAIN), frame.up.samples(int(_CELL[1]) // _GRAIN)[::-1]
    return shaded(field.shades(field.value(lattice(xs, ys))).reshape(len(ys), len(xs)))


def shaded(shades: Array) -> list[str]:
    paths = []
    for level, colour in SHADE_COLOURS.items():
        rows, columns = np.nonzero(np.diff(np.pad(shades == level, ((0, 0), (1, 1))), axis=1))
        runs = zip(*((each * _GRAIN).tolist() for each in (rows[::2], columns[::2], columns[1::2])))
        if steps := "".join(f"M{start} {row + _GRAIN // 2}H{end}" for row, start, end in runs):
            paths.append(path(steps, colour, _GRAIN, f"on{level}"))
    return ['<g shape-rendering="crispEdges">', *paths, "</g>"]


def _points(points: Points, frame: Frame) -> list[str]:
    at, parts = _pixels(frame, points.at).round(), []

    def draw(rows: Array, sign: str, style: str, width: float) -> None:
        if steps := "".join(f"M{x:g} {y:g}{sign}" for x, y in np.unique(at[rows], axis=0).tolist()):
            parts.append(path(steps, _ink(style), width, style))

    for row, way in points.trails().items():
        (x, y), (to_x, to_y) = _pixels(frame, way).tolist()
        steps = f"M{to_x:g} {to_y:g}L{x:g} {y:g}{_SIGNS['ox'[int(points.labels[row])]]}"
        parts.append(path(steps, _ink("trail"), 1, "trail"))
    for is_held_out, signs in ((True, cells.held_out_signs(LOOK)), (False, ("o", "x"))):
        for label, sign in enumerate(signs):
            rows = (points.labels == label) & (points.is_held_out == is_held_out)
            draw(rows, _SIGNS[sign], f"class{label}", 2.4 if points.names else 1.3)
    if not points.names:
        for sign, rows in (("!", ~points.is_held_out), ("?", points.is_held_out)):
            wrong = np.unique(at[rows & points.is_wrong], axis=0).tolist()
            parts += [written(x + 3, y, sign, "miss") for x, y in wrong]
    return parts


def _axes(scene: Scene, frame: Frame, width: int, height: int) -> list[str]:
    across = [((cell + 0.5) * _CELL[0], text) for cell, text in frame.across.ticks]
    up = [(height - (cell + 0.5) * _CELL[1], text) for cell, text in frame.up.ticks]
    marks = "".join([*(f"M{x:g} {height}v5" for x, _ in across), *(f"M0 {y:g}h-5" for y, _ in up)])
    return [
        path(f"M0 0V{height}H{width}{marks}", INKS["dim"], 1),
        *(written(x, height + 15, text, anchor="middle") for x, text in across),
        *(written(-8, y, text, anchor="end") for y, text in up),
        written(width, height + 31, cut(scene.axes[0], frame.across.cells), "name", "end"),
        written(0, -10, cut(scene.axes[1], frame.across.cells), "name"),
    ]


def _scene(scene: Scene, words: str, size: tuple[int, int] = _SIZE) -> str:
    """A panel has its `words` as a title."""
    frame = cells.frame_of(scene, *size)
    width, height = (_CELL * (frame.across.cells, frame.up.cells)).tolist()
    parts = _field(scene.field, frame) if scene.field else []
    for stroke in scene.strokes:
        ends = _pixels(frame, pieces(stroke, frame.across.samples(2), frame.up.samples(4))).tolist()
        steps = "".join(f"M{x:g} {y:g}L{to_x:g} {to_y:g}" for (x, y), (to_x, to_y) in ends)
        parts.append(path(steps, _ink(stroke.style), 1 if stroke.style == "grid" else 1.6, stroke.style))
    parts += _points(scene.points, frame) if scene.points else []
    drawn = [mark for mark in scene.marks if not mark.sign.isalnum()]  # the others stay text
    for column, row, text, style in cells.filled(scene, frame, LOOK).texts:
        if text not in {mark.sign for mark in drawn}:
            parts.append(written(column * int(_CELL[0]), (row + 0.5) * _CELL[1], text, style))
    for mark in drawn:
        x, y = _pixels(frame, np.array(mark.at)).tolist()
        parts.append(path(f"M{x:g} {y:g}{_SIGNS.get(mark.sign, _SIGNS['*'])}", _ink(""), 1.8, "mark"))
    left, top = 8 * (frame.gutter + 1), 40 if size == _PANEL else 20
    parts += [written(width / 2, -30, words, "bold", "middle")] * (size == _PANEL)
    box = -left, -top, left + width + 24, top + height + 42
    return document(box, words, parts + _axes(scene, frame, width, height))


def _bars(bars: Bars, words: str) -> str:
    found = bars.counts(12)
    left, most = 8 * max(len(name) for name, _ in found) + 8, max(count for _, count in found)
    parts = []
    for row, (name, count) in enumerate(found):
        y, length = 20 * row + 10, round(400 * count / most)
        colour = _ink(bars.style(name))
        parts += [written(-6, y, name, anchor="end"), path(f"M0 {y}h{length}", colour, 15)]
        parts.append(written(length + 6, y, str(count), "name"))
    return document((-left, 0, left + 470, 20 * len(found)), words, parts)
