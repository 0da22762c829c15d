"""A scene in terminal cells."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.plots.axes import Frame, frame_for
from xor_tui.plots.canvas import FREE, UNSHADED, Canvas, GridPosition
from xor_tui.plots.geometry import pieces
from xor_tui.plots.look import Look
from xor_tui.plots.palette import DOT_SHADES
from xor_tui.plots.raster import NUDGE, empty_axes, scatter
from xor_tui.plots.scene import Patch, Path, Points, Scene, lattice
from xor_tui.text import Line, cut, to_ascii, width_of

_LOW = 24  # rows; a plane with fewer has none to spare
_SHORT_NAME = 2


def held_out_signs(look: Look) -> tuple[str, str]:
    return ("□", "+") if look.dots == "braille" else ("0", "1")


def _has_one_row_below(scene: Scene, width: int, height: int) -> bool:
    """A low plane with width to spare has its numbers on the axis, and the axis's name at its end."""
    is_low = height < _LOW and width >= 2 * height + 3 + _SHORT_NAME
    return is_low and scene.is_to_scale and width_of(scene.axes[0]) <= _SHORT_NAME


def _numbered(axis: str, frame: Frame) -> str:
    axis = axis.replace("┬", "─") + " "
    for cell, text in frame.across.ticks:
        start = frame.gutter + cell - len(text) // 2
        if start >= frame.gutter and start + len(text) < len(axis):
            before = axis[: start - 1] + axis[start - 1].replace("─", " ")
            axis = f"{before}{text} {axis[start + len(text) + 1 :]}"
    return axis


def frame_of(scene: Scene, width: int, height: int) -> Frame:
    if _has_one_row_below(scene, width, height):
        frame = frame_for(scene.bounds, width - 1 - _SHORT_NAME, height - 1, True)
    else:
        frame = frame_for(scene.bounds, width, height - 2, scene.is_to_scale)
    if scene.is_plane and not scene.axes[1]:  # a number line
        level = tuple((cell, text) for cell, text in frame.up.ticks if text == "0")
        frame = replace(frame, up=replace(frame.up, ticks=level))
    return frame


