"""The fold: the plane at each stage of a network, and on its way from one stage to the next."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from xor_tui.data.source import Source
from xor_tui.model.activations import Array
from xor_tui.model.network import Network, activation_title
from xor_tui.plots.look import Look
from xor_tui.plots.panels import TitledPlot, in_a_row, panels_that_fit
from xor_tui.plots.plot import Plot, joined
from xor_tui.plots.scene import Bounds, Patch, Path, Scene, ShadedField, Straight, Stroke, shades
from xor_tui.plots.words import points_words
from xor_tui.text import Line, fit
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.formulas import has_bias, unit_names
from xor_tui.views.pictures.carried_plane import Stage, between, limits_for, stages
from xor_tui.views.pictures.planes import HELD, boundary, score_reach
from xor_tui.views.pictures.scatter import PROJECTED, PROJECTED_NOTES

_COARSE, _FINE = 72, 176  # samples each way, in a small panel and in a large one
_MOST_PANELS = 5
_EFFECTS = {
    "identity": "changes nothing",
    "relu": "flattens whatever is below 0 onto the axes",
    "leaky-relu": "presses whatever is below 0 towards the axes",
    "abs": "folds the plane over at the axes",
    "step": "tears the plane at the axes, and sends each piece to one point",
}


def stage_names(network: Network) -> list[str]:
    """Positions in the fold run from 0, the first of these, to the last."""
    names = ["x"]
    for depth, layer in enumerate(network.hidden):
        names += [f"W{names[-1]}{'+b' if has_bias(layer) else ''}", unit_names(network, depth)[0][0]]
    return names if network.hidden else ["x", "score"]


def can_blend(network: Network, baseline: Network) -> bool:
    return network != baseline and (len(network.layers), network.inputs) == (
        len(baseline.layers),
        baseline.inputs,
    )


@dataclass(frozen=True)
class _Runs:
    """A network on its data, and perhaps the baseline that it is blended with."""

    source: Source
    network: Network
    baseline: Network  # the network itself if there is none

    def stages(self, fineness: int) -> tuple[list[Stage], list[Stage]]:
        return (
            stages(self.baseline, self.source, fineness, self.network),
            stages(self.network, self.source, fineness, self.baseline),
        )


@lru_cache(maxsize=4)
def _limits(runs: _Runs) -> tuple[list[tuple[Bounds, Array, Array]], float]:
    reach = max(score_reach(each, runs.source) for each in (runs.network, runs.baseline))
    return limits_for(list(runs.stages(_COARSE))), reach


def _decision_line(runs: _Runs, blend: float) -> Straight:
    if not runs.network.hidden:
        return Straight((1, 0), 0, "thin")
    terms = []
    for network, (*_, last) in zip((runs.baseline, runs.network), runs.stages(_COARSE)):
        line = boundary(network, last.space, len(network.hidden) - 1)
        assert isinstance(line, Straight)
        terms.append(np.array([*line.weights, line.bias]))
    across, up, bias = (terms[0] * (1 - blend) + terms[1] * blend).tolist()
    return Straight((across, up), bias, "thin")


@lru_cache(maxsize=16)
def _scene(runs: _Runs, index: int, share: float, blend: float, fineness: int, every: int) -> Scene:
    """A stage, `share` of the way from the one before; at 0 it is empty. `every` thins the grid."""
    (limits, reach), (old, new) = _limits(runs), runs.stages(fineness)
    bounds, scale, shift = limits[index]
    stage = between(old[index], new[index], blend)
    axes = stage.space.axes
    if index % 2 and runs.network.hidden and not stage.space.is_projected:
        axes = "z1", "z2" if axes[1] else ""
    empty = Scene(axes, bounds, is_plane=not stage.space.is_projected)
    if not share:
        return empty
    if share < 1:
        stage = between(between(old[index - 1], new[index - 1], blend).moved(scale, shift), stage, share)
    strokes: tuple[Stroke, ...] = (Path(stage.grid_path(every), "grid"),) if stage.points.names else ()
    if index == len(new) - 1:
        line = _decision_line(runs, blend)
        strokes = (*strokes, line)
        if share == 1:
            field = ShadedField(lambda places: places @ line.weights + line.bias, reach)
            return replace(empty, points=stage.points, field=field, strokes=strokes)
    patch = Patch(stage.sheet, shades(stage.scores, reach))
    return replace(empty, points=stage.points, patch=patch, strokes=strokes)


def _track(stops: list[str], position: float, width: int, look: Look) -> Line:
    """Named stops on a line, with a marker at the position. Of too many, those around it."""
    most = (width - 2) // (max(map(len, stops)) + 4)
    if 2 <= most < len(stops):
        first = min(max(0, math.ceil(position) - most // 2), len(stops) - most)
        stops, position = stops[first : first + most], position - first
    pitch = min((width + 1) // len(stops), (width - len(stops[-1]) - 4) // (len(stops) - 1))
    done, marker, ahead = ("━", "●", "─") if look.dots == "braille" else ("=", ">", "-")
    line: Line = [("  ", "")]
    for index, stop in enumerate(stops):
        gap = max(1, pitch - len(stop) - 2)
        line.append((f"[{stop}]", "key") if index == position else (f" {stop} ", "bold"))
        if index < position < index + 1:
            passed = int((position - index) * gap)
            line += [(done * passed + marker, "key"), (ahead * (gap - passed - 1), "dim")]
        elif index < len(stops) - 1:
            line.append((done * gap, "key") if index < position else (ahead * gap, "dim"))
    return fit(line, width)


@dataclass(frozen=True)
class Fold:
    runs: _Runs
    position: float
    blend: float
    ends: tuple[str, str]  # what the baseline and the run are called

    @property
    def shown(self) -> Network:
        return self.runs.network if self.blend else self.runs.baseline

    def panel(self, index: int, fineness: int = _COARSE, every: int = 1) -> TitledPlot:
        names, share = stage_names(self.shown), min(1, max(0, self.position - index + 1))
        scene = _scene(self.runs, index, share, self.blend, fineness, every)
        title = "x, the inputs" if not index else names[index]
        if index and index % 2 == 0:
            activation = activation_title(self.shown.layers[index // 2 - 1].activation)
            title = f"{title} = {activation}({names[index - 1]})"
        if 0 < share < 1:
            return TitledPlot(f"between {names[index - 1]} and {names[index]}", Plot(scene), "changed")
        if share and 0 < self.blend < 1:
            return TitledPlot(f"{names[index]}, between runs", Plot(scene), "changed")
        notes = zip(scene.points.names, scene.points.places) if scene.points else ()
        footnotes = tuple(f"{name} {place}" for name, place in notes)
        return TitledPlot(title, Plot(scene), "bold" if share else "dim", footnotes)

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        names = stage_names(self.shown)
        rows = len(self.runs.stages(_COARSE)[1][0].points.names)
        # A cloud needs large panels, and is only recognised beside its inputs.
        count = min(len(names), _MOST_PANELS if rows else 2, panels_that_fit(width))
        first = max(0, math.ceil(self.position) - count + 1)
        shown = [first if rows or count == 1 else 0, *range(first + 1, first + count)]
        above = [_track(names, self.position, width, look)]
        if self.runs.baseline != self.runs.network:
            above.append(_track(list(self.ends), self.blend, width, look))
        room, square = height - len(above), width // count // 2 + 1
        # Many coordinates would be cut off, and would not be the two that are drawn.
        is_projected = any(stage.space.is_projected for stage in self.runs.stages(_COARSE)[1])
        footer = rows if rows <= room - square and not is_projected else 0
        fineness = _FINE if min(room, square) > 16 else _COARSE
        every = 1 if look.dots == "braille" or fineness == _FINE else 2
        panels = [self.panel(index, fineness, every) for index in shown]
        return above + in_a_row(panels, width, min(room, square + 1 + footer), look, footer)

    def key(self, look: Look) -> Line:
        entries = self.panel(math.ceil(self.position)).plot.entries(look)
        if any(stage.space.is_projected for stage in self.runs.stages(_COARSE)[1]):
            entries += [[(note, "dim")] for note in PROJECTED_NOTES]
        return joined(entries)

    def words(self) -> str:
        network, names = self.shown, stage_names(self.shown)
        if self.position % 1 or self.blend % 1:
            return "This frame is in between: it shows the way there, and no values that a network computes."
        parts = []
        for index in range(int(self.position) + 1):
            panel = self.panel(index)
            scene = panel.plot.scene
            assert scene.points
            if index and index % 2 == 0:
                activation = network.layers[index // 2 - 1].activation
                effect = _EFFECTS.get(
                    activation.partition(":")[0], "bends the plane, and squeezes it into a box"
                )
                parts.append(f"{activation_title(activation)} {effect}.")
            elif index and not (index == 1 and network.features):
                parts.append("The weights keep straight lines straight.")
            parts.append(f"At {names[index]}: {points_words(scene.points, scene.axes)}")
        if any(len(layer.weights) > 2 for layer in network.hidden):
            parts.append(PROJECTED)
        return " ".join([*parts, HELD] if network.inputs > 2 else parts)


def fold(
    network: Network,
    source: Source,
    position: float = math.inf,
    baseline: Network | None = None,
    blend: float = 1,
) -> Figure:
    """`position` counts `stage_names`. `blend` is 0 at the baseline, 1 at the network; see `can_blend`."""
    baseline = baseline if baseline and can_blend(network, baseline) else network
    old, new = (
        "/".join(dict.fromkeys(activation_title(layer.activation) for layer in each.hidden))
        for each in (baseline, network)
    )
    ends = (f"baseline: {old}", f"this run: {new}") if old != new else ("baseline", "this run")
    position = min(max(0, round(position, 6)), len(stage_names(network)) - 1)
    blend = min(max(0, round(blend, 6)), 1) if baseline != network else 1
    picture = Fold(_Runs(source, network, baseline), position, blend, ends)
    return Figure("The fold", picture, picture.words())
