"""A network as a plane: its regions, a layer's points with the decision line, or a unit's response."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.model.activations import Array
from xor_tui.model.forward import apply, dense_layers
from xor_tui.model.network import Network
from xor_tui.model.numbers import parse, show
from xor_tui.model.view import View
from xor_tui.plots.plot import Plot
from xor_tui.plots.scene import Bounds, Contour, Points, Scene, ShadedField, Straight, Stroke, bounds_of
from xor_tui.plots.words import tell
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.formulas import score_formula, unit_names
from xor_tui.views.pictures.scatter import (
    INPUTS,
    PROJECTED,
    PROJECTED_AXES,
    PROJECTED_NOTES,
    Space,
    input_space,
    layer_space,
    points_of,
    sample,
    scorer,
)

HELD = "The other inputs are held at their means."


def settled(view: View, network: Network) -> View:
    """A view that this network has."""
    if view.kind == "layer" and not network.hidden:
        return replace(view, kind="inputs")
    deepest = len(network.hidden) - (view.kind == "layer")
    layer = min(view.layer, deepest) if view.layer >= 0 else max(0, len(network.hidden) - 1)
    return replace(view, layer=layer, unit=min(view.unit, len(network.layers[layer].weights) - 1))


def score_reach(network: Network, source: Source) -> float:
    """The size of score that gets the strongest shade."""
    data = load(source)
    sizes = abs(np.nan_to_num(scorer(network, INPUTS)(data.points[sample(data)])))
    return float(2.5 * sizes.mean() if data.names else 1.5 * sizes.mean())


def straight(space: Space, weights: Array, bias: float, style: str = "line", name: str = "") -> Straight:
    """Where a weighted sum of the space's values is 0."""
    across, up = space.flat(weights).tolist()
    return Straight((across, up), float(weights @ space.centre + bias), style, name)


def boundary(network: Network, space: Space, depth: int) -> Stroke:
    if depth == len(network.hidden) - 1 and not (depth == INPUTS and network.features):
        last = dense_layers(network, False)[-1]
        return straight(space, last.weights[0], last.bias[0, 0])
    scores = scorer(network, depth)
    return Contour(lambda places: scores(space.lifted(places)))


def roomy_bounds(points: Points, *strokes: Stroke) -> Bounds:
    """Room for the points and their names, and for more than a stub of any straight line that passes near."""
    box = np.array(bounds_of(points.at, margin=0.18 if points.names else 0)).T
    middle, size = box.mean(axis=0), float(np.ptp(box, axis=0).max())
    places = [box]
    for line in strokes if points.names else ():
        if isinstance(line, Straight) and (length := float(np.hypot(*line.weights))):
            normal = np.array(line.weights) / length
            distance = float(normal @ middle) + line.bias / length
            if abs(distance) <= 0.7 * size:
                along = 0.2 * size * np.array([-normal[1], normal[0]])
                places.append(middle - distance * normal + [along, -along])
    return bounds_of(*places)


def unit_response(network: Network, source: Source, space: Space, depth: int, unit: int) -> ShadedField:
    def response(places: Array) -> Array:
        return np.asarray(apply(network, space.lifted(places))[depth][1][unit])

    data = load(source)
    reach = float(abs(apply(network, data.points[sample(data)])[depth][1][unit]).max())
    return ShadedField(response, reach, is_score=False)


@lru_cache(maxsize=16)
def scene_of(network: Network, source: Source, view: View) -> Scene:
    """`view` is settled."""
    depth = view.layer if view.kind == "layer" else INPUTS
    if depth == INPUTS:
        space = input_space(load(source), view.across, view.up)
    else:
        space = layer_space(network, source, depth, view.across, view.up)
    points = points_of(network, source, space, depth)
    if view.kind == "unit":
        field = unit_response(network, source, space, view.layer, view.unit)
        return Scene(space.axes, roomy_bounds(points), points, field)
    shows_all_that_is_read = len(space.basis) <= 2 or (
        space.is_projected and depth == len(network.hidden) - 1
    )
    if depth != INPUTS and not shows_all_that_is_read:
        return Scene(space.axes, roomy_bounds(points), points, is_plane=not space.is_projected)
    scores, line = scorer(network, depth), boundary(network, space, depth)
    field = ShadedField(lambda places: scores(space.lifted(places)), score_reach(network, source))
    # A projection is stretched: the gap between the classes is often small beside the rest.
    bounds = roomy_bounds(points, line)
    return Scene(space.axes, bounds, points, field, strokes=(line,), is_plane=not space.is_projected)


def shared_bounds(*scenes: Scene) -> Bounds:
    return bounds_of(*(np.array(scene.bounds).T for scene in scenes))


def _title(network: Network, view: View) -> str:
    if view.kind == "unit":
        return f"Response of {unit_names(network, view.layer)[view.unit]}"
    if view.kind == "inputs":
        return "Input plane" + (f", 2 of {network.inputs} inputs" if network.inputs > 2 else "")
    units = len(network.layers[view.layer].weights)
    name = "Hidden space" if view.layer == len(network.hidden) - 1 else f"Layer {view.layer + 1}"
    if units <= 2:
        return name
    return f"{name} of {units} units" if (view.across, view.up) == (0, 1) else f"{name}, 2 of {units} units"


def _words(network: Network, source: Source, view: View, scene: Scene) -> str:
    is_straight = any(isinstance(stroke, Straight) for stroke in scene.strokes)
    parts = [tell(scene, with_field=not is_straight)]
    last = network.layers[-1]
    if is_straight and not any(map(parse, last.weights[0])):
        parts.append(f"There is no decision line: every score is {show(parse(last.bias[0]))}.")
    elif is_straight and len(last.weights[0]) <= 4:
        parts.append(f"The decision line is {score_formula(network, source)} = 0.")
    if view.kind != "layer" and network.inputs > 2:
        parts.append(HELD)
    if scene.axes == PROJECTED_AXES:
        parts.append(PROJECTED)
    return " ".join(parts)


@lru_cache(maxsize=64)
def plane(
    network: Network, source: Source, view: View, beside: tuple[Network, Source] | None = None
) -> Figure:
    """`beside` is the baseline: they share limits, and named points trail from where it had them."""
    asked, view = view, settled(view, network)
    scene = scene_of(network, source, view)
    if beside:
        before = scene_of(*beside, settled(asked, beside[0]))
        scene = replace(scene, bounds=shared_bounds(scene, before))
        # Two projections look from different sides, so a way from one to the other would mean nothing.
        if (
            scene.points
            and before.points
            and not scene.is_cloud
            and scene.axes == before.axes != PROJECTED_AXES
        ):
            scene = replace(scene, points=replace(scene.points, earlier=before.points.at))
    return replace(_figure(network, view, scene), words=_words(network, source, view, scene))


def untold_plane(network: Network, source: Source, view: View) -> Figure:
    """A plane without its words, which cost more than the picture."""
    view = settled(view, network)
    return _figure(network, view, scene_of(network, source, view))


def _figure(network: Network, view: View, scene: Scene) -> Figure:
    return Figure(_title(network, view), Plot(scene, PROJECTED_NOTES if scene.axes == PROJECTED_AXES else ()))
