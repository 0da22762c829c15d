"""The network at work: each unit's response, the weights between them, and the output's plane."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.model.activations import Array
from xor_tui.model.evaluate import Trace, trace
from xor_tui.model.forward import apply, dense_layers, with_features
from xor_tui.model.network import SMOOTH, Network, activation_title
from xor_tui.model.numbers import TOO_CLOSE, Number, counted, parse, show, show_vector
from xor_tui.model.view import View
from xor_tui.plots import wiring
from xor_tui.plots.axes import opened
from xor_tui.plots.cells import frame_of
from xor_tui.plots.look import Look
from xor_tui.plots.plot import Plot, joined
from xor_tui.plots.scene import Landmark, Scene, lattice, shades
from xor_tui.text import Line, fit, line_width, plain, side_by_side
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.formulas import arriving_names, unit_formula, unit_names
from xor_tui.views.pictures.cursor import Cursor
from xor_tui.views.pictures.planes import scene_of
from xor_tui.views.pictures.scatter import input_space

_TOLD_IN_FULL = 40  # weights and biases
_LONGEST_INPUTS = 24  # characters; more go after the score, which they would push off the line


def _brief(value: Number) -> str:
    """Short enough to stand on an edge."""
    text = show(value, 4 + (value < 0))
    return (
        f"~{float(value):.2g}".replace("e+0", "e").replace("e-0", "e-").replace("+", "")
        if "~" in text
        else text
    )


@lru_cache(maxsize=256)  # a frame changes one weight at most
def _brief_weight(stored: str) -> str:
    return _brief(parse(stored))


def unit_equation(network: Network, source: Source, depth: int, unit: int) -> str:
    layer, total = network.layers[depth], unit_formula(network, source, depth, unit, 7)
    if depth == len(network.hidden):
        return f"score = {total}"
    name = unit_names(network, depth)[unit]
    if unit + 1 in layer.off:
        return f"{name} = 0, switched off"
    return f"{name} = {activation_title(layer.activation)}({total})"


@dataclass(frozen=True)
class Diagram:
    network: Network
    source: Source
    cursor: Cursor | None
    row: int | None
    flow: Trace | None  # the row's

    @cached_property
    def scene(self) -> Scene:
        return _output_scene(self.network, self.source, self.row)

    def _values(self, depth: int) -> list[Number]:
        """What arrives at a layer."""
        assert self.flow
        return self.flow.layers[depth - 1][1] if depth else self.flow.inputs

    def _bias_note(self, depth: int, unit: int) -> str:
        return f"bias {_brief_weight(self.network.layers[depth].bias[unit])}"

    def _column(self, depth: int) -> wiring.NodeColumn:
        """The values that arrive at a layer."""
        layer, nodes = self.network.layers[depth - 1], []
        for unit, name in enumerate(arriving_names(self.network, self.source, depth)):
            if self.flow and self.cursor != Cursor(depth - 1, unit, None):
                note = f"= {_brief(self._values(depth)[unit])}"
            else:
                note = self._bias_note(depth - 1, unit) if depth else ""
            nodes.append(wiring.Node(name, note, bool(depth) and unit + 1 in layer.off))
        return wiring.NodeColumn(activation_title(layer.activation) if depth else "inputs", nodes)

    def _sizes(self, depth: int) -> Array:
        """The weights; or, for a row, what each one passes on."""
        layers = dense_layers(self.network, False)
        sizes = layers[depth].weights * (np.array(self._values(depth), dtype=float) if self.flow else 1)
        sizes[:, layers[depth - 1].off if depth else []] = 0
        return np.asarray(sizes)

    @cached_property
    def _box(self) -> Array:
        """The square of the input plane that the small maps show, as its lowest and highest corner."""
        low, high = np.array(opened(self.scene.bounds)).T
        half = (high - low).max() / 2 if self.scene.is_to_scale else (high - low) / 2
        return np.array([(low + high) / 2 - half, (low + high) / 2 + half])

    def _maps(self, depth: int, width: int, height: int) -> Array:
        """Of the values that arrive at a layer."""
        (left, bottom), (right, top), data = *self._box, load(self.source)
        across, down = ((np.arange(count) + 0.5) / count for count in (width, height))
        points = input_space(data).lifted(
            lattice(left + across * (right - left), top + down * (bottom - top))
        )
        if depth:
            values = apply(self.network, points)[depth - 1][1]
            least = np.array(self.network.layers[depth - 1].activation in SMOOTH)
        else:
            # An input that is held at its mean is shaded by the size of its rows, not as its own extreme.
            values = with_features(self.network.features, points)
            least = abs(with_features(self.network.features, data.points)).max(axis=1, keepdims=True)
        reach = np.maximum(abs(values).max(axis=1, keepdims=True), least).clip(1e-300)
        return shades(values / reach, 1, is_score=False).reshape(-1, height, width)

    def wired(self) -> wiring.Wiring:
        def label(depth: int, unit: int, source: int) -> str:
            return _brief_weight(self.network.layers[depth].weights[unit][source])

        depths, cursor, spot = range(len(self.network.layers)), self.cursor, None
        if self.scene.marks:
            low, high = self._box
            across, up = ((self.scene.marks[0].at - low) / (high - low)).clip(0, 1).tolist()
            spot = across, 1 - up
        columns, sizes = list(map(self._column, depths)), list(map(self._sizes, depths))
        chosen = (cursor.layer, cursor.unit, cursor.source) if cursor else None
        return wiring.Wiring(columns, sizes, label, self._maps, spot, chosen, bool(self.flow))

    def _output_title(self) -> Line:
        depth = len(self.network.hidden)
        is_chosen, note = self.cursor and self.cursor.layer == depth, self._bias_note(depth, 0)
        bias = (f"[{note}]", "chosen") if self.cursor == Cursor(depth, 0, None) else (note, "dim")
        score = f" = {_brief(self.flow.score)}" if self.flow else ""
        return [("   ", ""), (f"score{score}", "key" if is_chosen else "bold"), ("  ", ""), bias]

    def sentences(self) -> list[str]:
        """What is chosen, and what becomes of the row."""
        found = []
        if cursor := self.cursor:
            names = arriving_names(self.network, self.source, cursor.layer)
            what = "Bias" if cursor.source is None else f"Weight of {names[cursor.source]}"
            equation = unit_equation(self.network, self.source, cursor.layer, cursor.unit)
            found.append(f"{what}: {show(parse(cursor.value(self.network)))}, in {equation}.")
        if self.flow and self.row is not None:
            data, flow = load(self.source), self.flow
            verdict = "right" if flow.is_right(int(data.labels[self.row])) else "wrong"
            result = TOO_CLOSE if flow.too_close else f"class {flow.predicted}, {verdict}"
            inputs = show_vector(flow.inputs[: self.network.inputs])
            row, outcome = f"Row {data.name(self.row)}", f"score {show(flow.score)}, {result}."
            is_long = len(inputs) > _LONGEST_INPUTS
            found.append(f"{row}: {outcome} Inputs {inputs}." if is_long else f"{row}, {inputs}: {outcome}")
        return found

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        below = [fit([(sentence, "")], width) for sentence in self.sentences()]
        height -= len(below)
        share = 0.5 if len(self.network.hidden) < 2 else 0.4
        right = min(int(width * share), 2 * height)
        rows = min(height - 1, right // 2 + 2)
        top = (height - 1 - rows) // 2
        plane: list[Line] = [[] for _ in range(top)]
        plane += [self._output_title(), *Plot(self.scene).draw(right, rows, look)]
        frame, right = frame_of(self.scene, right, rows), max(map(line_width, plane))
        middle = top + 1 + frame.up.cells // 2
        if any(map(str.isdecimal, plain(plane[middle])[: frame.gutter])):
            middle += 1  # the arrow and a tick would read as ">0.5"
        left = wiring.draw(self.wired(), width - right, height, look, middle)
        return side_by_side([(left, width - right), (plane, right)], gap=0) + below

    def key(self, look: Look) -> Line:
        above, below = ("⠒⠒", "⠂⠂") if look.dots == "braille" else ("--", "::")
        what = "weight*value +" if self.flow else "weight +"
        edges = [(what, "dim"), (above, "class1"), (" -", "dim"), (below, "class0")]
        entries = [edges, *Plot(self.scene).entries(look)]
        most = max(len(layer.weights) * len(layer.weights[0]) for layer in self.network.layers)
        if most > wiring.most_edges(look):
            entries.insert(1, [("largest only", "dim")])
        return joined(entries)

    def words(self) -> str:
        network = self.network
        parts = [f"A {network.shape} network."]
        for depth, layer in enumerate(network.layers):
            units = range(len(layer.weights))
            if network.size <= _TOLD_IN_FULL:
                parts += [f"{unit_equation(network, self.source, depth, unit)}." for unit in units]
            elif depth < len(network.hidden):
                off = f", {len(layer.off)} switched off" if layer.off else ""
                kind = counted(len(units), f"{activation_title(layer.activation)} unit")
                parts.append(f"Layer {depth + 1} has {kind}{off}.")
            if self.flow and depth < len(network.hidden):
                name = unit_names(network, depth)[0][0]
                parts.append(f"For the row, {name} = {show_vector(self._values(depth + 1))}.")
        return " ".join(parts + self.sentences())


@lru_cache(maxsize=4)
def _output_scene(network: Network, source: Source, row: int | None) -> Scene:
    scene = scene_of(network, source, View("inputs"))
    if row is None:
        return scene
    across, up = input_space(load(source)).flat(load(source).points[row]).tolist()
    return replace(scene, marks=(Landmark((across, up), "*"),))


def diagram(network: Network, source: Source, cursor: Cursor | None = None, row: int | None = None) -> Figure:
    """`row` counts the data's rows from 0, and its values flow through."""
    flow = None if row is None else trace(network, load(source), [row])[0]
    picture = Diagram(network, source, cursor.within(network) if cursor else None, row, flow)
    return Figure("The network", picture, picture.words())
