"""Columns of small heat maps joined by edges: a network's diagram, without its arithmetic."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from xor_tui.model.activations import Array
from xor_tui.plots.canvas import UNSHADED, Canvas, GridPosition
from xor_tui.plots.look import Look
from xor_tui.text import Line, cut, width_of

type Spot = tuple[float, float]  # column and row
type Edges = dict[tuple[int, int], tuple[Spot, Spot]]  # by target and source

_NARROWEST_COLUMN = 14
_TALLEST_MAP = 9
_WEAK, _STRONG = 0.25, 0.7  # as shares of the layer's largest edge


@dataclass(frozen=True)
class Node:
    name: str
    note: str = ""  # its bias or its value
    is_off: bool = False


@dataclass(frozen=True, eq=False)
class NodeColumn:
    title: str
    nodes: Sequence[Node]


@dataclass(frozen=True, eq=False)
class Wiring:
    """The edges `sizes[n]`, (target, source), leave column n. The last ones end in an arrow at the right."""

    columns: Sequence[NodeColumn]
    sizes: Sequence[Array]
    label: Callable[[int, int, int], str]  # an edge's, from its column, target and source
    maps: Callable[[int, int, int], Array]  # from a column, a width and a height: (node, down, across)
    spot: tuple[float, float] | None = None  # to mark on every map, as shares across and down
    chosen: tuple[int, int, int | None] | None = None  # column of the edges, target, and source if any
    shows_notes: bool = False  # even where room is short


@dataclass(frozen=True)
class _Slot:
    """Where a column's nodes are drawn."""

    left: int  # of the maps
    width: int
    halves: int  # a map's height, in half rows
    tops: dict[int, int]  # by node, for those in view
    indent: int  # room for the names if they stand to the left, else 0

    def middle(self, node: int) -> float:
        return self.tops[node] + self.halves / 4 - 0.5


def most_edges(look: Look) -> int:
    """How many edges between two columns can be told apart."""
    return 16 if look.dots == "braille" else 6


