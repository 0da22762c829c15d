"""Pictures of one idea each: the bare data, one unit, the units' lines, and the midpoint test."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from xor_tui.data.loading import load
from xor_tui.data.source import Source
from xor_tui.errors import Refusal
from xor_tui.lessons.cases.case import Sketch
from xor_tui.model.activations import Array
from xor_tui.model.evaluate import midpoint_scores, trace, trace_points
from xor_tui.model.forward import FLOAT_RULES, apply, dense_layers
from xor_tui.model.network import ACTIVATIONS, Network, activation_title
from xor_tui.model.numbers import Number, show, show_vector
from xor_tui.model.view import View
from xor_tui.plots.panels import Panels, TitledPlot
from xor_tui.plots.plot import Plot
from xor_tui.plots.scene import Contour, Landmark, Path, Scene, ShadedField, Stroke, bounds_of
from xor_tui.plots.words import points_words, tell
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.formulas import unit_formula, unit_names
from xor_tui.views.pictures.case_figure import sketch_figure
from xor_tui.views.pictures.diagram import unit_equation
from xor_tui.views.pictures.planes import roomy_bounds, scene_of, shared_bounds, straight
from xor_tui.views.pictures.scatter import INPUTS, axis_space, input_space, layer_space, points_of, scorer

MOST_LINES = 8


@lru_cache(maxsize=4)
def data_plane(source: Source) -> Figure:
    """The rows alone, which gives nothing away."""
    space = input_space(load(source))
    points = points_of(None, source, space)
    (left, right), (bottom, top) = bounds_of(points.at)
    square = np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]])
    outline = (Path(square, "grid"),) if load(source).names else ()  # a table's rows are its corners
    scene = Scene(space.axes, bounds_of(points.at, margin=0.1 if outline else 0), points, strokes=outline)
    return Figure("The data", Plot(scene), tell(scene).replace(", 0 of them wrong", ""))


def _curve_scene(network: Network, source: Source, depth: int, unit: int) -> Scene:
    """A unit's activation, with each row where its weighted sum puts it."""
    data, layer, name = load(source), network.layers[depth], unit_names(network, depth)[unit]
    function = FLOAT_RULES[layer.activation].apply
    along = axis_space([""] * len(layer.weights), np.zeros(len(layer.weights)), unit, unit)
    points = points_of(network, source, along, depth, is_before=True)
    sums = points.at[:, 0]
    reach = max(float(abs(sums).max()) * 1.2, 4 if ACTIVATIONS[layer.activation].is_smooth else 1)
    xs = np.sort(np.append(np.linspace(-reach, reach, 49), 1e-9 * reach))  # the extra one stands a step up
    with np.errstate(over="ignore"):
        curve, at = (np.column_stack([each, function(each)]) for each in (xs, sums))
    points = replace(points, at=at)
    if points.names:
        passes = (each.layers[depth] for each in trace(network, data, range(len(data))))
        pairs = tuple((before[unit], after[unit]) for before, after in passes)
        shown = (pair[:1] if unit + 1 in layer.off else pair for pair in pairs)
        points = replace(points, places=tuple(map(show_vector, shown)), identities=pairs)
    axes = "score" if depth == len(network.hidden) else "sum", name
    return Scene(axes, bounds_of(curve), points, strokes=(Path(curve),), is_plane=False)


def _curve_words(network: Network, depth: int, scene: Scene) -> str:
    assert scene.points
    definition = ACTIVATIONS[network.layers[depth].activation].definition
    return (
        f"{definition}. On its curve, as ({', '.join(scene.axes)}): {points_words(scene.points, scene.axes)}"
    )


@lru_cache(maxsize=8)
def unit_detail(network: Network, source: Source, depth: int, unit: int) -> Figure:
    """A unit's weighted sum, its response over the input plane, and its activation's curve."""
    name, equation = unit_names(network, depth)[unit], unit_equation(network, source, depth, unit)
    response, curve = (
        scene_of(network, source, View("unit", depth, unit)),
        _curve_scene(network, source, depth, unit),
    )
    response = replace(response, strokes=(_zero_line(network, source, depth, unit, "line", "sum = 0"),))
    title = activation_title(network.layers[depth].activation)
    panels = (
        TitledPlot(f"{name} over the inputs", Plot(response)),
        TitledPlot(f"{title}, with the rows", Plot(curve)),
    )
    return Figure(
        f"Unit {name}", Panels(panels, equation), f"{equation}. {_curve_words(network, depth, curve)}"
    )


def _zero_line(network: Network, source: Source, depth: int, unit: int, style: str, name: str) -> Stroke:
    """Where on the input plane a unit's weighted sum is 0."""
    space = input_space(load(source))
    if depth or network.features:
        return Contour(lambda places: apply(network, space.lifted(places))[depth][0][unit], style, name)
    first = dense_layers(network, False)[0]
    return straight(space, first.weights[unit], first.bias[unit, 0], style, name)


@lru_cache(maxsize=8)
def unit_lines(network: Network, source: Source) -> Figure:
    """The input plane, with the line on which each unit of the first layer turns on."""
    scene, first = scene_of(network, source, View("inputs")), network.layers[0]
    names = unit_names(network, 0)
    units = [unit for unit in range(len(names)) if unit + 1 not in first.off][:MOST_LINES]
    lines = tuple(_zero_line(network, source, 0, unit, "thin", names[unit]) for unit in units)
    assert scene.points
    scene = replace(scene, bounds=roomy_bounds(scene.points, *lines), strokes=lines)
    told = (
        f"{names[unit]}'s line is {unit_formula(network, source, 0, unit)} = 0."
        if set(first.weights[unit]) != {"0"}
        else f"{names[unit]} has no line: its weights are all 0."
        for unit in units
    )
    note = "a line: where that unit's sum is 0"
    return Figure("Input plane", Plot(scene, (note,)), " ".join([tell(scene), *told]))


