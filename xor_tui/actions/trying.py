"""Asking why a training failed, and trying the change that was found, beside the run that failed."""

from typing import NamedTuple

from msgspec.structs import replace

from xor_tui.actions.training import session_at
from xor_tui.actions.ui import Ui
from xor_tui.errors import Refusal
from xor_tui.experiments.run import Run, unrecorded
from xor_tui.experiments.train import Train, Trained, as_trained, as_training
from xor_tui.lab.lab import Lab
from xor_tui.model.numbers import show
from xor_tui.views.documents.blocks import Block, Para, Table
lazy from xor_tui.experiments.training_session import TrainingSession
lazy from xor_tui.model.view import View
lazy from xor_tui.views.diagnosis import cause_line, change_words, evidence_blocks
lazy from xor_tui.views.kinds.train import TrainPresenter
lazy from xor_tui.views.pictures import closeups


class Failure(NamedTuple):
    experiment: Train
    result: Trained


def failure_in_view(lab: Lab) -> Failure | None:
    run: Run | None = lab.shown or (lab.training.as_run() if lab.training else None)
    if not (run and (experiment := as_training(run.experiment)) and (result := as_trained(run.outcome))):
        return None
    has_ended = result.epoch == experiment.recipe.epochs
    return (
        Failure(experiment, replace(result, causes=(), diagnosis=None))
        if has_ended and result.has_failed
        else None
    )


def _failure(lab: Lab) -> Failure:
    if not (failure := failure_in_view(lab)):
        raise Refusal("No failed training is in view.")
    return failure


def _diagnosed(lab: Lab, failure: Failure) -> TrainingSession:
    """A recorded run trains again for it, so a stored diagnosis is never taken on trust."""
    session = session_at(lab, failure.experiment, failure.result.epoch)
    session.diagnose()
    return session


def why(ui: Ui) -> None:
    failure = _failure(ui.lab)

    def tell(result: Trained) -> None:
        ui.page("Why it failed", [Para(cause_line(result), "bold"), *evidence_blocks(result)])

    ui.work(lambda: _diagnosed(ui.lab, failure).look(), tell)


def _column(experiment: Train, result: Trained) -> dict[str, str]:
    cells = {"result": TrainPresenter(experiment).headline(result)}
    cells["loss"] = "" if result.loss is None else show(result.loss, 6)
    if result.held_out:
        cells["held out"] = f"{result.held_out.correct} of {result.held_out.total}"
    return cells


def _beside(failure: Failure, experiment: Train, result: Trained) -> list[Block]:
    sides = {"before": (failure.experiment, failure.result), "after": (experiment, result)}
    before, after = (_column(*side) for side in sides.values())
    rows = [[name, before.get(name, ""), cell] for name, cell in after.items()]
    figures = {
        name: TrainPresenter(each).figure(unrecorded("", each, outcome), outcome, None, View("inputs"))
        for name, (each, outcome) in sides.items()
    }
    return [Table(["", *sides], rows), *closeups.compared(figures)]


def try_change(ui: Ui) -> None:
    lab, failure = ui.lab, _failure(ui.lab)

    def train() -> tuple[str, TrainingSession, list[Block]]:
        session = _diagnosed(lab, failure)
        found = session.look()
        if not (found.diagnosis and (remedy := found.diagnosis.remedy)):
            raise Refusal(f"There is no change to try. {cause_line(found)}")
        seed = found.diagnosis.seed
        alone, before = failure.experiment.alone(seed), session.look(seed)
        before = replace(before, correct=(before.tally.correct,), diverged=int(before.loss is None))
        experiment = alone.changed(remedy, before).ready()
        tried = TrainingSession(lab.lesson.id, experiment, allowance=lab.allowance)
        blocks = _beside(Failure(alone, before), experiment, tried.advance(experiment.recipe.epochs))
        return f"With {change_words(remedy)}", tried, blocks

    def tell(done: tuple[str, TrainingSession, list[Block]]) -> None:
        title, tried, blocks = done
        note = "This try is not recorded. To record it, make the change, predict and run."
        # The student may have moved on while it trained.
        if lab.now.workspace.is_bench and failure_in_view(lab) == failure and lab.adopt(tried):
            note = "The bench now holds this change. Predict and run to record it."
        ui.page(title, [*blocks[:1], Para(note, "dim"), *blocks[1:]])

    ui.work(train, tell)