def _window(count: int, room: int, focus: int) -> range:
    first = min(max(0, focus - room // 2), max(0, count - room))
    return range(first, min(count, first + room))


def _focus(wiring: Wiring, index: int) -> int:
    column, target, source = wiring.chosen or (-2, 0, 0)
    return {column: source or 0, column + 1: target}.get(index, 0)


def _slots(wiring: Wiring, width: int, height: int, look: Look) -> dict[int, _Slot]:
    count, rows = len(wiring.columns), height - 1
    shown = _window(count, max(2, width // _NARROWEST_COLUMN), wiring.chosen[0] + 1 if wiring.chosen else 0)
    stride, slots = width // len(shown), {}
    for place, index in enumerate(shown):
        nodes = wiring.columns[index].nodes
        pitch = max(2 if look.paints else 3, rows // len(nodes))
        map_rows = min(pitch - 1 - (pitch > 5), _TALLEST_MAP, max(2, stride // 5))
        in_view = _window(len(nodes), rows // pitch, _focus(wiring, index))
        spread = rows / len(in_view)
        tops = {node: 1 + int(row * spread + (spread - map_rows - 1) / 2) for row, node in enumerate(in_view)}
        if pitch == 2:  # half a row parts the maps, and the names stand beside them
            indent = min(5, max(width_of(nodes[node].name) for node in in_view))
            longest = max(len(nodes[node].note) for node in in_view) + 1
            if longest <= stride // 2 and not wiring.shows_notes:
                indent = max(indent, longest)
            slots[index] = _Slot(place * stride + indent, 4, 3, tops, indent)
        else:
            slots[index] = _Slot(place * stride + (not look.paints), 2 * map_rows, 2 * map_rows, tops, 0)
    return slots


def draw(wiring: Wiring, width: int, height: int, look: Look, exit_row: int) -> list[Line]:
    """The last edges meet in the last cell of `exit_row`."""
    canvas, slots = Canvas(width, height, look), _slots(wiring, width, height, look)
    for index, slot in slots.items():
        _draw_maps(canvas, wiring, index, slot, wiring.maps(index, slot.width, slot.halves))
    edges = {index: _edges(wiring, slots, index, (width - 1.8, exit_row), look) for index in slots}
    _draw_edges(canvas, wiring, edges)
    for index in reversed(slots):  # so that a chosen bias may lie over the next column
        _write_column(canvas, wiring, index, slots)
    for index, found in edges.items():
        _write_weights(canvas, wiring, index, found)
    if max(slots) == len(wiring.columns) - 1:
        canvas.write(width - 1, exit_row, ">", "bold")
    return canvas.lines()


def _draw_maps(canvas: Canvas, wiring: Wiring, index: int, slot: _Slot, maps: Array) -> None:
    for node, top in slot.tops.items():
        if wiring.columns[index].nodes[node].is_off:
            canvas.write(slot.left + (slot.width - 3) // 2, int(slot.middle(node)), "off", "dim")
            continue
        shades = np.full((slot.halves + slot.halves % 2, slot.width), UNSHADED)
        shades[: slot.halves] = maps[node]
        canvas.shade(shades, slot.left, top, both_sides=True)
        if not canvas.look.paints:  # characters alone do not show where a map ends
            for row, column in product(range(top, top + slot.halves // 2), (-1, slot.width)):
                canvas.write(slot.left + column, row, "|" if canvas.look.dots == "ascii" else "│", "dim")
        if wiring.spot and not slot.indent:
            column, row = (
                int(wiring.spot[0] * (slot.width - 0.01)),
                int(wiring.spot[1] * (slot.halves / 2 - 0.01)),
            )
            canvas.write(slot.left + column, top + row, "*", "name bold")


def _edges(wiring: Wiring, slots: dict[int, _Slot], index: int, end: Spot, look: Look) -> Edges:
    """Those in view. Of many, only the largest and those of the chosen target: the rest would hide them."""
    slot, following = slots[index], slots.get(index + 1)
    if following:
        ends = {
            node: (following.left - following.indent - 0.8, following.middle(node)) for node in following.tops
        }
    else:
        ends = {0: end} if index == len(wiring.columns) - 1 else {}
    sizes = abs(wiring.sizes[index]).tolist()
    pairs = sorted(((to, of) for to in ends for of in slot.tops), key=lambda pair: -sizes[pair[0]][pair[1]])
    chosen = wiring.chosen[1] if wiring.chosen and wiring.chosen[0] == index else None
    most = max(most_edges(look), len(ends), len(slot.tops))
    return {
        (to, of): ((slot.left + slot.width - 0.2 + (not look.paints), slot.middle(of)), ends[to])
        for rank, (to, of) in enumerate(pairs)
        if to == chosen or (rank < most and not wiring.columns[index].nodes[of].is_off)
    }


def _draw_edges(canvas: Canvas, wiring: Wiring, edges: dict[int, Edges]) -> None:
    """Above 0 is solid and the rest is dotted; small is faint and large is doubled."""
    groups: dict[tuple[int, bool], list[Array]] = {}
    for index, found in edges.items():
        shares = (wiring.sizes[index] / (abs(wiring.sizes[index]).max() or 1)).tolist()
        for (to, of), ends in found.items():
            share, piece = shares[to][of], np.array(ends)
            if canvas.look.dots != "braille":
                piece[:, 1] = np.floor(piece[:, 1])
            size = sum(abs(share) > least for least in (0, _WEAK, _STRONG))
            rank = 4 if wiring.chosen == (index, to, of) else size
            group = groups.setdefault((rank, share <= 0), [])
            group.append(piece)
            if abs(share) > _STRONG and len(found) <= 9 and canvas.look.dots == "braille":
                group.append(piece + np.array([0, 0.25]))
    for (rank, is_dotted), pieces in sorted(groups.items()):
        hue = "class0" if is_dotted else "class1"
        style = ("dim", f"{hue} dim", hue, f"{hue} bold", "bold")[rank]
        canvas.stroke(np.array(pieces), style, is_dotted)


def _write_column(canvas: Canvas, wiring: Wiring, index: int, slots: dict[int, _Slot]) -> None:
    column, slot, room = wiring.columns[index], slots[index], canvas.width // len(slots) - 1
    title, shown = column.title, list(slot.tops)
    if len(shown) < len(column.nodes):
        part = f" {shown[0] + 1}-{shown[-1] + 1}/{len(column.nodes)}"
        title = cut(title, room - len(part)) + part
    if index == min(slots) and index:
        title = f"< {title}"
    if index == max(slots) and index < len(wiring.columns) - 1:
        canvas.write(canvas.width - 5, canvas.height // 2, "... >", "dim")
    canvas.write(slot.left - slot.indent, 0, cut(title, room), "dim")
    for number, top in slot.tops.items():
        node = column.nodes[number]
        is_chosen = wiring.chosen is not None and wiring.chosen[:2] == (index - 1, number)
        is_on_bias = wiring.chosen == (index - 1, number, None)
        name = cut(node.name, slot.indent or room)
        left, row = slot.left - slot.indent, top if slot.indent else top + slot.halves // 2
        canvas.write(left, row, name, "key" if is_chosen else "")
        start = slot.left + slot.width if slot.indent else left + width_of(name)
        if is_on_bias:
            canvas.write(min(start + 1, canvas.width - len(node.note) - 3), row, f"[{node.note}]", "chosen")
        elif slot.indent and not wiring.shows_notes:  # under the name, if the column left room
            canvas.write(left, row + 1, node.note if len(node.note) < slot.indent else "", "dim")
        elif node.note:
            # Half a number would be a wrong one, so a note that would be cut or covered is left out.
            is_covered = slot.indent and wiring.chosen and wiring.chosen[::2] == (index, number)
            if start + len(node.note) <= left + room and not is_covered:
                canvas.write(start, row, f" {node.note} ", "" if wiring.shows_notes else "dim")


def _write_weights(canvas: Canvas, wiring: Wiring, index: int, edges: Edges) -> None:
    """On every edge where they are few; else on those that reach the chosen target."""
    chosen = wiring.chosen[1:] if wiring.chosen and wiring.chosen[0] == index else (None, None)
    is_fan = len(edges) > 4 or len(wiring.sizes[index]) == 1
    is_few = len(edges) <= 4 or len(wiring.sizes[index]) == 1
    for (to, of), (start, end) in sorted(edges.items(), key=lambda each: each[0] != chosen):
        is_chosen = (to, of) == chosen
        if not (is_few or to == chosen[0]):
            continue
        text = wiring.label(index, to, of)
        text = f"[{text}]" if is_chosen else text
        if end[0] - start[0] < len(text) + 1 and not is_chosen:
            continue
        for column, row in _label_places(start, end, len(text), is_fan):
            if is_chosen or canvas.is_clear(column, row, len(text)):
                hue = "dim" if text == "0" else "class0" if "-" in text[:2] else "class1"
                column = min(column, canvas.width - len(text) - 1)
                if canvas.look.dots != "braille":  # or an edge's dot would read as a decimal point
                    canvas.write(column - 1, row, " " * (len(text) + 2))
                canvas.write(column, row, text, "chosen" if is_chosen else hue)
                break


def _label_places(start: Spot, end: Spot, length: int, is_fan: bool) -> list[GridPosition]:
    """Edges that fan in to one target are labelled by their sources; edges that cross, near their targets."""
    (left, top), (right, bottom) = start, end
    if is_fan:
        return [(round(left) + 1, int(top))]
    columns = (round(right - length - share * (right - left - length)) for share in (0.2, 0.4, 0.8))
    return [(x, int(top + (bottom - top) * (x + length / 2 - left) / (right - left) + 0.49)) for x in columns]
