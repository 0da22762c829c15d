"""A network in training: its planes, its diagram and its loss, all at once where there is room."""

from typing import ClassVar, override

from textual.binding import Binding, BindingType

from xor_tui.actions import trying
from xor_tui.experiments.run import Run
from xor_tui.experiments.train import as_trained, as_training
from xor_tui.model.view import View
from xor_tui.plots.look import Look
from xor_tui.text import Line, abridged, side_by_side, wrap
from xor_tui.tui.screens.picture import PictureScreen, legend_of, row_of, titled
from xor_tui.tui.widgets.panel import Keys
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.results import training_text
from xor_tui.views.run_figures import training_figures
lazy from xor_tui.views.pictures import curves
lazy from xor_tui.views.pictures.diagram import diagram

ROOM_FOR_ALL = (118, 33)
LEAST_DIAGRAM_ROWS = 13


class TrainingPicture(PictureScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,shift+tab", "turn"),
        Binding("t", "ask('try')"),
        Binding("w", "ask('why')"),
    ]
    _wants_diagram = False

    def state(self) -> tuple[Run | None, Line, Keys]:
        """The moment to draw, the title, and the keys."""
        raise NotImplementedError

    def action_turn(self) -> None:
        self._wants_diagram = not self._wants_diagram
        self.controller.redraw()

    def action_ask(self, command: str) -> None:
        if trying.failure_in_view(self.lab):
            self.controller.attempt(lambda: self.controller.command(command))

    @override
    def draw(self, width: int, height: int) -> None:
        (run, title, keys), look, wants_diagram = self.state(), self.controller.look, self._wants_diagram
        built = None
        if run:
            built = self.controller.jobs.value(
                "training",
                (self, run.outcome, width, height, wants_diagram),
                lambda: _lines(run, width, height, look, wants_diagram),
                stale_for=self,
            )
        if trying.failure_in_view(self.lab):
            keys = [("t", "try"), ("w", "why"), *keys]
        if not _has_room_for_all(width, height):
            keys = [*keys, ("Tab", "planes" if wants_diagram else "network")]
        self.put(title, built, keys)


def _has_room_for_all(width: int, height: int) -> bool:
    return width >= ROOM_FOR_ALL[0] and height >= ROOM_FOR_ALL[1]


def _loss(run: Run) -> Figure:
    """With a marker at the epoch in view, unless that is where the curve ends."""
    experiment, result = as_training(run.experiment), as_trained(run.outcome)
    assert experiment and result
    at = result.epoch if result.curve and result.epoch < result.curve[-1][0] else None
    return curves.loss_curve(result, experiment.recipe.epochs, result.held_out_curve, at)


def _lines(run: Run, width: int, height: int, look: Look, wants_diagram: bool) -> list[Line]:
    *planes, _ = training_figures(run, View("inputs"))
    loss, subject = _loss(run), run.subject
    told = abridged(wrap(training_text(run), width), height // 3 + 1)
    told = [*told, *[[]] * (2 - len(told))]  # a steady height, so the pictures keep still
    room = height - len(told) - 1
    is_large = _has_room_for_all(width, height)
    if not (subject and (is_large or wants_diagram)):
        return [*told, *row_of([*planes, loss], width, room, look), legend_of(planes, width, look)]
    wiring = diagram(subject.network, subject.data)
    legend = legend_of([wiring], width, look)
    if not is_large:
        rows = max(LEAST_DIAGRAM_ROWS, room * 3 // 4) if room >= LEAST_DIAGRAM_ROWS + 5 else room
        below = loss.draw(width, room - rows, look) if rows < room else []
        return [*told, *wiring.draw(width, rows, look), *below, legend]
    # The diagram holds the input plane already. What else there is stands at its right, above the loss.
    right, column = width * 3 // 10, [*planes[1:], loss]
    stacked: list[Line] = []
    for place, figure in enumerate(column, 1):
        lines, _ = titled(figure, right, room // len(column), look)
        stacked += lines + [[]] * (place * (room // len(column)) - len(stacked) - len(lines))
    left = wiring.draw(width - right - 2, room, look)
    return [*told, *side_by_side([(left, width - right - 2), (stacked, right)], gap=2), legend]
