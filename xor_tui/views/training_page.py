"""A network in training: one large picture, and beside it two lines and the loss."""

from dataclasses import replace
from typing import Literal

from xor_tui.experiments.run import Run
from xor_tui.experiments.train import Train, Trained, as_trained, as_training
from xor_tui.model.view import View
from xor_tui.plots.look import Look
from xor_tui.text import Line, abridged, line_width, packed, side_by_side, wrap
from xor_tui.views.diagnosis import cause_line
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.kinds.presenter import plane_of
from xor_tui.views.kinds.train import TrainPresenter
lazy from xor_tui.views.pictures import curves, planes
lazy from xor_tui.views.pictures.diagram import diagram

type TrainingView = Literal["starts", "input plane", "hidden space", "network"]

_TALL = 33  # rows, from which a second picture stands above the loss


def plane_width(width: int, height: int) -> int:
    """A square, and its axes."""
    return min(2 * height + 5, width * 5 // 8 + 1)


def _parts(run: Run) -> tuple[Train, Trained]:
    experiment, result = as_training(run.experiment), as_trained(run.outcome)
    assert experiment and result
    return experiment, result


def choices_for(run: Run) -> list[TrainingView]:
    """What the large picture can show."""
    experiment, result = _parts(run)
    has_hidden = len(experiment.recipe.layer_activations) > 1
    has: dict[TrainingView, bool] = {
        "starts": len(result.correct) > 1,
        "input plane": True,
        "hidden space": has_hidden,
        "network": True,
    }
    return [shown for shown in has if has[shown]]


def _told(experiment: Train, result: Trained, width: int) -> list[Line]:
    lines = wrap(TrainPresenter(experiment).achieved(result), width, "bold")
    if len(result.correct) == 1 and (held := result.held_out) and held.total:
        lines += wrap(f"Held out: {held.correct:,} of {held.total:,}", width)
    lines += wrap(f"Epoch {result.epoch:,} of {experiment.recipe.epochs:,}", width, "dim")
    return lines + (wrap(cause, width) if (cause := cause_line(result)) else [])


def _loss(experiment: Train, result: Trained) -> Figure:
    """With a marker at the epoch in view, unless that is where the curve ends."""
    at = result.epoch if result.curve and result.epoch < result.curve[-1][0] else None
    return curves.loss_curve(result, experiment.recipe.epochs, result.held_out_curve, at)


def figures_for(run: Run, shown: TrainingView, starts: Figure | None, height: int) -> list[Figure]:
    """The large one, then those beside it. `starts` is there once a batch has ended."""
    experiment, result = _parts(run)
    loss, trained = _loss(experiment, result), run.subject
    most = 2 if height < _TALL else 3
    if shown == "starts":
        return [*filter(None, [starts]), TrainPresenter(experiment).figure(run, result, None, View()), loss][
            :most
        ]
    if not trained:
        return [plane_of(None, View()), loss]
    if shown == "network":
        return [diagram(trained.network, trained.data)]
    views = [View(), View("inputs")] if shown == "hidden space" else [View("inputs"), View()]
    has_both = most > 2 and "hidden space" in choices_for(run)
    large, *other = (
        planes.untold_plane(trained.network, trained.data, view) for view in views[: 1 + has_both]
    )
    if len(result.correct) > 1:
        large = replace(large, title=f"{large.title}, seed {result.seed}")
    return [large, loss, *other]


def _padded(lines: list[Line], rows: int) -> list[Line]:
    """A steady height, so that what follows keeps still."""
    return [*lines, *[[]] * rows][:rows]


def page(run: Run, figures: list[Figure], hints: Line, width: int, height: int, look: Look) -> list[Line]:
    """`hints` name keys, and stand below the words."""
    (large, *small), (experiment, result) = figures, _parts(run)
    if not small:
        told = [span for line in _told(experiment, result, width)[:2] for span in (*line, ("  ", ""))]
        return [
            told,
            *_padded(large.draw(width, height - 2, look), height - 2),
            *packed(large.key(look), width)[:1],
        ]
    drawn = large.draw(plane_width(width, height), height, look)
    left = max(map(line_width, drawn))
    right = width - left - 2
    below, rows = packed(large.key(look), right)[:3], 9 if height < _TALL else (height - 11) // len(small)
    room = height - rows * len(small) - len(below)
    side = _padded([*abridged(_told(experiment, result, right), room - 1), hints], room)
    for figure in reversed(small):
        side += _padded([[(figure.title, "dim")], *figure.draw(right, rows - 1, look)], rows)
    return side_by_side([(drawn, left), (side + below, right)], gap=2)
