"""A network's diagram as SVG: a map of each unit's response, and an edge for each weight."""

from itertools import product
from typing import Protocol, runtime_checkable

from xor_tui.plots.svg import INKS, document, path, shaded, written
from xor_tui.plots.wiring import Wiring
from xor_tui.text import cut

KEY = "orange: above 0, blue or dotted: below 0, a map: one unit over the plane of the inputs"
_MOST_NODES = 6  # in a column
_MOST_LABELS = 9  # between two columns
_MAP = 44  # a map's side, in pixels
_ACROSS, _DOWN = 190, 92  # from one map to the next


@runtime_checkable
class Wired(Protocol):
    def wired(self) -> Wiring: ...


def wiring_svg(wiring: Wiring, words: str) -> str:
    counts = [*(min(len(column.nodes), _MOST_NODES) for column in wiring.columns), 1]
    height, parts, labels = _DOWN * max(counts), list[str](), []

    def middle(index: int, node: int) -> int:
        return height // 2 + _DOWN * (2 * node + 1 - counts[index]) // 2

    for index, column in enumerate(wiring.columns):
        left, sizes, maps = index * _ACROSS, wiring.sizes[index], wiring.maps(index, _MAP // 2, _MAP // 2)
        start, end, largest = left + _MAP, left + _ACROSS, abs(sizes).max() or 1
        edges = list(product(range(counts[index + 1]), range(counts[index])))
        for to, of in edges:
            size, y, to_y = sizes[to, of], middle(index, of), middle(index + 1, to)
            style = "class1" if size > 0 else "class0" if size else "dim"
            kind = "edge" if size > 0 else "edge dotted"
            parts.append(
                path(f"M{start} {y}L{end} {to_y}", INKS[style], 0.5 + 2.5 * abs(size) / largest, kind)
            )
            if len(edges) <= _MOST_LABELS or counts[index + 1] == 1:
                share = 0.4 if counts[index + 1] == 1 else 0.25  # before edges cross
                at = start + share * (end - start), y + share * (to_y - y)
                labels.append(written(*at, wiring.label(index, to, of), f"{style} bold", "middle"))
        more = f", {counts[index]} of {len(column.nodes)}" * (counts[index] < len(column.nodes))
        labels.append(written(left + _MAP / 2, -6, column.title + more, anchor="middle"))
        for number, node in enumerate(column.nodes[:_MOST_NODES]):
            top, note = middle(index, number) - _MAP // 2, "off" if node.is_off else node.note
            parts += [f'<g transform="translate({left} {top})">', *shaded(maps[number]), "</g>"]
            labels.append(written(left + _MAP / 2, top + _MAP + 10, cut(node.name, 14), "name", "middle"))
            labels.append(written(left + _MAP / 2, top + _MAP + 24, note, anchor="middle"))
    right = _ACROSS * len(wiring.columns)
    labels.append(written(right + 6, height / 2, "score", "name"))
    return document((-40, -20, right + 96, height + 32), words, parts + labels)