@lru_cache(maxsize=8)
def sigmoid_curve() -> Figure:
    scores = np.linspace(-6, 6, 49)
    curve = tuple(zip(map(Fraction, scores), map(Fraction, ACTIVATIONS["sigmoid"].forward(np, scores))))
    figure = sketch_figure(Sketch("Sigmoid", axes=("score", "output"), curve=curve))
    return replace(figure, words=ACTIVATIONS["sigmoid"].definition)


def sigmoid_output(network: Network, source: Source) -> Figure:
    """The curve of a sigmoid output, beside the input plane shaded by that output."""
    space, scores, depth = input_space(load(source)), scorer(network, INPUTS), len(network.hidden)

    def above(level: float, places: Array) -> Array:
        return np.asarray(np.tanh(scores(space.lifted(places)) / 2) / 2 + 0.5 - level)

    levels = ((0.25, "grid"), (0.75, "grid"), (0.5, "line"))
    lines = tuple(Contour(partial(above, level), style, str(level)) for level, style in levels)
    scene = replace(
        scene_of(network, source, View("inputs")), field=ShadedField(partial(above, 0.5), 0.5), strokes=lines
    )
    curve = _curve_scene(network, source, depth, 0)
    panels = (
        TitledPlot("Sigmoid, with the rows", Plot(curve)),
        TitledPlot("The output over the inputs", Plot(scene)),
    )
    words = "The output is 0.5 exactly where the score is 0, so the boundary is the same as with a step."
    return Figure("A sigmoid output", Panels(panels), f"{words} {_curve_words(network, depth, curve)}")


@lru_cache(maxsize=8)
def midpoint(network: Network, source: Source) -> Figure:
    """The mean M of the class-1 rows, and its image in the last hidden layer beside the mean of theirs."""
    data, depth = load(source), len(network.hidden) - 1
    ones = data.exact(data.labels)
    if not len(ones):
        raise Refusal("This data has no row of class 1, so there is no midpoint to test.")
    middle = ones.sum(axis=0) / Fraction(len(ones))
    *each, at_middle = trace_points(network, np.vstack([ones, middle]))
    # Each row's straight way to M; few enough to draw.
    ways = np.linspace(ones[:MOST_LINES].astype(float), middle.astype(float), 17, axis=1)
    space = input_space(data)
    points = points_of(None, source, space)
    start = Landmark(tuple(space.flat(ways[0, -1]).tolist()), "*", "M")
    paths = tuple(Path(space.flat(way), "class1") for way in ways)
    panels = [
        TitledPlot(
            "The midpoint M",
            Plot(Scene(space.axes, roomy_bounds(points), points, strokes=paths, marks=(start,))),
        )
    ]
    words = [f"M is {show_vector(middle.tolist())}."]
    if network.hidden:
        image = at_middle.layers[depth][1]
        mean = [sum(column) / len(each) for column in zip(*(one.layers[depth][1] for one in each))]
        panels.append(TitledPlot("Where they land", Plot(_images_scene(network, source, ways, image, mean))))
        words.append(
            f"It lands on {show_vector(image)}. "
            f"The mean of where the class-1 rows land is {show_vector(mean)}."
        )
    score, mean_score = midpoint_scores(network, data)
    words.append(f"The score at M is {show(score)}, and the mean of the scores is {show(mean_score)}.")
    return Figure("The midpoint test", Panels(tuple(panels)), " ".join(words))


def _images_scene(
    network: Network, source: Source, ways: Array, image: list[Number], mean: list[Number]
) -> Scene:
    depth = len(network.hidden) - 1
    space = layer_space(network, source, depth)
    points = points_of(network, source, space, depth)
    images = [space.flat(apply(network, way)[depth][1].T) for way in ways]
    at_image, at_mean = map(tuple, space.flat(np.array([image, mean], dtype=float)).tolist())
    chords = tuple(Path(np.array([way[0], at_mean]), "grid") for way in images)
    marks: tuple[Landmark, ...] = (
        Landmark(at_image, "*", "M lands here"),
        Landmark(at_mean, "+", "their mean"),
    )
    if image == mean:
        marks = (Landmark(at_image, "*", "M = their mean"),)
    # The other class would only be in the way, and right or wrong is not the question.
    ones = replace(points, is_wrong=np.zeros_like(points.is_wrong)).only(points.labels)
    bounds = bounds_of(ones.at, *images, margin=0.2)
    return Scene(
        space.axes, bounds, ones, strokes=(*chords, *(Path(way, "class1") for way in images)), marks=marks
    )


def in_the_frame_of(model: Figure, figure: Figure) -> Figure:
    """A plane with the limits of another, so that the two can be compared by eye."""
    match model.picture, figure.picture:
        case Plot(wide), Plot(own, notes) if wide.points and own.points:
            return replace(figure, picture=Plot(replace(own, bounds=shared_bounds(wide, own)), notes))
    return figure


def compared(figures: dict[str, Figure]) -> list[Figure]:
    """Side by side under their names, where they are plots of one kind. Otherwise one after another."""
    panels = [
        TitledPlot(name, each.picture) for name, each in figures.items() if isinstance(each.picture, Plot)
    ]
    titles = {each.title for each in figures.values()}
    if len(panels) < len(figures) or len(titles) > 1:
        return [replace(each, title=f"{each.title}, {name}") for name, each in figures.items()]
    words = " ".join(f"{name.capitalize()}: {each.words}" for name, each in figures.items())
    return [Figure(titles.pop(), Panels(tuple(panels)), words)]
