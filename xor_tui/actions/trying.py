"""Trying the change that a diagnosis suggests, beside the run that failed."""

from typing import NamedTuple

from xor_tui.actions.ui import Ui
from xor_tui.errors import Refusal
from xor_tui.experiments.diagnosis.causes import Remedy
from xor_tui.experiments.run import Run, unrecorded
from xor_tui.experiments.train import Train, Trained, as_trained, as_training
from xor_tui.experiments.training_session import TrainingSession
from xor_tui.lab.lab import Lab
from xor_tui.model.numbers import show
from xor_tui.model.view import View
from xor_tui.views.diagnosis import TITLES, cause_counts, change_words, diagnosis_sentences
from xor_tui.views.documents.blocks import Block, Para, Table
from xor_tui.views.kinds.train import TrainPresenter
lazy from xor_tui.views.pictures import closeups


class Failure(NamedTuple):
    experiment: Train
    result: Trained
    remedy: Remedy


def failure_in_view(lab: Lab) -> Failure | None:
    run: Run | None = lab.shown or (lab.training.as_run() if lab.training else None)
    if not (run and (experiment := as_training(run.experiment)) and (result := as_trained(run.outcome))):
        return None
    remedy = result.diagnosis and result.diagnosis.remedy
    return Failure(experiment, result, remedy) if remedy else None


def _column(experiment: Train, result: Trained) -> dict[str, str]:
    cells = {"result": TrainPresenter(experiment).headline(result)}
    if len(result.correct) == 1:
        cells["loss"] = "" if result.loss is None else show(result.loss, 6)
        if result.held_out:
            cells["held out"] = f"{result.held_out.correct} of {result.held_out.total}"
    return cells | {"cause": next((TITLES[cause] for cause, _ in cause_counts(result)), "none")}


def _beside(failure: Failure, experiment: Train, result: Trained) -> list[Block]:
    sides = {"before": (failure.experiment, failure.result), "after": (experiment, result)}
    before, after = (_column(*side) for side in sides.values())
    rows = [[name, before.get(name, ""), cell] for name, cell in after.items()]
    figures = {
        name: TrainPresenter(each).figure(unrecorded("", each, outcome), outcome, None, View("inputs"))
        for name, (each, outcome) in sides.items()
    }
    told = map(Para, diagnosis_sentences(result))
    return [Table(["", *sides], rows), *told, *closeups.compared(figures)]


def try_change(ui: Ui) -> None:
    lab = ui.lab
    if not (failure := failure_in_view(lab)):
        raise Refusal("There is no change to try. One is suggested when training fails.")
    experiment = failure.experiment.changed(failure.remedy, failure.result).ready()

    def train() -> tuple[TrainingSession, list[Block]]:
        tried = TrainingSession(lab.lesson.id, experiment, allowance=lab.allowance)
        return tried, _beside(failure, experiment, tried.advance(experiment.recipe.epochs))

    def tell(done: tuple[TrainingSession, list[Block]]) -> None:
        tried, blocks = done
        note = "This try is not recorded. To record it, make the change, predict and run."
        # The student may have moved on while it trained.
        if lab.now.workspace.is_bench and failure_in_view(lab) == failure and lab.adopt(tried):
            note = "The bench now holds this change. Predict and run to record it."
        ui.page(f"With {change_words(failure.remedy)}", [*blocks[:1], Para(note, "dim"), *blocks[1:]])

    ui.work(train, tell)
