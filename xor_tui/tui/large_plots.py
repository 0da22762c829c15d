"""Plots that take the whole screen: two side by side, or training as it goes."""

from typing import TYPE_CHECKING

from xor_tui.actions import running
from xor_tui.experiments.run import unrecorded
from xor_tui.text import Line, one_line, side_by_side, wrap
from xor_tui.tui.boxes import box
from xor_tui.tui.dialogs import Dialog
from xor_tui.tui.keys import HORIZONTAL, Key
from xor_tui.views.blocks import Figure
from xor_tui.views.results import training_text

if TYPE_CHECKING:
    from xor_tui.experiments.training_session import TrainingSession
    from xor_tui.tui.session import Session


def _row_of(figures: list[Figure], width: int, height: int) -> list[Line]:
    each = (width + 2) // len(figures) - 2
    return side_by_side(
        [([[(one_line(figure.title), "bold")], *figure.draw(each, height - 1)], each) for figure in figures],
        gap=2,
    )


def _legend(figures: list[Figure], width: int) -> list[Line]:
    parts = dict.fromkeys(part for figure in figures for part in figure.legend.split(", ") if part)
    return wrap(", ".join(parts), width, "dim")[:1]


class LargePlots(Dialog):
    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self.in_view, self.pair = running.in_view(session.lab), 0

    def press(self, key: Key) -> None:
        if key.name == "enter":
            self.session.close(self)
        self.pair += {**HORIZONTAL, "tab": 1, "space": 1}.get(key.name, 0)

    def lines(self, width: int, height: int) -> list[Line]:
        lab, pair = self.session.lab, self.pair
        run = None if lab.now.workspace.is_live and not lab.shown else self.in_view()
        baseline, view = lab.baseline_of(run), lab.now.workspace.view

        def build() -> list[Line]:
            from xor_tui.views.figures import pairs

            shown = self.in_view()
            found = pairs(
                shown,
                baseline,
                view,
                (running.title_of(lab, shown), running.title_of(lab, baseline or shown)),
            )
            figures = found[pair % len(found)]
            words = wrap(figures[-1].words, width - 4)[:3]
            return [
                *_row_of(figures, width - 4, height - 3 - len(words)),
                *_legend(figures, width - 4),
                *words,
            ]

        quick = (run.experiment if run else lab.now.workspace.experiment()).is_quick
        built = self.session.jobs.value("large", (self, pair, width, height), build, quick=quick)
        lines = built if isinstance(built, list) else wrap(built or "Drawing...", width - 4, "dim")
        return box("Larger plot", lines, [("Esc", "back"), ("←→", "what it stands beside")], width, height)


class TrainingView(Dialog):
    def __init__(self, session: "Session", live: "TrainingSession") -> None:
        super().__init__(session)
        self.live = live

    def press(self, key: Key) -> None:
        if key.name == "enter" or (key.name == "space" and self.live.finished):
            self.session.close(self)
        elif key.name == "left":
            self.session.command("rewind")
        elif not self.live.finished and (
            name := {"space": "train", "ctrl+t": "train", "right": "epoch"}.get(key.name)
        ):
            self.session.command(name)

    def lines(self, width: int, height: int) -> list[Line]:
        live, lab, outcome = self.live, self.session.lab, self.live.outcome
        view = lab.now.workspace.view

        def build() -> list[Line]:
            from xor_tui.views.figures import training_figures

            assert outcome
            run = unrecorded(lab.lesson.id, live.experiment, outcome)
            *planes, loss = training_figures(run, view)
            told = wrap(training_text(run), width - 4)
            told = (told + [[]] * 2)[: max(2, min(len(told), 4))]
            room = height - 3 - len(told)
            lower = max(7, room // 3)
            return [
                *told,
                *_row_of(planes, width - 4, room - lower),
                *_legend(planes, width - 4),
                *_row_of([loss], width - 4, lower),
            ]

        key = self, outcome, width, height
        built = self.session.jobs.value("training", key, build, stale_for=self) if outcome else None
        lines = built if isinstance(built, list) else wrap(built or "Starting...", width - 4, "dim")
        state = "finished" if live.finished else "running" if live.is_running else "paused"
        keys = [("Space", "pause" if live.is_running else "go on"), ("→", "one epoch")] * (not live.finished)
        return box(f"Training · {state}", lines, [("Esc", "back"), *keys, ("←", "rewind")], width, height)