def draw(scene: Scene, width: int, height: int, look: Look) -> list[Line]:
    frame = frame_of(scene, width, height)
    *rows, axis, ticks = empty_axes(frame)
    gutters = [row[: frame.gutter] for row in rows]
    across, up = (cut(name, frame.across.cells * 2 // 3) for name in scene.axes)
    free = [row for row, text in enumerate(gutters) if text[:-1].isspace()]
    if free and up.isascii() and len(up) < frame.gutter:
        gutters[free[0]], up = up.rjust(frame.gutter - 1) + gutters[free[0]][-1], ""
    if _has_one_row_below(scene, width, height):
        texts = [*gutters, _numbered(axis, frame) + across]
    else:
        texts = [*gutters, f"{axis[: -width_of(across) - 1]} {across}" if across else axis, ticks.rstrip()]
    texts = list(map(to_ascii, texts)) if look.dots == "ascii" else texts
    inside = filled(scene, frame, look, up).lines()
    return [[(text, "dim"), *line] for text, line in zip(texts, [*inside, [], []])]


def filled(scene: Scene, frame: Frame, look: Look, axis_name: str = "") -> Canvas:
    """What lies inside the axes. `axis_name` is one that found no room outside them."""
    canvas = Canvas(frame.across.cells, frame.up.cells, look)
    shades, is_score = _shades(scene, frame), not scene.field or scene.field.is_score
    is_dotted = look.paints and scene.is_cloud
    if shades is not None and not (scene.is_cloud and is_score):
        canvas.shade(_evened(shades), both_sides=not is_score)
    elif shades is not None and is_dotted:  # among letters, shading by characters would hide the cloud
        canvas.shade(_pale(shades))
    named_strokes, captions = _draw_strokes(canvas, scene, frame), {}
    if scene.points and scene.points.names:
        captions = _draw_named(canvas, scene.points, frame)
    elif scene.points:
        _draw_cloud(canvas, scene.points, frame)
    for mark in scene.marks:
        column, row = _cells(frame, np.array(mark.at)).tolist()
        cell = column, row
        if cell in captions:  # the point's own sign stays
            captions[cell] = [
                f"{text} {mark.sign}{mark.name}".rstrip() for text in captions[cell][:1]
            ] + captions[cell]
        else:
            canvas.write(*cell, mark.sign, mark.style)
            captions[cell] = [mark.name]
    for cell, texts in captions.items():
        _caption(canvas, cell, texts)
    for name, style, cells in named_strokes:
        starts = [(column + shift, row) for column, row in cells for shift in (1, -len(name))]
        canvas.write_at_best(starts, name, f"{style if style != 'grid' else 'name'} bold")
    if axis_name:
        canvas.write_at_best([(0, row) for row in range(canvas.height)], axis_name, "dim")
    if shades is not None and scene.field and is_score and not is_dotted:
        _caption_sides(canvas, shades)
    return canvas


def _cells(frame: Frame, places: Array) -> Array:
    return np.asarray(np.floor(frame.positions(places) + 0.5 - NUDGE), dtype=int)


def _shades(scene: Scene, frame: Frame) -> Array | None:
    """Two rows of shades for each row of cells."""
    if scene.field:
        places = lattice(frame.across.samples(1), frame.up.samples(2)[::-1])
        return scene.field.shades(scene.field.value(places)).reshape(-1, frame.across.cells)
    return _spread(scene.patch, frame) if scene.patch else None


def _pale(shades: Array) -> Array:
    return np.where(shades == UNSHADED, shades, np.sign(shades))


def _evened(shades: Array) -> Array:
    """Two shades in a cell cost bytes to send, so only an edge of the class or of a patch has them."""
    upper, lower = shades[::2], shades[1::2]
    evened = shades.copy()
    evened[::2] = np.where(_pale(upper) == _pale(lower), lower, upper)
    return evened


def _spread(patch: Patch, frame: Frame) -> Array:
    shades = np.full((2 * frame.up.cells, frame.across.cells), UNSHADED)
    columns, rows = np.floor((frame.positions(patch.at) + 0.5) * (1, 2) - NUDGE).astype(int).T
    inside = (columns >= 0) & (columns < shades.shape[1]) & (rows >= 0) & (rows < len(shades))
    shades[rows[inside], columns[inside]] = patch.shades[inside]
    for lines in (shades, shades.T):  # where the patch is stretched, its samples leave pinholes
        is_hole = (lines[1:-1] == UNSHADED) & (lines[:-2] != UNSHADED) & (lines[2:] != UNSHADED)
        lines[1:-1][is_hole] = lines[2:][is_hole]
    return shades


def _draw_strokes(canvas: Canvas, scene: Scene, frame: Frame) -> list[tuple[str, str, list[GridPosition]]]:
    """Returns the name and style of each named stroke, with cells on it from the end inwards."""
    named = []
    across, up = frame.across.samples(2), frame.up.samples(4)  # the middles of the braille dots
    xs = np.linspace(across[0], across[-1], canvas.width + 1)
    ys = np.linspace(up[0], up[-1], 2 * canvas.height + 1)
    # Among painted dots, the boundary is clearer as the edge between the colours.
    is_crowded = canvas.look.paints and scene.is_cloud and scene.field and scene.field.is_score
    for stroke in scene.strokes:
        if is_crowded and stroke.style in ("line", "thin") and not stroke.name:
            continue
        found = pieces(stroke, xs, ys)
        # In letters, a trail would otherwise run together with the curve that it crosses.
        is_dotted = stroke.style == "trail" and canvas.look.dots != "braille"
        canvas.stroke(frame.positions(found), stroke.style, is_dotted)
        if stroke.name and len(found):
            along = np.linspace(found[:, 0], found[:, 1], 2 + 20 // len(found), axis=1).reshape(-1, 2)
            cells = [(column, row) for column, row in _cells(frame, along).tolist()]
            cells = cells[::-1] if isinstance(stroke, Path) else sorted(cells, key=lambda cell: cell[1])
            named.append((stroke.name, stroke.style, cells))
    return named


def _draw_cloud(canvas: Canvas, points: Points, frame: Frame) -> None:
    """Wrong rows lie on top, so that none hides behind a right one; then the rows that were trained on."""
    kinds = points.labels + 2 * ~points.is_held_out + 4 * points.is_wrong
    order = np.argsort(kinds, kind="stable")
    at, kinds = frame.positions(points.at[order]), kinds[order]
    if canvas.look.paints:
        # At the middles of their half cells, so that plotext's work is kept while only the weights change.
        middles = np.floor((at + 0.5) * (1, 2) - NUDGE)
        halves = scatter(middles, kinds % 4, canvas.width, 2 * canvas.height)
        for kind, shade in enumerate(DOT_SHADES):
            canvas.dot(halves == kind, shade)
        if not canvas.look.marks_wrong:
            return
    cells = scatter(at, kinds, canvas.width, canvas.height)
    for kind, sign in enumerate([*held_out_signs(canvas.look), *"ox??!!"]):
        if sign in "?!":
            canvas.stamp(cells == kind, sign, "miss")
        elif not canvas.look.paints:
            canvas.stamp(cells == kind, sign, f"class{kind % 2}")


def _draw_named(canvas: Canvas, points: Points, frame: Frame) -> dict[GridPosition, list[str]]:
    """Returns the captions that the points want, the fullest first."""
    by_cell = defaultdict(list)
    for row, cell in enumerate(_cells(frame, points.at).tolist()):
        by_cell[tuple(cell)].append(row)
    kinds, captions = points.labels.astype(int), {}
    for cell, members in by_cell.items():
        if len(set(kinds[members].tolist())) > 1:
            kinds[members] = 2
        wrong = "!" if points.is_wrong[members].any() else ""
        counted = [f"{len(members)} points{wrong}"] if len(members) > 1 else []
        captions[cell] = [points.caption(members), *counted, wrong]
    trails = points.trails()
    ways = frame.positions(np.reshape(list(trails.values()), (-1, 2, 2)))
    canvas.stroke(ways, "trail")
    at, kinds = (
        np.vstack([ways[:, 0], frame.positions(points.at)]),
        np.append(points.labels[list(trails)] + 3, kinds),
    )
    cells = scatter(at, kinds, canvas.width, canvas.height)
    for kind, (sign, style) in enumerate(zip("OX#ox", ("class0", "class1", "name", "trail", "trail"))):
        canvas.stamp(cells == kind, sign, f"{style} bold")
    return dict(sorted(captions.items(), key=lambda each: not each[1][-1]))


def _caption(canvas: Canvas, cell: GridPosition, texts: list[str]) -> None:
    """The first text that finds room by its point."""
    column, row = cell
    for text in filter(None, texts):
        length = len(text)
        centred = min(max(0, column - length // 2), canvas.width - length)
        beside = [(column + 2, row), (column - length - 1, row)]
        over = [
            (start, line) for start in (centred, column + 1, column - length) for line in (row - 1, row + 1)
        ]
        starts = (start for start in beside + over if canvas.is_clear(*start, length))
        start = canvas.write_at_best(starts, text, "miss" if "!" in text else "name")
        if start:
            _clear_ends(canvas, start, length)
            return
    if texts[-1] == "!":
        canvas.write(column, row, "!", "miss")


def _clear_ends(canvas: Canvas, start: GridPosition, length: int) -> None:
    """Keep characters that shade from running into a name."""
    column, row = start
    for end in (column - 1, column + length):
        if not canvas.look.paints and 0 <= end < canvas.width and canvas.holds[row, end] == FREE:
            canvas.write(end, row, " ")


def _caption_sides(canvas: Canvas, shades: Array) -> None:
    """Each class's name, on free cells well inside its region."""
    span = len(" class 0 ")
    if canvas.width < 2 * span:
        return

    def totals(values: Array) -> Array:
        running: Array = values.cumsum(axis=1)
        before: Array = running - values
        return running[:, span - 1 :] - before[:, : 1 - span]

    upper, lower = shades[::2].astype(int), shades[1::2].astype(int)
    rows, columns = np.ogrid[: canvas.height, : canvas.width - span + 1]
    outwards = abs(rows / max(1, canvas.height - 1) - 0.5) + abs(columns / (canvas.width - span) - 0.5)
    for label, sign in enumerate((-1, 1)):
        is_room = totals((upper * sign > 0) & (lower * sign > 0) & (canvas.holds == FREE)) == span
        if is_room.any():
            merit = np.where(is_room, totals(lower * sign) / span + 4 * outwards, -1)
            row, column = divmod(int(merit.argmax()), merit.shape[1])
            canvas.write(column + 1, row, f"class {label}", f"class{label}")
            _clear_ends(canvas, (column + 1, row), span - 2)
